#include "sim/runtime/kernel_run.h"

#include "sim/calls/cube/unit_flags.h"
#include "sim/calls/library_state.h"
#include "sim/calls/reg/function.h"
#include "sim/calls/scalar/tiling_key.h"
#include "sim/calls/sync/gm_signals.h"
#include "sim/lowering/compiler_settings.h"
#include "sim/report/profiler.h"
#include "sim/report/time_range.h"
#include "sim/runtime/chip_runner.h"
#include "sim/runtime/trace_file.h"
#include "sim/support/call_chains.h"

namespace ascsim {

KernelRun::KernelRun(const Chip& chip, CoreKind kind, GlobalMemory& memory, const Kernel& kernel,
                     int blocks, const LaunchOptions& options, const SignalGuard& signals,
                     const CoreRequest& cores)
    : kind_(std::move(kind)),
      cube_kind_(cube_core_of(chip)),
      launch_{chip,
              memory,
              kernel,
              options,
              cores.type,
              BlockLayout{blocks, cores.serves_cube ? cores.type.cube_cores : 0,
                          cores.type.vector_cores}
                  .on_chip(chip.core_count(), chip.cube_core_count())},
      signals_(signals),
      cores_(pool_.take_cores(launch_.cores)),
      groups_(launch_.layout.slots, -1),
      scheduler_(launch_, cores_),
      checker_(make_checker()),
      sync_(launch_.layout, checker_ ? &*checker_ : nullptr),
      check_feed_(sync_, options.gm_use),
      chip_feed_(pool_.chip_feed()) {
  launch_.serves_cube = cores.serves_cube;
  launch_.sync = &sync_;
  launch_.scheduler = &scheduler_;
  using enum ExecutionListeners::Events;
  ExecutionListeners& listeners = launch_.listeners;
  if (options.timing) listeners.add(chip_feed_, kRecords);
  listeners.add(check_feed_, options.checks ? kRecords | kAccesses : kRecords);
  if (launch_.layout.cube_cores > 0) listeners.add(launch_.foreign_calls, kRecords);
  if (!options.watch.empty()) {
    watch_.emplace(memory, options.watch.data(), std::ssize(options.watch), launch_.cores);
    listeners.add(*watch_, kDataFlow | kRecords);
  }
  const auto is_enabled = [&](FindingKind wanted) {
    return options.checks && options.policy.enabled.contains(wanted);
  };
  if (is_enabled(FindingKind::non_finite) && options.values) {
    listeners.add(non_finite_.emplace(memory, launch_.findings, launch_.cores),
                  kDataFlow | kRecords);
  }
  if (is_enabled(FindingKind::unwritten_output)) listeners.add(unwritten_.emplace(), kAccesses);
  if (options.test_hooks.listener != nullptr) {
    listeners.add(*options.test_hooks.listener, kRecords | kAccesses);
  }
}

std::optional<Checker> KernelRun::make_checker() {
  if (!launch_.options.checks) return std::nullopt;
  const lowering::CompilerSettings compiler{launch_.chip.arch(), launch_.kernel.auto_sync};
  const CheckerOptions options{
      .cores = launch_.cores,
      .scalar_accesses_ordered = compiler.orders_scalar_accesses(),
      .vector_in_order = compiler.orders_vector_work(),
      .describe = [this](int core, Range bytes) { return cores_[core]->describe(bytes); },
      .keeps_values =
          [this](int core, Range bytes) {
            const auto& keeps = cores_[core]->library.copy_keeps;
            return keeps && keeps(bytes);
          }};
  return std::optional<Checker>(std::in_place, options, launch_.findings);
}

Report KernelRun::run(Simulator& simulator) {
  return run([&](Workload& kernels, int cores, std::span<Listener* const> listeners) {
    return ChipRunner(simulator, kernels, cores, listeners).run();
  });
}

Report KernelRun::run(const ChipTimer& timer) {
  Report& report = launch_.report;
  report.kernel = launch_.kernel.name;
  report.chip = launch_.chip.name();
  report.chip_changes = launch_.chip.changes();
  report.clock_mhz = launch_.chip.clock_mhz();
  const BlockLayout& layout = launch_.layout;
  report.blocks = layout.cube_cores > 0 ? layout.groups : layout.blocks();
  report.chip_cube_cores = launch_.chip.cube_core_count();
  report.block_start_cycles =
      launch_.chip.values().at("launch.block_ns").value * report.clock_mhz / 1000;
  report.ub_bytes = launch_.chip.ub_bytes();

  const bool finished = launch_.options.timing ? run_timed(timer) : scheduler_.run_in_turns(*this);
  if (!finished && !launch_.stopped) launch_.findings.add_stop(sync_.deadlock());
  report.stopped = !finished;
  if (finished) launch_.foreign_calls.report(layout, launch_.findings);
  if (finished) warn_of_idle_tiling_key(launch_);
  if (finished && unwritten_) {
    unwritten_->report(launch_.memory, launch_.kernel.pointers, launch_.findings);
  }
  report.findings = launch_.findings.all();
  for (Finding& finding : report.findings) excuse_workspace_zeroing(launch_, finding);
  for (Finding& finding : report.findings) name_callers(finding);
  launch_.code_sites.resolve(report.findings);
  if (watch_) {
    report.watch = watch_->history();
    for (auto& step : report.watch->steps) step.site = launch_.code_sites.resolve(step.site);
  }
  return std::move(report);
}

// A group begins as a whole, since one member may reach into the memory of another.
void KernelRun::begin_block(int core, int block) {
  const BlockLayout& layout = launch_.layout;
  const int slot = layout.slot_of(core);
  const int group = layout.group_of(block);
  if (launch_.stopped || std::exchange(groups_[slot], group) == group) return;
  for (int member = 0; member < layout.group_size(); ++member) {
    begin_member(layout.core_at(slot, member), layout.block_at(group, member));
  }
}

void KernelRun::begin_member(int core, int block) {
  Core& next = *cores_[core];
  next.library = {};
  next.function = {};
  next.begin_block(launch_, *core_kind(core), core, block);
  scheduler_.begin_block(core);
  if (recorder_) recorder_->begin_block(core, block);
}

Batch KernelRun::next_batch(int core, std::uint64_t cycle) {
  if (launch_.stopped) return {{}, Batch::Then::stop};
  chip_feed_.begin_batch(core);
  Batch::Then then = scheduler_.resume(core, cycle);
  while (signals_.run_due_handlers()) then = scheduler_.resume(core, cycle);
  if (then == Batch::Then::block_ends) {
    cores_[core]->library.modes.report_left_on(*cores_[core]);
    cube::report_unit_flags_left_full(*cores_[core]);
  }
  if (!launch_.stopped && signals_.triggered()) cores_[core]->stop(signals_.finding(*cores_[core]));
  if (!launch_.stopped) scheduler_.stop_if_all_idle(core);
  if (recorder_) recorder_->add(core, chip_feed_.batch(core));
  return launch_.stopped ? Batch{{}, Batch::Then::stop} : Batch{chip_feed_.batch(core), then};
}

bool KernelRun::run_timed(const ChipTimer& timer) {
  const LaunchOptions& options = launch_.options;
  std::vector<Listener*> listeners = options.listeners;
  std::optional<Profiler> profiler;
  if (options.profile) {
    listeners.push_back(&profiler.emplace(launch_.chip, launch_.layout, options.timeline, kind_));
    recorder_.emplace(launch_.chip, static_cast<const Workload&>(*this));
  }
  TraceWriter* trace = options.trace ? options.trace->writer() : nullptr;
  if (trace != nullptr) {
    trace->begin_launch(launch_.chip, launch_.layout);
    listeners.push_back(trace);
  }

  Report& report = launch_.report;
  if (Timing timing = timer(*this, launch_.cores, listeners); timing.finished) {
    report.timing = std::move(timing);
    if (profiler && recorder_) {
      const std::shared_ptr<Profile> profile = profiler->finish(report);
      profile->launches.front().adviser = recorder_->finish(report, *profile);
      report.profile = profile;
    }
    report.task_us_range = expected_range(report, launch_.chip);
  }
  if (trace != nullptr && !launch_.restart_as) trace->end_launch(report);
  return report.timing.has_value();
}

}  // namespace ascsim
