// Decides when the launches of a device's streams run.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "sim/exec/launch_options.h"
#include "sim/report/report.h"
#include "sim/streams/stream_order.h"

namespace ascsim {

// When a launch ran, in the simulated time of its device.
struct ScheduledLaunch {
  std::string kernel;
  int stream = 0;  // 0 is the default stream; the others are numbered as they are first used
  double start_us = 0;
  double end_us = 0;
};

// The caller would have to wait for simulated time, and is no thread of the simulation.
struct CannotWait : std::invalid_argument {
  using invalid_argument::invalid_argument;
};

struct QueuedLaunch {
  StreamTask task;
  StreamClock host_waited_for;
  bool may_overlap = false;  // with a launch of another stream, earlier or later
  // Runs the kernel and keeps its report. It gets the function that launches in this queue's way.
  using Launcher = std::function<Report(const Kernel&, std::int64_t blocks, const LaunchOptions&)>;
  std::function<void(const Launcher&)> run;
};

class LaunchQueue {
 public:
  virtual ~LaunchQueue() = default;

  virtual void submit(QueuedLaunch launch) = 0;
  // Throws CannotWait.
  virtual void check_may_wait() const {}
  // Returns when these tasks have given their values. It may throw CannotWait.
  virtual void wait_for(const StreamClock& /*tasks*/) {}
  // Whether every launch so far has given its values.
  virtual bool is_idle() const { return true; }
  // Before and after the host uses these bytes of GM. This too may wait.
  virtual void share_with_host(Range /*bytes*/) {}
  // The time that has passed for the host, apart from the tasks that it has waited for.
  virtual double host_time_us() const { return 0; }

  // When the last launch among these tasks ends. Call wait_for() first.
  double end_us(const StreamClock& tasks);
  // The launches that have ended.
  const std::vector<ScheduledLaunch>& schedule();

 protected:
  // Brings the times in `schedule_` up to date.
  virtual void update_times() {}
  // The launches of one stream must come in order.
  void add_to_schedule(const StreamTask& task, std::string kernel, double start_us, double end_us);
  // For each stream, the position in `schedule_` of its last launch among these tasks.
  std::vector<std::size_t> last_launches(const StreamClock& tasks) const;

  std::vector<ScheduledLaunch> schedule_;

 private:
  struct Entry {
    std::uint64_t serial;
    std::size_t position;
  };

  std::vector<std::vector<Entry>> by_stream_;
};

}  // namespace ascsim
