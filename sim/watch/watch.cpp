#include "sim/watch/watch.h"

#include <cstring>
#include <stdexcept>

#include "sim/machine/gm_operand.h"

namespace ascsim {
namespace {

constexpr std::int64_t kWatchBudget = 128 << 20;  // bytes

std::int64_t weight_of(const watch::WatchedStep& step) {
  std::size_t weight = sizeof(step) + step.edges.size() * sizeof(LaneDependence) +
                       step.operands.size() * sizeof(watch::NamedOperand);
  for (const watch::SourceBytes& source : step.sources)
    weight += sizeof(source) + source.bytes.size();
  return static_cast<std::int64_t>(weight);
}

}  // namespace

Watch::Watch(GlobalMemory& memory, const void* value, std::int64_t bytes, int cores)
    : memory_(memory), cores_(cores) {
  const GmBuffer* buffer = memory.find(value);
  if (buffer == nullptr || buffer->freed || bytes > buffer->bytes - buffer->offset_of(value)) {
    throw std::invalid_argument("the watched element is not part of any argument of the launch");
  }
  watched_.begin = buffer->address + buffer->offset_of(value);
  watched_.end = watched_.begin + bytes;
}

void Watch::on_operand(const CoreState& core, const CallOperand& given) {
  watch::NamedOperand operand{given};
  const std::int64_t address = operand.footprint.hull().begin;
  if (address >= kFirstGmAddress) {
    const GmBuffer& buffer = *memory_.at(address);
    operand.buffer = buffer.name;
    operand.buffer_start = buffer.address;
  } else if (address >= kFirstRegisterAddress) {
    operand.buffer = "register " + std::to_string((address - kFirstRegisterAddress) / kVectorBytes);
    operand.buffer_start = address;
  } else {
    const Space space = space_of(address);
    const UbLayout& layout = core.layout(space);
    const std::int32_t region = layout.find(address - first_address_of(space));
    operand.buffer = region >= 0 ? layout[region].name() : name_of(space);
    operand.buffer_start = first_address_of(space) + (region >= 0 ? layout[region].bytes.begin : 0);
  }
  cores_[core.index].operands.push_back(std::move(operand));
}

void Watch::on_scalar_operand(const CoreState& core, DataType type, const void* value) {
  cores_[core.index].scalars.push_back(
      {"scalar", "", type, {}, std::string(static_cast<const char*>(value), size_of(type))});
}

void Watch::on_register_read(const CoreState& core, Range bytes, const void* contents) {
  std::string& registers = cores_[core.index].registers;
  registers.resize(std::max<std::size_t>(registers.size(), bytes.end - kFirstRegisterAddress));
  std::memcpy(&registers[bytes.begin - kFirstRegisterAddress], contents, bytes.size());
}

void Watch::on_results(const CoreState& core, const char* call, Site site) {
  CoreHistory& state = cores_[core.index];
  const auto step = std::make_shared<watch::WatchedStep>();
  step->call = call;
  step->site = site;
  step->block = core.block;
  step->serial = ++steps_;
  step->operands = state.operands;
  step->scalars = std::exchange(state.scalars, {});
  step->edges = std::exchange(state.edges, {});
  std::erase_if(state.operands, [](const watch::NamedOperand& operand) { return operand.written; });

  forget_old_results();
  step->forgotten = memory_in_use_ > 2 * kWatchBudget;  // which cuts a chain of updates in UB
  if (!step->forgotten) read_sources(core, *step);
  step->memory_in_use = &memory_in_use_;
  memory_in_use_ += step->weight = weight_of(*step);

  for (const watch::NamedOperand& operand : step->operands) {
    if (!operand.written) continue;
    const bool in_gm = operand.footprint.address >= kFirstGmAddress;
    operand.footprint.for_each_range(
        [&](Range range) { (in_gm ? gm_ : state.local).assign(range, step); });
    if (in_gm) gm_writes_.push_back(step);
  }
}

void Watch::read_sources(const CoreState& core, watch::WatchedStep& step) const {
  RangeSet ranges;
  for (const LaneDependence& edge : step.edges) ranges.insert(edge.sources(0, edge.count));
  ranges.for_each_in({0, INT64_MAX}, [&](Range range) { read(&core, range, step.sources); });
}

void Watch::read(const CoreState* core, Range range,
                 std::vector<watch::SourceBytes>& sources) const {
  const bool in_gm = core == nullptr || range.begin >= kFirstGmAddress;
  (in_gm ? gm_ : cores_[core->index].local)
      .for_each_in(range, [&](Range part, const watch::StepRef& writer) {
        std::string bytes(part.size(), '\0');
        if (in_gm) {
          GmBuffer& buffer = *memory_.at(part.begin);
          GmOperand(buffer, part.begin - buffer.address).load(bytes.data(), 0, part.size());
        } else if (part.begin >= kFirstRegisterAddress) {
          bytes =
              cores_[core->index].registers.substr(part.begin - kFirstRegisterAddress, part.size());
        } else {
          const Space space = space_of(part.begin);
          const LocalMemory& memory = core->memory(space);
          const Range real = shifted(part, -first_address_of(space)) & Range{0, memory.size()};
          if (!real.empty()) std::memcpy(bytes.data(), memory.data() + real.begin, real.size());
        }
        sources.push_back({part.begin, std::move(bytes), writer});
      });
}

// Most results are never read again, so the oldest lose their history first.
void Watch::forget_old_results() {
  static const watch::StepRef forgotten = [] {
    auto step = std::make_shared<watch::WatchedStep>();
    step->forgotten = true;
    return step;
  }();
  while (!gm_writes_.empty() && (memory_in_use_ > kWatchBudget || gm_writes_.front().expired())) {
    const watch::StepRef step = gm_writes_.front().lock();
    gm_writes_.pop_front();
    if (!step) continue;
    std::vector<Range> stale;
    for (const watch::NamedOperand& operand : step->operands) {
      if (!operand.written) continue;
      gm_.for_each_in(operand.footprint.hull(), [&](Range range, const watch::StepRef& writer) {
        if (writer == step && !range.overlaps(watched_)) stale.push_back(range);
      });
    }
    for (const Range range : stale) gm_.assign(range, forgotten);
  }
}

ValueHistory Watch::history() const {
  std::vector<watch::SourceBytes> value;
  read(nullptr, watched_, value);
  return watch::history_of(value);
}

}  // namespace ascsim
