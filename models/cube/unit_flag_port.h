// How the matrix unit and Fixpipe follow each other through L0C.
#pragma once

#include <algorithm>
#include <utility>

#include "models/core/context.h"
#include "models/cube/buffers.h"

namespace ascsim::models {

// The stream has an Await before each instruction that takes blocks over from the other pipe. That
// instruction may start when the first block is ready, and cannot end before the last one is.
class UnitFlagPort : public sc_core::sc_port<UnitFlagInterface> {
 public:
  UnitFlagPort(const char* name, CoreContext& core, Pipe pipe)
      : sc_port(name), core_(core), pipe_(pipe) {}

  void begin_launch() { last_block_ = 0; }

  // Does the work of PipeUnit::execute() for such an Await. The pipe is idle from `done`.
  std::optional<double> await(const Await& wait, Execution& execution, double done) {
    const std::optional<Passage> other = (*this)->find(wait.source, wait.count);
    if (!other) return std::nullopt;
    const double arrived = std::max(execution.start.moment.time, done);
    execution.start.wait_for(execution.signal = other->first, Stall::flag);
    execution.end = execution.start.moment.time;
    last_block_ = std::max(last_block_, other->last);
    // The profiler counts this wait as the pipe's busy time.
    const double waited = std::max(0.0, execution.end - arrived);
    core_.timing.busy[pipe_] += waited;
    core_.timing.unit_flag_cycles[pipe_] += waited;
    return execution.end;
  }

  // Delays an end until `lag` cycles after the last awaited block is ready. Returns the delay.
  double follow(Execution& execution, double lag) {
    const double last = std::exchange(last_block_, 0);
    const double delay = last > 0 ? std::max(0.0, last + lag - execution.end) : 0;
    execution.end += delay;
    core_.timing.unit_flag_cycles[pipe_] += delay;
    return delay;
  }

 private:
  CoreContext& core_;
  Pipe pipe_;
  double last_block_ = 0;
};

}  // namespace ascsim::models
