#include "models/vector/call_loop.h"

#include <algorithm>

#include "models/vector/vf_op_class.h"
#include "sim/isa/footprint.h"

namespace ascsim::models {
namespace {

constexpr std::size_t kMostFusedCalls = 16;

bool is_lane_wise(const VectorOp& op) {
  return op.count_form && op.opcode <= Opcode::arange && op.result.block_stride == 1;
}

bool reads_its_result(Opcode opcode) {
  return opcode == Opcode::mul_add || opcode == Opcode::mul_add_relu || opcode == Opcode::axpy;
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
      : ops_(ops), first_(ops.size()), iteration_(iteration) {}

  void write(std::span<const CallLoop::Call> calls) {
    op_ = &calls.front().op;
    const Place mask = op_->count_form ? append(Opcode::mask_update, {}) : kNowhere;
    std::array<Place, kMostFusedCalls> results{};
    for (std::size_t k = 0; k < calls.size(); ++k) {
      const CallLoop::Call& call = calls[k];
      op_ = &call.op;
      Places inputs{kNowhere, kNowhere, kNowhere, mask};
      for (int i = 0; i < (reads_its_result(op_->opcode) ? 3 : 2); ++i) {
        const int producer = call.producers[i];
        inputs[i] = producer == CallLoop::kFromUb ? access(call.operands[i], false, kNowhere)
                                                  : results[producer];
      }
      results[k] = op_->opcode == Opcode::move ? inputs[0] : append(op_->opcode, inputs);
      if (!class_of(op_->opcode).stores()) access(op_->result, true, results[k]);
    }
  }

 private:
  using Place = std::size_t;  // an op's index, plus 1
  using Places = std::array<Place, 4>;
  static constexpr Place kNowhere = 0;

  Place append(Opcode opcode, Places inputs) {
    RegisterOp op{opcode, op_->source_type, op_->result_type};
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      op.inputs[i] = inputs[i] == kNowhere ? 0 : ops_.size() + 1 - inputs[i];
    }
    op.conflicts = std::clamp<std::uint32_t>(op_->conflicts / op_->repeats, 1, UINT8_MAX);
    op.site = ops_.size() - first_;
    ops_.push_back(op);
    return ops_.size();
  }

  Place access(const VectorOperand& operand, bool write, Place value) {
    if (operand.blocks == 0) return kNowhere;
    const bool strided = operand.blocks > 1 && operand.block_stride > 1;
    const Opcode load = strided ? Opcode::load_blocks : Opcode::load;
    const Opcode store = strided ? Opcode::store_blocks : Opcode::store;
    const Place place = append(write ? store : load, {value});
    ops_.back().block = operand.address / kBlockBytes + iteration_ * operand.repeat_stride;
    ops_.back().block_stride = operand.block_stride;
    return place;
  }

  std::vector<RegisterOp>& ops_;
  std::size_t first_;
  std::uint32_t iteration_;
  const VectorOp* op_ = nullptr;
};

}  // namespace

bool CallLoop::admits(const VectorOp& op, Site site) const {
  if (calls_.size() == kMostFusedCalls || !is_lane_wise(op)) return false;
  return std::ranges::all_of(calls_, [&](const Call& call) {
    // A line that comes again is the next turn of a scalar loop.
    if (!is_lane_wise(call.op) || call.op.repeats != op.repeats || call.site == site) {
      return false;
    }
    const Range written = extent_of(call.op.result, op.repeats);
    return std::ranges::all_of(op.sources, [&](const VectorOperand& source) {
      return source.address == call.op.result.address ||
             !extent_of(source, op.repeats).overlaps(written);
    });
  });
}

void CallLoop::add(const VectorOp& op, Site site) {
  Call call{op, site, {op.sources[0], op.sources[1], op.result}, {kFromUb, kFromUb, kFromUb}};
  for (std::size_t k = 0; k < calls_.size(); ++k) {
    for (std::size_t i = 0; i < call.operands.size(); ++i) {
      if (in_step(call.operands[i], calls_[k].op.result)) call.producers[i] = static_cast<int>(k);
    }
  }
  calls_.push_back(call);
}

std::vector<RegisterOp> CallLoop::write(std::uint32_t iterations) const {
  std::vector<RegisterOp> ops;
  for (std::uint32_t i = 0; i < iterations; ++i) IterationWriter(ops, i).write(calls_);
  return ops;
}

}  // namespace ascsim::models
