// The vector pipe of the 2201: a pipeline from UB to UB.
#pragma once

#include "models/core/pipe_unit.h"
#include "models/vector/unified_buffer.h"

namespace ascsim::models {

class VectorUnit : public PipeUnit {
 public:
  VectorUnit(const sc_core::sc_module_name& name, CoreContext& core, UnifiedBuffer& ub)
      : PipeUnit(name, core, Pipe::vector), ub_(ub), auto_sync_(core.run.workload.auto_sync()) {}

 private:
  VectorCost price(const Entry& entry) override {
    const auto* op = std::get_if<VectorOp>(&entry.instruction.work);
    if (op == nullptr) return {};
    VectorCost cost = ub_.stream(*op);
    // The compiler's barrier makes the pipeline drain between instructions.
    cost.hold_cycles = std::max<double>(auto_sync_ ? cost.cycles : cost.hold_cycles,
                                        parameters_.vector_issue_cycles);
    if (op->count_form) cost.hold_cycles += parameters_.vector_count_form_cycles;
    return cost;
  }

  UnifiedBuffer& ub_;
  bool auto_sync_;
};

}  // namespace ascsim::models
