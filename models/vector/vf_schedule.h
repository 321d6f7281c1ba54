// Schedules the ops of one vector function on the 3510's out-of-order engine.
#pragma once

#include <span>

#include "models/config/parameters.h"
#include "models/core/moment.h"
#include "models/vector/bank_layout.h"
#include "sim/isa/instruction.h"

namespace ascsim::models {

// Of the ops' addresses, only the bits of banks.phase_mask() matter.
VectorCost schedule_function(std::span<const RegisterOp> ops, const Parameters& parameters,
                             const BankLayout& banks);

}  // namespace ascsim::models
