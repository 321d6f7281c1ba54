#include "models/vf_costs.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "models/vf_op_class.h"
#include "models/vf_schedule.h"

namespace ascsim::models {
namespace {

constexpr std::size_t kMostCosts = 1 << 18;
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

bool reads_its_result(Opcode opcode) {
  return opcode == Opcode::mul_add || opcode == Opcode::mul_add_relu || opcode == Opcode::axpy;
}

// Writes out the vector function behind a memory-based call.
class LoopWriter {
 public:
  explicit LoopWriter(const VectorOp& call) : call_(call) {}

  std::vector<RegisterOp> write(std::uint32_t repeats) && {
    for (repeat_ = 0; repeat_ < repeats; ++repeat_) write_iteration();
    return std::move(ops_);
  }

 private:
  void write_iteration() {
    first_ = ops_.size();
    if (call_.count_form) add(Opcode::mask_update, 0);
    for (const VectorOperand& source : call_.sources) access(source, false, 0);
    if (reads_its_result(call_.opcode)) access(call_.result, false, 0);
    const bool copies = call_.opcode == Opcode::move && ops_.size() > first_;
    if (!copies) {
      const auto degree = std::clamp<std::uint32_t>(call_.conflicts / call_.repeats, 1, UINT8_MAX);
      add(call_.opcode, ops_.size() - first_).conflicts = degree;
    }
    if (!class_of(call_.opcode).stores()) access(call_.result, true, 1);
  }

  // The new op reads the results of the last `inputs` ops.
  RegisterOp& add(Opcode opcode, std::size_t inputs) {
    RegisterOp op{opcode, call_.source_type, call_.result_type};
    for (std::size_t i = 0; i < std::min(inputs, op.inputs.size()); ++i) op.inputs[i] = i + 1;
    op.site = ops_.size() - first_;
    return ops_.emplace_back(op);
  }

  void access(const VectorOperand& operand, bool write, std::size_t inputs) {
    if (operand.blocks == 0) return;
    const bool strided = operand.blocks > 1 && operand.block_stride > 1;
    const Opcode load = strided ? Opcode::load_blocks : Opcode::load;
    const Opcode store = strided ? Opcode::store_blocks : Opcode::store;
    RegisterOp& op = add(write ? store : load, inputs);
    op.block = operand.address / kBlockBytes + repeat_ * operand.repeat_stride;
    op.block_stride = operand.block_stride;
  }

  const VectorOp& call_;
  std::vector<RegisterOp> ops_;
  std::size_t first_ = 0;
  std::uint32_t repeat_ = 0;
};

}  // namespace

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
    key = mix(key + op.site, mix(shape, std::bit_cast<std::uint64_t>(op.inputs)));
  }
  return remembered(key, [&] { return schedule_function(ops, parameters_, banks_); });
}

VectorCost VfCosts::of(const VectorOp& op) {
  std::uint64_t key = mix(code_of(op.opcode, op.source_type, op.result_type) | op.count_form << 24,
                          std::uint64_t{op.repeats} << 32 | op.conflicts);
  for (const VectorOperand& operand : {op.result, op.sources[0], op.sources[1]}) {
    const std::uint64_t phase = (operand.address / kBlockBytes) & banks_.phase_mask();
    key = mix(key, phase << 40 | std::uint64_t{operand.blocks} << 32 |
                       std::uint64_t{operand.block_stride} << 16 | operand.repeat_stride);
  }
  return remembered(key, [&] {
    VectorCost cost = schedule_function(LoopWriter(op).write(std::min(op.repeats, kLongestLoop)),
                                        parameters_, banks_);
    const double scale = std::max(1.0, static_cast<double>(op.repeats) / kLongestLoop);
    cost.hold_cycles = cost.cycles *= scale;
    cost.conflict_cycles *= scale;
    return cost;
  });
}

}  // namespace ascsim::models
