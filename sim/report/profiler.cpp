#include "sim/report/profiler.h"

#include <algorithm>

namespace ascsim {
namespace {

constexpr std::uint32_t kNoAccount = ~std::uint32_t{0};
constexpr std::size_t kFirstTableSize = 1024;
constexpr std::size_t kEntriesPerCall = 4;  // at least

}  // namespace

Profiler::Profiler(const Chip& chip, const CoreKind& kind, int cores, bool timeline)
    : positions_(kind.positions()),
      pipes_(static_cast<int>(kind.pipes.size())),
      table_(kFirstTableSize, kNoAccount),
      path_(kind, cores, static_cast<int>(chip.values().at("core.queue_depth").value),
            chip.values().at("core.flag_cycles").value) {
  for (int core = 0; timeline && core < cores; ++core) {
    for (const PipeSpec& spec : kind.pipes) {
      profile_.tracks.emplace_back(TrackOwner{kind.name, core, spec.pipe});
    }
  }
}

inline std::uint32_t& Profiler::entry_of(Site site, const char* call, Pipe pipe, bool issue) {
  const std::uint64_t key = (std::uint64_t{site.line} << 32) + index_of(pipe) +
                            reinterpret_cast<std::uintptr_t>(call) * kMaxPipes;
  for (std::uint64_t at = key * 0x9E3779B97F4A7C15 >> 44;; ++at) {
    std::uint32_t& entry = table_[at & (table_.size() - 1)];
    if (entry == kNoAccount) return entry;
    const CallProfile& known = profile_.calls[entry];
    if (known.site.line == site.line && known.call == call && known.site.file == site.file &&
        known.pipe == pipe && known.issue == issue) {
      return entry;
    }
  }
}

inline std::uint32_t Profiler::account_of(const Instruction& instruction, Pipe pipe) {
  const bool issue = pipe != instruction.pipe;
  std::uint32_t& entry = entry_of(instruction.site, instruction.call, pipe, issue);
  if (entry != kNoAccount) [[likely]] {
    return entry;
  }
  std::vector<CallProfile>& calls = profile_.calls;
  const std::uint32_t account = entry = static_cast<std::uint32_t>(calls.size());
  calls.push_back({instruction.site, instruction.call, pipe, issue});
  if (calls.size() * kEntriesPerCall > table_.size()) {
    table_.assign(2 * table_.size(), kNoAccount);
    for (std::uint32_t index = 0; index <= account; ++index) {
      const CallProfile& call = calls[index];
      entry_of(call.site, call.call, call.pipe, call.issue) = index;
    }
  }
  return account;
}

void Profiler::on_instruction(const InstructionEvent& event) {
  const Pipe pipe = event.id.pipe;
  const std::uint32_t account = account_of(event.instruction, pipe);
  path_.add(event, account, profile_.calls.size());

  CallProfile& call = profile_.calls[account];
  ++call.count;
  call.busy += event.busy;
  call.assumed += event.assumed_share;
  call.stalls[static_cast<int>(event.stall)] += event.stall_cycles;
  if (pipe != Pipe::scalar) {
    if (const auto* copy = std::get_if<Transfer>(&event.instruction.work)) {
      call.bytes += std::int64_t{copy->bursts} * copy->burst_bytes;
      call.l2_hit_bytes += event.l2_hit_bytes;
    } else if (const auto* op = std::get_if<VectorOp>(&event.instruction.work)) {
      call.repeats += op->repeats;
    }
    call.conflict += event.conflict_cycles;
  }
  if (event.busy > 0 && !profile_.tracks.empty()) {
    profile_.tracks[event.id.core * pipes_ + positions_[pipe]].add(
        {event.end - event.busy, event.end, event.busy, event.instruction.site});
  }
}

std::shared_ptr<const Profile> Profiler::finish(const Report& report) {
  std::vector<double> critical(profile_.calls.size());
  profile_.core_start_cycles = path_.charge(critical);
  for (std::size_t index = 0; index < critical.size(); ++index) {
    profile_.calls[index].critical = critical[index];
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
  return std::make_shared<const Profile>(std::move(profile_));
}

}  // namespace ascsim
