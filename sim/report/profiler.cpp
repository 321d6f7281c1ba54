#include "sim/report/profiler.h"

#include <algorithm>

#include "sim/isa/gm_transfer.h"

namespace ascsim {
namespace {

constexpr std::uint32_t kNoCall = ~std::uint32_t{0};
constexpr std::size_t kFirstTableSize = 1024;
constexpr std::size_t kEntriesPerCall = 4;  // at least

// The critical path gives every core room for the pipes of all kinds in the launch.
CoreKind pipes_in(const BlockLayout& layout, const CoreKind& vector_kind) {
  CoreKind all = vector_kind;
  for (const PipeSpec& spec : cube_core({}).pipes) {
    if (layout.cube_cores > 0 && !all.has(spec.pipe)) all.pipes.push_back(spec);
  }
  return all;
}

}  // namespace

Profiler::Profiler(const Chip& chip, const BlockLayout& layout, bool timeline,
                   const CoreKind& vector_kind)
    : chip_(chip),
      table_(kFirstTableSize, kNoCall),
      path_(pipes_in(layout, vector_kind), layout.cores(),
            static_cast<int>(chip.values().at("core.queue_depth").value),
            chip.values().at("core.flag_cycles").value) {
  const std::array kinds{vector_kind, cube_core({})};
  for (int core = 0; timeline && core < layout.cores(); ++core) {
    const bool cube = layout.is_cube_core(core);
    const CoreKind& kind = kinds[cube ? 1 : 0];
    PerPipe<int>& tracks = track_of_.emplace_back();
    for (const PipeSpec& spec : kind.pipes) {
      tracks[spec.pipe] = static_cast<int>(profile_.tracks.size());
      profile_.tracks.emplace_back(
          TrackOwner{kind.name, cube ? layout.slot_of(core) : core, spec.pipe});
    }
  }
}

inline std::uint32_t& Profiler::entry_of(Site site, const char* call, Pipe pipe, bool issue,
                                         bool cube) {
  const std::uint64_t key = (std::uint64_t{site.line} << 32) + index_of(pipe) +
                            reinterpret_cast<std::uintptr_t>(call) * kMaxPipes;
  for (std::uint64_t at = key * 0x9E3779B97F4A7C15 >> 44;; ++at) {
    std::uint32_t& entry = table_[at & (table_.size() - 1)];
    if (entry == kNoCall) return entry;
    const CallProfile& known = profile_.calls[entry];
    if (known.site.line == site.line && known.call == call && known.site.file == site.file &&
        known.pipe == pipe && known.issue == issue && known.cube == cube) {
      return entry;
    }
  }
}

inline std::uint32_t Profiler::call_of(const Instruction& instruction, Pipe pipe, bool cube) {
  const bool issue = pipe != instruction.pipe;
  std::uint32_t& entry = entry_of(instruction.site, instruction.call, pipe, issue, cube);
  if (entry != kNoCall) [[likely]] {
    return entry;
  }
  std::vector<CallProfile>& calls = profile_.calls;
  const std::uint32_t added = entry = static_cast<std::uint32_t>(calls.size());
  calls.push_back({instruction.site, instruction.call, pipe, issue, cube});
  if (calls.size() * kEntriesPerCall > table_.size()) {
    table_.assign(2 * table_.size(), kNoCall);
    for (std::uint32_t index = 0; index <= added; ++index) {
      const CallProfile& call = calls[index];
      entry_of(call.site, call.call, call.pipe, call.issue, call.cube) = index;
    }
  }
  return added;
}

[[gnu::flatten]] void Profiler::on_instruction(const InstructionEvent& event) {
  const Pipe pipe = event.id.pipe;
  const std::uint32_t index = call_of(event.instruction, pipe, is_cube_block(event.block));
  path_.add(event, call_account(index), accounts());

  CallProfile& call = profile_.calls[index];
  ++call.count;
  call.busy += event.busy;
  call.assumed += event.assumed_share;
  call.stalls[static_cast<int>(event.stall)] += event.stall_cycles;
  if (pipe != Pipe::scalar) {
    if (const Transfer* copy = gm_transfer_of(event.instruction)) call.bytes += bytes_of(*copy);
    call.l2_hit_bytes += event.l2_hit_bytes;
    if (const auto* op = std::get_if<VectorOp>(&event.instruction.work)) {
      call.repeats += op->repeats;
      add_least_cycles(profile_.least_vector_cycles, *op, chip_);
    }
    call.conflict += event.conflict_cycles;
  }
  if (event.busy > 0 && !profile_.tracks.empty()) {
    profile_.tracks[track_of_[event.id.core][pipe]].add(
        {event.end - event.busy, event.end, event.busy, event.instruction.site});
  }
}

void Profiler::on_plain_code(const PlainCodeEvent& event) {
  const PlainCode& code = event.code;
  if (!code.number) return Listener::on_plain_code(event);
  const bool cube = is_cube_block(event.block);
  const std::size_t index = 2 * *code.number + (cube ? 1 : 0);
  if (index >= stretches_.size()) stretches_.resize(index + 1);
  Stretch& stretch = stretches_[index];
  if (stretch.runs++ == 0) {
    stretch = {.lines = code.lines, .site = code.lines.front().site, .cube = cube, .runs = 1};
    for (const PlainCode::Line& line : code.lines) {
      stretch.cycles += line.cycles;
      if (line.site != code.lines.front().site) stretch.site.line = 0;
    }
  }
  path_.add_stretch(event.first, code.lines.size(), event.start, event.end, stretch_account(index),
                    accounts());

  if (profile_.tracks.empty()) return;
  Track& track = profile_.tracks[track_of_[event.first.core][Pipe::scalar]];
  if (!track.is_detailed())
    return track.add({event.start, event.end, stretch.cycles, stretch.site});
  double start = event.start;
  for (const PlainCode::Line& line : code.lines) {
    track.add({start, start + line.cycles, line.cycles, line.site});
    start += line.cycles;
  }
}

[[gnu::flatten]] void Profiler::on_element_accesses(const ElementAccessesEvent& event) {
  const bool cube = is_cube_block(event.block);
  Track* const track = profile_.tracks.empty()
                           ? nullptr
                           : &profile_.tracks[track_of_[event.first.core][Pipe::scalar]];
  double end = event.start;
  for (const Instruction& record : event.records) {
    const auto [cycles, assumed_share] = event.cost_of(record);
    const std::uint32_t index = call_of(record, Pipe::scalar, cube);
    CallProfile& call = profile_.calls[index];
    if (index >= access_cycles_.size()) access_cycles_.resize(profile_.calls.size());
    if (access_cycles_[index] == 0) accessing_calls_.push_back(index);
    access_cycles_[index] += cycles;
    ++call.count;
    call.busy += cycles;
    call.assumed += assumed_share;
    end += cycles;
    if (track != nullptr && cycles > 0) track->add({end - cycles, end, cycles, record.site});
  }
  double start = event.start;
  for (const std::uint32_t index : accessing_calls_) {
    const double cycles = std::exchange(access_cycles_[index], 0);
    const double until = index == accessing_calls_.back() ? end : start + cycles;
    path_.add_stretch(event.first, event.records.size(), start, until, call_account(index),
                      accounts());
    start = until;
  }
  accessing_calls_.clear();
}

void Profiler::add_stretch(const Stretch& stretch, double critical) {
  const auto runs = static_cast<double>(stretch.runs);
  for (const PlainCode::Line& line : stretch.lines) {
    const Instruction code{kPlainCodeCall, line.site, Pipe::scalar, ScalarWork{}};
    CallProfile& call = profile_.calls[call_of(code, Pipe::scalar, stretch.cube)];
    call.count += stretch.runs;
    call.busy += runs * line.cycles;
    call.assumed += runs * line.assumed_share;
    call.critical += critical * line.cycles / stretch.cycles;
  }
}

std::shared_ptr<Profile> Profiler::finish(const Report& report) {
  std::vector<double> critical(accounts());
  profile_.core_start_cycles = path_.charge(critical);
  for (std::size_t index = 0; index < profile_.calls.size(); ++index) {
    profile_.calls[index].critical = critical[call_account(index)];
  }
  for (std::size_t index = 0; index < stretches_.size(); ++index) {
    add_stretch(stretches_[index], critical[stretch_account(index)]);
  }

  const double task = report.task_us() * report.clock_mhz;
  profile_.launch_cycles = task - path_.end();
  profile_.launches.push_back({.kernel = report.kernel,
                               .blocks = report.blocks,
                               .cores = static_cast<int>(report.timing.value().cores.size()),
                               .task = task,
                               .slowest = static_cast<double>(report.cycles()),
                               .mean = report.core_us() * report.clock_mhz});
  profile_.merge_calls();
  profile_.functions = functions_.finish(profile_.calls);
  if (!profile_.functions.empty()) profile_.merge_calls();
  for (const FunctionProfile& function : profile_.functions) {
    add_to(profile_.least_vector_cycles, function.sum.least_cycles);
  }
  return std::make_shared<Profile>(std::move(profile_));
}

}  // namespace ascsim
