// The vector pipe of the 3510: it runs one vector function at a time.
#pragma once

#include <algorithm>
#include <utility>

#include "models/core/pipe_unit.h"
#include "models/vector/streamed_cost.h"
#include "models/vector/vf_costs.h"

namespace ascsim::models {

class VectorFunctionEngine : public PipeUnit {
 public:
  VectorFunctionEngine(const sc_core::sc_module_name& name, CoreContext& core, Pipe pipe,
                       BankLayout& banks, VfCosts& costs)
      : PipeUnit(name, core, pipe), banks_(banks), costs_(costs) {}

 private:
  void on_issue(QueueEntry& entry, const lowering::VectorCode& code) override {
    const Instruction::Work& work = entry.instruction.work;
    if (const auto* function = std::get_if<VectorFunction>(&work)) {
      entry.cost = costs_.of(function->ops);
      const Site site = entry.instruction.site;
      for (Listener* listener : core_.launch->listeners) {
        listener->on_function(core_.index, site, costs_.breakdown_of(*function, site, entry.cost));
      }
    } else if (const auto* op = std::get_if<VectorOp>(&work)) {
      entry.cost = code.loop.empty() ? streamed_cost(*op, parameters_, banks_)
                                     : cost_of_last_call(code.loop);
      entry.cost.hold_cycles = entry.cost.cycles;
    }
  }

  // If a call is fused into the loop of earlier calls, its cost is the increase in that loop's
  // cost.
  VectorCost cost_of_last_call(lowering::CallLoop loop) {
    if (loop.size() == 1) loop_cost_ = {};
    const VectorCost before = std::exchange(loop_cost_, costs_.of(loop));
    VectorCost added = loop_cost_;
    added.cycles = std::max(0.0, added.cycles - before.cycles);
    added.conflict_cycles = std::max(0.0, added.conflict_cycles - before.conflict_cycles);
    return added;
  }

  BankLayout& banks_;
  VfCosts& costs_;
  VectorCost loop_cost_;  // of the latest loop, so far
};

}  // namespace ascsim::models
