#include "sim/lowering/call_fusion.h"

#include <algorithm>

#include "sim/isa/footprint.h"

namespace ascsim::lowering {
namespace {

constexpr std::size_t kMostFusedCalls = 16;

bool is_fusible(const VectorOp& op) {
  return op.count_form && op.result.block_stride == 1 &&
         (has_trait(op.opcode, op_traits::kLanewise) || has_trait(op.opcode, op_traits::kFills));
}

bool in_step(const VectorOperand& a, const VectorOperand& b) {
  return a.address == b.address && a.repeat_stride == b.repeat_stride && a.blocks == b.blocks;
}

Range extent_of(const VectorOperand& operand, std::int64_t repeats) {
  const std::int64_t blocks = (repeats - 1) * operand.repeat_stride + operand.blocks;
  return {operand.address, operand.address + (operand.blocks == 0 ? 0 : blocks * kBlockBytes)};
}

// Appends the ops of one iteration.
class IterationWriter {
 public:
  IterationWriter(std::vector<RegisterOp>& ops, std::uint32_t iteration)
      : ops_(ops), iteration_(iteration) {}

  void write(CallLoop calls) {
    op_ = &calls.front().op;
    const OpNumber mask = op_->count_form ? append(Opcode::mask_update, {}) : kNoOp;
    std::array<OpNumber, kMostFusedCalls> results{};
    for (std::size_t k = 0; k < calls.size(); ++k) {
      const FusedCall& call = calls[k];
      op_ = &call.op;
      OpNumbers inputs{kNoOp, kNoOp, kNoOp, mask};
      for (int i = 0; i < (has_trait(op_->opcode, op_traits::kReadsResult) ? 3 : 2); ++i) {
        const int producer = call.producers[i];
        inputs[i] = producer == FusedCall::kFromUb ? access(call.operands[i], false, kNoOp)
                                                   : results[producer];
      }
      results[k] = op_->opcode == Opcode::move ? inputs[0] : append(op_->opcode, inputs);
      if (!has_trait(op_->opcode, op_traits::kWritesNoRegister))
        access(op_->result, true, results[k]);
    }
  }

 private:
  using OpNumber = std::size_t;  // an op's index, plus 1
  using OpNumbers = std::array<OpNumber, 4>;
  static constexpr OpNumber kNoOp = 0;

  OpNumber append(Opcode opcode, OpNumbers inputs) {
    RegisterOp op{opcode, op_->source_type, op_->result_type};
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      op.inputs[i] = inputs[i] == kNoOp ? 0 : ops_.size() + 1 - inputs[i];
    }
    op.conflicts = std::clamp<std::uint32_t>(op_->conflicts / op_->repeats, 1, UINT8_MAX);
    ops_.push_back(op);
    return ops_.size();
  }

  OpNumber access(const VectorOperand& operand, bool write, OpNumber value) {
    if (operand.blocks == 0) return kNoOp;
    const bool strided = operand.blocks > 1 && operand.block_stride > 1;
    const Opcode load = strided ? Opcode::load_blocks : Opcode::load;
    const Opcode store = strided ? Opcode::store_blocks : Opcode::store;
    const OpNumber number = append(write ? store : load, {value});
    ops_.back().block = operand.address / kBlockBytes + iteration_ * operand.repeat_stride;
    ops_.back().block_stride = operand.block_stride;
    return number;
  }

  std::vector<RegisterOp>& ops_;
  std::uint32_t iteration_;
  const VectorOp* op_ = nullptr;
};

}  // namespace

bool can_join(CallLoop loop, const VectorOp& op, Site site) {
  if (loop.size() == kMostFusedCalls || !is_fusible(op)) return false;
  return std::ranges::all_of(loop, [&](const FusedCall& call) {
    // If a source line repeats, the call belongs to the next iteration of a scalar loop, and a
    // compiler could not fuse it.
    if (!is_fusible(call.op) || call.op.repeats != op.repeats || call.site == site) {
      return false;
    }
    const Range written = extent_of(call.op.result, op.repeats);
    return std::ranges::all_of(op.sources, [&](const VectorOperand& source) {
      return source.address == call.op.result.address ||
             !extent_of(source, op.repeats).overlaps(written);
    });
  });
}

FusedCall joined(CallLoop loop, const VectorOp& op, Site site) {
  constexpr int kFromUb = FusedCall::kFromUb;
  FusedCall call{op, site, {op.sources[0], op.sources[1], op.result}, {kFromUb, kFromUb, kFromUb}};
  for (std::size_t k = 0; k < loop.size(); ++k) {
    for (std::size_t i = 0; i < call.operands.size(); ++i) {
      if (in_step(call.operands[i], loop[k].op.result)) call.producers[i] = static_cast<int>(k);
    }
  }
  return call;
}

std::vector<RegisterOp> expand(CallLoop loop, std::uint32_t iterations) {
  std::vector<RegisterOp> ops;
  for (std::uint32_t i = 0; i < iterations; ++i) IterationWriter(ops, i).write(loop);
  return ops;
}

}  // namespace ascsim::lowering
