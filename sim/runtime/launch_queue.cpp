#include "sim/runtime/launch_queue.h"

#include <algorithm>

namespace ascsim {

double LaunchQueue::end_us(const StreamClock& tasks) {
  update_times();
  double end = 0;
  for (const std::size_t at : last_launches(tasks)) end = std::max(end, schedule_[at].end_us);
  return end;
}

const std::vector<ScheduledLaunch>& LaunchQueue::schedule() {
  update_times();
  return schedule_;
}

void LaunchQueue::add_to_schedule(const StreamTask& task, std::string kernel, double start_us,
                                  double end_us) {
  if (task.stream >= std::ssize(by_stream_)) by_stream_.resize(task.stream + 1);
  by_stream_[task.stream].push_back({task.serial, schedule_.size()});
  schedule_.push_back({std::move(kernel), task.stream, start_us, end_us});
}

std::vector<std::size_t> LaunchQueue::last_launches(const StreamClock& tasks) const {
  std::vector<std::size_t> positions;
  for (int stream = 0; stream < std::ssize(by_stream_); ++stream) {
    const std::vector<Entry>& entries = by_stream_[stream];
    const auto after = std::ranges::upper_bound(entries, tasks[stream], {}, &Entry::serial);
    if (after != entries.begin()) positions.push_back(std::prev(after)->position);
  }
  return positions;
}

}  // namespace ascsim
