#include "models/vector/vf_costs.h"

#include <algorithm>
#include <bit>

#include "models/vector/vf_breakdown.h"
#include "models/vector/vf_schedule.h"
#include "models/vector/width.h"

namespace ascsim::models {
namespace {

constexpr std::size_t kMostCosts = 1 << 18;
constexpr std::size_t kMostBreakdowns = 1 << 12;
constexpr std::uint32_t kLongestLoop = 4096;  // longer ones are scaled from this

// Folds a 128-bit product, as wyhash does.
std::uint64_t mix(std::uint64_t a, std::uint64_t b) {
  const auto product = static_cast<__uint128_t>(a ^ 0xa0761d6478bd642f) * (b ^ 0xe7037ed1a0b428db);
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
}

std::uint64_t code_of(Opcode opcode, DataType source, DataType result) {
  return static_cast<std::uint64_t>(opcode) | static_cast<std::uint64_t>(source) << 8 |
         static_cast<std::uint64_t>(result) << 16;
}

}  // namespace

VectorCost VfCosts::schedule(std::span<const RegisterOp> ops) const {
  return at_vector_width(schedule_function(ops, parameters_, banks_), ops, parameters_);
}

template <class Compute>
VectorCost VfCosts::remembered(std::uint64_t key, Compute compute) {
  if (const auto found = costs_.find(key); found != costs_.end()) return found->second;
  if (costs_.size() >= kMostCosts) costs_.clear();
  return costs_[key] = compute();
}

VectorCost VfCosts::of(std::span<const RegisterOp> ops) {
  const std::uint64_t phase_mask = banks_.phase_mask();
  std::uint64_t key = ops.size();
  for (const RegisterOp& op : ops) {
    const std::uint64_t shape = code_of(op.opcode, op.source_type, op.result_type) |
                                std::uint64_t{op.conflicts} << 24 | (op.block & phase_mask) << 32 |
                                std::uint64_t{op.block_stride} << 48;
    key = mix(key + (op.ends_loop ? 1 : 0), mix(shape, std::bit_cast<std::uint64_t>(op.inputs)));
  }
  return remembered(key, [&] { return schedule(ops); });
}

const std::shared_ptr<const FunctionBreakdown>& VfCosts::breakdown_of(
    const VectorFunction& function, Site site, const VectorCost& cost) {
  const std::span<const RegisterOp> ops = function.ops;
  std::uint64_t key = mix(reinterpret_cast<std::uintptr_t>(site.file), site.line);
  key = mix(key + reinterpret_cast<std::uintptr_t>(function.names), ops.size());
  key = mix(key, std::bit_cast<std::uint64_t>(cost.cycles));
  // Two branches of one function may have the same length and cost, so their lines are hashed too.
  std::uint64_t sites = 0;
  for (const RegisterOp& op : ops) sites += op.site;
  if (breakdowns_.size() >= kMostBreakdowns) breakdowns_.clear();
  std::shared_ptr<const FunctionBreakdown>& known = breakdowns_[mix(key, sites)];
  if (!known)
    known = std::make_shared<FunctionBreakdown>(break_down(function, parameters_, banks_));
  return known;
}

VectorCost VfCosts::of(lowering::CallLoop loop) {
  std::uint64_t key = 0;
  for (const lowering::FusedCall& call : loop) {
    const VectorOp& op = call.op;
    key = mix(key + (code_of(op.opcode, op.source_type, op.result_type) | op.count_form << 24),
              std::uint64_t{op.repeats} << 32 | op.conflicts);
    for (std::size_t i = 0; i < call.operands.size(); ++i) {
      const VectorOperand& operand = call.operands[i];
      const std::uint64_t phase = (operand.address / kBlockBytes) & banks_.phase_mask();
      key = mix(key + call.producers[i], phase << 40 | std::uint64_t{operand.blocks} << 32 |
                                             std::uint64_t{operand.block_stride} << 16 |
                                             operand.repeat_stride);
    }
  }
  return remembered(key, [&] {
    const std::uint32_t repeats = loop.front().op.repeats;
    VectorCost cost = schedule(lowering::expand(loop, std::min(repeats, kLongestLoop)));
    const double scale = std::max(1.0, static_cast<double>(repeats) / kLongestLoop);
    cost.hold_cycles = cost.cycles *= scale;
    cost.conflict_cycles *= scale;
    return cost;
  });
}

}  // namespace ascsim::models
