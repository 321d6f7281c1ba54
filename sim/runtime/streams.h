// The streams of a device: the order of their tasks, the races between them, and their times.
#pragma once

#include <atomic>
#include <memory>

#include "sim/runtime/launch_queue.h"
#include "sim/streams/stream_races.h"

namespace ascsim {

class Streams : public std::enable_shared_from_this<Streams> {
 public:
  // The streams that host code has created and not destroyed. They belong to the whole process.
  static std::atomic<int>& created();

  Streams(const GlobalMemory& memory, std::unique_ptr<LaunchQueue> queue)
      : races_(memory), queue_(std::move(queue)) {}

  StreamOrder& order() { return order_; }
  LaunchQueue& queue() { return *queue_; }

  // Whether the next launch on this stream is likely to have one of another stream beside it.
  bool may_overlap(const void* stream) {
    return created() > (stream != nullptr ? 1 : 0) || order_.has_unordered_task(stream);
  }

  void host_waits(const StreamClock& tasks) {
    queue_->wait_for(tasks);
    order_.host_waits(tasks);
    if (queue_->is_idle()) races_.forget(order_.host());
  }

  // Takes a task that has ended, and returns a warning if it races with another.
  std::optional<Finding> add_use(TaskUse use) {
    std::optional<Finding> race = races_.add(std::move(use));
    if (queue_->is_idle()) races_.forget(order_.host());
    return race;
  }

 private:
  StreamOrder order_;
  StreamRaces races_;
  std::unique_ptr<LaunchQueue> queue_;
};

}  // namespace ascsim
