// The time of a copy between two local memories, whichever pipe runs it.
#pragma once

#include "models/config/parameters.h"
#include "models/core/moment.h"
#include "sim/isa/cube.h"

namespace ascsim::models {

// The next copy may follow before this one is complete.
inline VectorCost local_cost(const LocalTransfer& copy, Number bytes_per_cycle,
                             const Parameters& parameters) {
  const double streaming = copy.bytes / bytes_per_cycle;
  const Number latency = copy.form == LocalTransfer::Form::image_to_column
                             ? parameters.mte1_latency_3d_cycles
                             : parameters.mte1_latency_cycles;
  const double hold = streaming + parameters.mte1_issue_cycles;
  const double cycles = std::max(hold, streaming + latency);
  const double assumed =
      (bytes_per_cycle.assumed ? streaming : 0) + (latency.assumed ? latency.value : 0);
  return {
      .cycles = cycles, .hold_cycles = hold, .assumed_share = cycles > 0 ? assumed / cycles : 0};
}

}  // namespace ascsim::models
