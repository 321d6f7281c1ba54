#include "sim/runtime/kernel_run.h"

#include <fmt/core.h>

#include <deque>

#include "sim/report/profiler.h"
#include "sim/runtime/chip_runner.h"
#include "sim/runtime/trace_file.h"

namespace ascsim {
namespace {

std::vector<Core*> pooled_cores(int count) {
  static auto& pool = *new std::deque<Core>;  // a program's static destructors may launch too
  std::vector<Core*> cores(count);
  for (std::size_t i = 0; i < cores.size(); ++i) {
    cores[i] = i < pool.size() ? &pool[i] : &pool.emplace_back();
  }
  return cores;
}

void warn_of_idle_tiling_key(LaunchState& launch) {
  if (!launch.asked_tiling_key || launch.wrote_gm || !launch.options.checks) return;
  const auto describe = [&](Finding& finding) {
    finding.message =
        fmt::format("the kernel tests its tiling key, which is {}, and writes nothing to GM",
                    launch.options.tiling_key);
    finding.notes = {{Site{}, "give the launch a key that the kernel has a branch for"}};
  };
  launch.findings.add(FindingKind::invalid_argument, -1, *launch.asked_tiling_key, Site{}, describe,
                      Severity::warning);
}

// The vendor lets every block zero the whole workspace of a software SyncAll, unordered.
void excuse_workspace_zeroing(const LaunchState& launch, Finding& finding) {
  if (finding.kind != FindingKind::race || launch.options.policy.fatal.contains(finding.kind))
    return;
  std::int64_t inside = 0;
  launch.sync_workspaces.for_each_in(finding.bytes, [&](Range range) { inside += range.size(); });
  if (inside == 0 || inside < finding.bytes.size()) return;
  finding.severity = Severity::warning;
  finding.notes.back() = {Site{},
                          "the vendor allows every block to zero SyncAll's workspace, but a late "
                          "one can erase an early one's signal: zero it on the host"};
}

}  // namespace

KernelRun::KernelRun(const Chip& chip, GlobalMemory& memory, const Kernel& kernel, int blocks,
                     const LaunchOptions& options, const SignalGuard& signals)
    : launch_{chip, memory, kernel, options, blocks, std::min(blocks, chip.core_count())},
      signals_(signals),
      cores_(pooled_cores(launch_.cores)),
      running_(launch_.cores) {
  const auto describe = [this](int core, Range bytes) { return cores_[core]->describe(bytes); };
  launch_.checker.emplace(CheckerOptions{.cores = launch_.cores,
                                         .blocks = blocks,
                                         .auto_sync = kernel.auto_sync,
                                         .hazards = options.checks,
                                         .describe = describe,
                                         .arch = chip.arch(),
                                         .disregards = options.test_hooks.disregards},
                          launch_.findings);
  if (!options.watch.empty()) {
    launch_.watch =
        &watch_.emplace(memory, options.watch.data(), std::ssize(options.watch), launch_.cores);
  }
}

Report KernelRun::run(Simulator& simulator) {
  Report& report = launch_.report;
  report.kernel = launch_.kernel.name;
  report.chip = launch_.chip.name();
  report.clock_mhz = launch_.chip.clock_mhz();
  report.blocks = launch_.blocks;
  report.ub_bytes = launch_.chip.ub_bytes();

  bool finished = false;
  if (launch_.options.timing) {
    finished = run_timed(simulator);
  } else {
    finished = run_untimed();
  }
  if (!finished && !launch_.stopped) launch_.findings.add_stop(launch_.checker->deadlock());
  report.stopped = !finished;
  if (finished) warn_of_idle_tiling_key(launch_);
  report.findings = launch_.findings.all();
  for (Finding& finding : report.findings) excuse_workspace_zeroing(launch_, finding);
  launch_.code_sites.resolve(report.findings);
  if (watch_) {
    report.watch = watch_->history();
    for (auto& step : report.watch->steps) step.site = launch_.code_sites.resolve(step.site);
  }
  return std::move(report);
}

void KernelRun::begin_block(int core, int block) {
  if (launch_.stopped) return;
  cores_[core]->begin_block(launch_, core, block);
  if (watch_) watch_->begin_block(core);
  running_[core] = true;
  ++blocks_begun_;
}

Batch KernelRun::next_batch(int index, std::uint64_t cycle) {
  if (launch_.stopped) return {{}, Batch::Then::stop};
  Core& core = *cores_[index];
  const Batch batch = core.run(cycle);
  if (batch.then == Batch::Then::block_ends) running_[index] = false;
  if (!launch_.stopped && signals_.triggered()) core.stop(signals_.finding(core));
  if (!launch_.stopped && core.idle_at()) stop_if_all_idle();
  return launch_.stopped ? Batch{{}, Batch::Then::stop} : batch;
}

bool KernelRun::run_timed(Simulator& simulator) {
  const LaunchOptions& options = launch_.options;
  std::vector<Listener*> listeners = options.listeners;
  std::optional<Profiler> profiler;
  if (options.profile) {
    listeners.push_back(&profiler.emplace(launch_.chip, launch_.cores, options.timeline));
  }
  TraceWriter* trace = options.trace ? options.trace->writer() : nullptr;
  if (trace != nullptr) {
    trace->begin_launch(launch_.chip);
    listeners.push_back(trace);
  }

  Report& report = launch_.report;
  if (Timing timing = ChipRunner(simulator, *this, launch_.cores, listeners).run();
      timing.finished) {
    report.timing = std::move(timing);
    if (profiler) report.profile = profiler->finish(report);
  }
  if (trace != nullptr) trace->end_launch(report);
  return report.timing.has_value();
}

bool KernelRun::run_untimed() {
  std::uint64_t turns = 0;  // stands in for the clock, which must not stand still
  for (bool moved = true; moved && !launch_.stopped;) {
    moved = false;
    for (int core = 0; core < launch_.cores && !launch_.stopped; ++core) {
      if (!running_[core] && blocks_begun_ < launch_.blocks) begin_block(core, blocks_begun_);
      // A core keeps its turn, and its UB in the host's cache, for a good many batches.
      constexpr int kBatchesPerTurn = 16;
      for (int batch = 0; batch < kBatchesPerTurn; ++batch) {
        if (!running_[core] || launch_.checker->waits_for_others(core)) break;
        moved = true;
        if (next_batch(core, ++turns).then != Batch::Then::more) break;
      }
    }
  }
  return !launch_.stopped && std::ranges::find(running_, true) == running_.end();
}

void KernelRun::stop_if_all_idle() {
  for (int core = 0; core < launch_.cores; ++core) {
    const bool is_idle = running_[core]
                             ? cores_[core]->idle_at() || launch_.checker->waits_for_others(core)
                             : blocks_begun_ == launch_.blocks;
    if (!is_idle) return;
  }
  Finding finding{FindingKind::deadlock, Site{},
                  "deadlock: every running block waits for a signal that none can give"};
  for (int core = 0; core < launch_.cores; ++core) {
    if (!running_[core]) continue;
    const Core& waiting = *cores_[core];
    if (finding.site.line == 0) finding.site = waiting.last_site();
    finding.notes.push_back(
        {waiting.last_site(),
         fmt::format("the scalar pipe of block {} {}", waiting.block(),
                     waiting.idle_at() ? "polls GM here" : "waits for a cross-core flag here")});
  }
  if (blocks_begun_ < launch_.blocks) {
    finding.notes.push_back(
        {Site{}, fmt::format("{} blocks have not started, since the chip has {} cores",
                             launch_.blocks - blocks_begun_, launch_.cores)});
  }
  launch_.findings.add_stop(std::move(finding));
  launch_.stopped = true;
}

}  // namespace ascsim
