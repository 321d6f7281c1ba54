#include "sim/watch/watch.h"

#include "sim/isa/block_layout.h"

#include <stdexcept>
#include <utility>

namespace ascsim {
namespace {

constexpr std::int64_t kWatchBudget = 128 << 20;  // bytes
constexpr std::int64_t kLargestScalar = 64;       // bytes; a struct may be copied whole

std::int64_t weight_of(const watch::WatchedStep& step) {
  std::size_t weight = sizeof(step) + step.edges.size() * sizeof(LaneDependence) +
                       step.operands.size() * sizeof(watch::NamedOperand);
  for (const watch::SourceBytes& source : step.sources)
    weight += sizeof(source) + source.bytes.size();
  return static_cast<std::int64_t>(weight);
}

}  // namespace

Watch::Watch(GlobalMemory& memory, const void* value, std::int64_t bytes, int cores)
    : memory_(memory), contents_(memory), cores_(cores) {
  const GmBuffer* buffer = memory.find(value);
  if (buffer == nullptr || buffer->freed || bytes > buffer->bytes - buffer->offset_of(value)) {
    throw std::invalid_argument("the watched element is not part of any argument of the launch");
  }
  watched_.begin = buffer->address + buffer->offset_of(value);
  watched_.end = watched_.begin + bytes;
}

void Watch::on_operand(const CoreState& core, const CallOperand& given) {
  cores_[core.index].operands.push_back(watch::named(given, core, memory_));
}

void Watch::on_scalar_operand(const CoreState& core, DataType type, const void* value) {
  cores_[core.index].scalars.push_back(
      {"scalar", "", type, {}, std::string(static_cast<const char*>(value), size_of(type))});
}

watch::StepRef Watch::begin_step(const CoreState& core, const char* call, Site site) {
  forget_old_results();
  auto step = std::make_shared<watch::WatchedStep>();
  step->call = call;
  step->site = site;
  step->block = index_in_kind(core.block);
  step->serial = ++steps_;
  step->operands = cores_[core.index].operands;
  step->forgotten = memory_in_use_ > 2 * kWatchBudget;  // ends a long chain of updates in UB
  step->memory_in_use = &memory_in_use_;
  return step;
}

void Watch::weigh(watch::WatchedStep& step) {
  const std::int64_t before = std::exchange(step.weight, weight_of(step));
  memory_in_use_ += step.weight - before;
}

// A scalar access has one operand. For a store, on_results() has already made the step. For a read,
// the step is made here.
void Watch::on_record(const CoreState& core, const Instruction& record) {
  const auto* access = std::get_if<ScalarAccess>(&record.work);
  if (access == nullptr) return;
  CoreHistory& state = cores_[core.index];
  const watch::StepRef store = std::exchange(state.last_step, {}).lock();
  if (store && !access->write && store->call == record.call) return;  // an atomic
  const auto& operands = access->write && store ? store->operands : state.operands;
  if (operands.size() != 1 || operands[0].written != access->write ||
      operands[0].footprint.address != access->address) {
    return;
  }
  const Range bytes = operands[0].footprint.hull();
  if (!access->write && bytes.size() <= kLargestScalar) {
    const watch::StepRef step = begin_step(core, record.call, record.site);
    state.trail.add_read(step, contents_.read(&core, bytes));
    if (!step->forgotten) read_sources(core, *step);
    weigh(*step);
  } else if (access->write && !store->forgotten) {
    // A store through a pointer has no type, and its value reaches memory only after its record.
    const bool is_stored = operands[0].type != DataType::other;
    state.trail.connect(*store, is_stored ? contents_.read(&core, bytes) : "", /*is_store=*/true);
    weigh(*store);
  }
  state.operands.clear();
}

void Watch::on_results(const CoreState& core, const char* call, Site site) {
  CoreHistory& state = cores_[core.index];
  const watch::StepRef step = begin_step(core, call, site);
  step->scalars = std::exchange(state.scalars, {});
  step->edges = std::exchange(state.edges, {});
  std::erase_if(state.operands, [](const watch::NamedOperand& operand) { return operand.written; });
  state.last_step = step;
  if (!step->forgotten) {
    read_sources(core, *step);
    for (const ValueHistory::Operand& scalar : step->scalars) {
      state.trail.connect(*step, scalar.bytes, /*is_store=*/false);
    }
  }
  weigh(*step);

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
        sources.push_back({part.begin, contents_.read(core, part), writer});
      });
}

// Most results are never read again, so the oldest lose their history first.
void Watch::forget_old_results() {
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
    for (const Range range : stale) gm_.assign(range, watch::forgotten_step());
  }
}

ValueHistory Watch::history() const {
  std::vector<watch::SourceBytes> value;
  read(nullptr, watched_, value);
  return watch::history_of(value);
}

}  // namespace ascsim
