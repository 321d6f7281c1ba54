// UB, as the instructions that work directly on it see it.
#pragma once

#include <algorithm>
#include <systemc>

#include "models/core/moment.h"
#include "models/vector/bank_layout.h"

namespace ascsim::models {

// Copies to and from GM take no bank time here: beside them, measured vector times stay within 1%.
class UnifiedBuffer : public sc_core::sc_module {
 public:
  UnifiedBuffer(const sc_core::sc_module_name& name, const Parameters& parameters,
                BankLayout& banks)
      : sc_module(name), parameters_(parameters), banks_(banks) {}

  // An instruction that streams its operands from UB and back, a repeat at a time.
  VectorCost stream(const VectorOp& op) {
    const OpTiming& timing = parameters_.op(op.opcode, op.source_type, op.result_type);
    double ideal = op.repeats * timing.interval_cycles;
    double actual = ideal;
    if (counts_elements(op.opcode) && op.elements > 0) {
      ideal = op.elements / kElementsPerInterval * timing.interval_cycles;
      actual = std::max<double>(ideal, op.conflicts);
    } else if (parameters_.arch == Arch::dav_2201) {
      actual = banks_.repeat_cycles(op, timing.interval_cycles);
    }
    const double cycles = timing.latency_cycles + actual;
    const double assumed = (timing.latency_cycles.assumed ? timing.latency_cycles.value : 0) +
                           (timing.interval_cycles.assumed ? actual : 0);
    return {cycles, actual, std::max(0.0, actual - ideal), cycles > 0 ? assumed / cycles : 0};
  }

 private:
  static constexpr double kElementsPerInterval = 64;

  static bool counts_elements(Opcode opcode) {
    return opcode == Opcode::merge_sort || opcode == Opcode::gather || opcode == Opcode::scatter;
  }

  const Parameters& parameters_;
  BankLayout& banks_;
};

}  // namespace ascsim::models
