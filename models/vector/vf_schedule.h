// Schedules the ops of one vector function on the 3510's out-of-order engine.
#pragma once

#include <span>

#include "models/config/parameters.h"
#include "models/core/moment.h"
#include "models/vector/bank_layout.h"
#include "models/vector/vf_resources.h"
#include "sim/isa/instruction.h"

namespace ascsim::models {

// What became of one op, in cycles from the function's start.
struct ScheduledOp {
  Cycle dispatched = 0;
  Cycle ready = 0;  // its inputs had come, and the barriers before it had passed
  Cycle start = 0;
  int latency = 0;
  int interval = 0;         // for which it held its port from its start
  int conflict_cycles = 0;  // for which it held UB before its start
  int port = 0;             // of arithmetic
  int spills = 0;
  // If it waited for nothing but its inputs: its start, and how many ops back the last input is.
  Cycle chain_start = 0;
  std::size_t chain_input = 0;
};

// Of the ops' addresses, only the bits of banks.phase_mask() matter. `log` is empty, or has a blank
// entry for each op.
VectorCost schedule_function(std::span<const RegisterOp> ops, const Parameters& parameters,
                             const BankLayout& banks, std::span<ScheduledOp> log = {});

}  // namespace ascsim::models
