// The vector pipe of the 3510: it runs one vector function at a time.
#pragma once

#include "models/pipe_unit.h"
#include "models/unified_buffer.h"
#include "models/vf_costs.h"

namespace ascsim::models {

class VectorFunctionEngine : public PipeUnit {
 public:
  VectorFunctionEngine(const sc_core::sc_module_name& name, CoreContext& core, UnifiedBuffer& ub,
                       VfCosts& costs)
      : PipeUnit(name, core, Pipe::vector), ub_(ub), costs_(costs) {}

 private:
  static bool works_on_ub(Opcode opcode) {
    return opcode == Opcode::sort32 || opcode == Opcode::merge_sort || opcode == Opcode::copy_ub;
  }

  VectorCost price(const Instruction& instruction) override {
    if (const auto* function = std::get_if<VectorFunction>(&instruction.work)) {
      return costs_.of(function->ops);
    }
    const auto* op = std::get_if<VectorOp>(&instruction.work);
    if (op == nullptr) return {};
    VectorCost cost = works_on_ub(op->opcode) ? ub_.stream(*op) : costs_.of(*op);
    cost.hold_cycles = cost.cycles;
    return cost;
  }

  UnifiedBuffer& ub_;
  VfCosts& costs_;
};

}  // namespace ascsim::models
