// The vector pipe of the 3510: it runs one vector function at a time.
#pragma once

#include <algorithm>
#include <utility>

#include "models/core/pipe_unit.h"
#include "models/vector/unified_buffer.h"
#include "models/vector/vf_costs.h"

namespace ascsim::models {

class VectorFunctionEngine : public PipeUnit {
 public:
  VectorFunctionEngine(const sc_core::sc_module_name& name, CoreContext& core, UnifiedBuffer& ub,
                       VfCosts& costs)
      : PipeUnit(name, core, Pipe::vector),
        ub_(ub),
        costs_(costs),
        fuses_(parameters_.vf_fusion != 0 && core.run.workload.vf_fusion()) {}

 private:
  static bool works_on_ub(Opcode opcode) {
    return opcode == Opcode::sort32 || opcode == Opcode::merge_sort || opcode == Opcode::copy_ub;
  }

  VectorCost price(const Entry& entry) override {
    const Instruction::Work& work = entry.instruction.work;
    if (const auto* function = std::get_if<VectorFunction>(&work)) return costs_.of(function->ops);
    const auto* op = std::get_if<VectorOp>(&work);
    if (op == nullptr) return {};
    VectorCost cost = works_on_ub(op->opcode) ? ub_.stream(*op) : join_loop(*op, entry);
    cost.hold_cycles = cost.cycles;
    return cost;
  }

  // A call that follows the last with no other API call between may share its loop. It then costs
  // what it adds to that loop.
  VectorCost join_loop(const VectorOp& op, const Entry& entry) {
    const std::uint64_t serial = entry.issued.event().value_or(EventId{}).serial;
    const bool adjacent = serial == std::exchange(last_serial_, serial) + 1;
    if (!adjacent || !fuses_ || !loop_.admits(op, entry.instruction.site)) {
      loop_.clear();
      loop_cost_ = {};
    }
    loop_.add(op, entry.instruction.site);
    const VectorCost before = std::exchange(loop_cost_, costs_.of(loop_));
    VectorCost added = loop_cost_;
    added.cycles = std::max(0.0, added.cycles - before.cycles);
    added.conflict_cycles = std::max(0.0, added.conflict_cycles - before.conflict_cycles);
    return added;
  }

  UnifiedBuffer& ub_;
  VfCosts& costs_;
  bool fuses_;
  CallLoop loop_;
  VectorCost loop_cost_;
  std::uint64_t last_serial_ = 0;  // of the scalar event that issued the loop's last call
};

}  // namespace ascsim::models
