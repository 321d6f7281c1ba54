// The queue of an ordinary session. Each launch runs as soon as the host gives it.
#pragma once

#include <memory>
#include <vector>

#include "sim/runtime/device.h"
#include "sim/runtime/launch_queue.h"
#include "sim/runtime/recorded_workload.h"

namespace ascsim {

// A launch gives its values and its report alone on the chip, so a program that forgets to
// synchronise still gets its results. If it may overlap with others, its instructions are kept.
// When a time is needed, the kept launches run again together, on a chip in the state that the
// first of them found.
class ImmediateQueue final : public LaunchQueue {
 public:
  explicit ImmediateQueue(Device& device) : device_(device) {}

  void submit(QueuedLaunch launch) override;

 private:
  struct KeptLaunch {
    StreamTask task;
    std::unique_ptr<RecordedWorkload> workload;
    std::vector<std::size_t> after;  // positions in `kept_`
  };

  void update_times() override;
  // Returns when the launch starts, if nothing overlaps.
  double keep(const StreamTask& task, std::unique_ptr<RecordedWorkload> workload);
  // Later launches start after all that came so far.
  void close();

  Device& device_;
  double closed_at_us_ = 0;
  std::vector<KeptLaunch> kept_;  // they are the last ones of the schedule
  std::size_t kept_bytes_ = 0;
  std::unique_ptr<Simulator> chip_before_;
  bool any_overlap_ = false;
  bool times_are_stale_ = false;
  int replays_ = 0;
};

}  // namespace ascsim
