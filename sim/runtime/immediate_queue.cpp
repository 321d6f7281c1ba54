#include "sim/runtime/immediate_queue.h"

#include <algorithm>
#include <utility>

namespace ascsim {
namespace {

// These bound the memory and the host time that overlap costs.
constexpr std::size_t kMostKeptBytes = std::size_t{256} << 20;
constexpr std::size_t kMostKeptLaunches = 1024;
constexpr int kMostReplays = 8;

}  // namespace

void ImmediateQueue::submit(QueuedLaunch launch) {
  launch.run([&](const Kernel& kernel, std::int64_t blocks, const LaunchOptions& options) {
    const bool keeps =
        launch.may_overlap && options.timing && !options.warm_l2 && !options.clear_l2;
    const bool all_ended = std::ranges::all_of(
        kept_, [&](const KeptLaunch& kept) { return kept.task.is_in(launch.host_waited_for); });
    if (!keeps || all_ended || kept_.size() == kMostKeptLaunches ||
        kept_bytes_ > kMostKeptBytes / 2 || replays_ >= kMostReplays) {
      close();
    }
    std::unique_ptr<RecordedWorkload> workload;
    if (keeps) {
      workload = std::make_unique<RecordedWorkload>(kMostKeptBytes - kept_bytes_);
      if (kept_.empty()) chip_before_ = device_.copy_of_chip();
      if (kept_.empty() && options.starts_process) chip_before_->start_process();
    }
    Report report = device_.launch(kernel, blocks, options, workload.get());

    const bool is_kept = keeps && report.timing && workload->is_whole();
    if (!is_kept) close();
    const double start_us = is_kept ? keep(launch.task, std::move(workload)) : closed_at_us_;
    const double end_us = start_us + (report.timing ? report.task_us() : 0);
    add_to_schedule(launch.task, report.kernel, start_us, end_us);
    if (!is_kept) closed_at_us_ = end_us;
    return report;
  });
}

double ImmediateQueue::keep(const StreamTask& task, std::unique_ptr<RecordedWorkload> workload) {
  const std::size_t first = schedule_.size() - kept_.size();
  double start_us = closed_at_us_;
  std::vector<std::size_t> after;
  for (const std::size_t position : last_launches(task.after)) {
    if (position < first) continue;
    after.push_back(position - first);
    start_us = std::max(start_us, schedule_[position].end_us);
  }
  any_overlap_ |= !kept_.empty() && !kept_.back().task.is_in(task.after);
  times_are_stale_ = any_overlap_;
  kept_bytes_ += workload->bytes();
  kept_.push_back({task, std::move(workload), std::move(after)});
  return start_us;
}

void ImmediateQueue::update_times() {
  if (!std::exchange(times_are_stale_, false)) return;
  ++replays_;
  std::vector<Simulator::Overlapping> launches;
  for (const KeptLaunch& kept : kept_) launches.push_back({kept.workload.get(), kept.after});
  Device::run_together(*chip_before_, launches);
  const std::span scheduled = std::span(schedule_).last(kept_.size());
  for (std::size_t i = 0; i < launches.size(); ++i) {
    scheduled[i].start_us = closed_at_us_ + launches[i].start_us;
    scheduled[i].end_us = closed_at_us_ + launches[i].end_us;
  }
}

void ImmediateQueue::close() {
  update_times();
  for (const ScheduledLaunch& launch : std::span(schedule_).last(kept_.size())) {
    closed_at_us_ = std::max(closed_at_us_, launch.end_us);
  }
  kept_.clear();
  chip_before_.reset();
  kept_bytes_ = 0;
  any_overlap_ = false;
  replays_ = 0;
}

}  // namespace ascsim
