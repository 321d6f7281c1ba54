// The cost of an instruction that streams its operands from UB and back, a repeat at a time.
#pragma once

#include <algorithm>

#include "models/core/moment.h"
#include "models/vector/bank_layout.h"
#include "models/vector/width.h"

namespace ascsim::models {

// Copies to and from GM take no bank time here, because measured vector times change by under 1%
// when copies run beside them. `hold_cycles` is the time without the pipeline's latency.
inline VectorCost streamed_cost(const VectorOp& op, const Parameters& parameters,
                                BankLayout& banks) {
  constexpr double kElementsPerInterval = 64;
  const OpTiming& timing = parameters.op(op.opcode, op.source_type, op.result_type);
  double ideal = op.repeats * timing.interval_cycles;
  double actual = ideal;
  if (has_trait(op.opcode, op_traits::kTimedByElement) && op.elements > 0) {
    ideal = op.elements / kElementsPerInterval * timing.interval_cycles;
    actual = std::max<double>(ideal, op.conflicts);
  } else {
    if (parameters.arch == Arch::dav_2201) actual = banks.repeat_cycles(op, timing.interval_cycles);
    const double passes = passes_per_repeat(op.repeats, parameters);
    ideal *= passes;
    actual *= passes;
  }
  const double cycles = timing.latency_cycles + actual;
  const double assumed = (timing.latency_cycles.assumed ? timing.latency_cycles.value : 0) +
                         (timing.interval_cycles.assumed ? actual : 0);
  return {cycles, actual, std::max(0.0, actual - ideal), cycles > 0 ? assumed / cycles : 0};
}

}  // namespace ascsim::models
