// The vector pipe of the 2201: a pipeline from UB to UB.
#pragma once

#include "models/core/pipe_unit.h"
#include "models/vector/streamed_cost.h"

namespace ascsim::models {

class VectorUnit : public PipeUnit {
 public:
  VectorUnit(const sc_core::sc_module_name& name, CoreContext& core, Pipe pipe, BankLayout& banks)
      : PipeUnit(name, core, pipe), banks_(banks) {}

 private:
  void on_issue(QueueEntry& entry, const lowering::VectorCode& code) override {
    const auto* op = std::get_if<VectorOp>(&entry.instruction.work);
    if (op == nullptr) return;
    VectorCost& cost = entry.cost = streamed_cost(*op, parameters_, banks_);
    cost.hold_cycles = std::max<double>(code.runs_alone ? cost.cycles : cost.hold_cycles,
                                        parameters_.vector_issue_cycles);
    if (op->count_form) cost.hold_cycles += parameters_.vector_count_form_cycles;
  }

  BankLayout& banks_;
};

}  // namespace ascsim::models
