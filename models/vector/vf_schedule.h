// Schedules the ops of one vector function on the 3510's out-of-order engine.
#pragma once

#include <span>

#include "models/config/parameters.h"
#include "models/core/moment.h"
#include "models/vector/bank_layout.h"
#include "models/vector/vf_resources.h"
#include "sim/isa/instruction.h"

namespace ascsim::models {

// The schedule of one op. The times are in cycles from the start of the function.
struct ScheduledOp {
  Cycle dispatched = 0;
  Cycle ready = 0;  // when its inputs were ready and the earlier barriers had ended
  Cycle start = 0;
  int latency = 0;
  int interval = 0;         // how long it occupied its port, from its start
  int conflict_cycles = 0;  // how long it occupied UB before its start
  int port = 0;             // only for an arithmetic op
  int spills = 0;
  // `chain_start` is the cycle in which the op would start if ops waited only for their inputs.
  // `chain_input` is the distance back to the op that would produce its last input.
  Cycle chain_start = 0;
  std::size_t chain_input = 0;
};

// Of the ops' addresses, only the bits of banks.phase_mask() matter. `log` is empty, or has a blank
// entry for each op.
VectorCost schedule_function(std::span<const RegisterOp> ops, const Parameters& parameters,
                             const BankLayout& banks, std::span<ScheduledOp> log = {});

}  // namespace ascsim::models
