#include "sim/advice/uses.h"

#include <map>

#include "sim/advice/streams.h"
#include "sim/isa/address_map.h"

namespace ascsim::advice {
namespace {

constexpr Range kAllMemory{0, INT64_MAX};

Range whole(Space space) { return bytes_from(first_address_of(space), kLocalWindowBytes); }

Range operand_hull(const VectorOperand& operand, std::int64_t repeats) {
  if (operand.blocks == 0 || repeats == 0) return {};
  const std::int64_t blocks =
      (repeats - 1) * operand.repeat_stride + (operand.blocks - 1) * operand.block_stride + 1;
  return bytes_from(operand.address, blocks * kBlockBytes);
}

// Whether the strides in the record give all of the opcode's addresses.
bool follows_strides(Opcode opcode) {
  return has_trait(opcode, op_traits::kLanewise) || has_trait(opcode, op_traits::kFills) ||
         has_trait(opcode, op_traits::kReducesVector);
}

MemoryUses uses_of_vector_op(const VectorOp& op) {
  if (!follows_strides(op.opcode)) return {{whole(Space::ub), true}};
  // A packed result moves by less than a block, so a repeat may need one block more than it shows.
  Range result = operand_hull(op.result, op.repeats);
  if (op.result.repeat_stride == 0) result.end += std::int64_t{op.repeats - 1} * kBlockBytes;
  return {{result, true},
          {operand_hull(op.sources[0], op.repeats)},
          {operand_hull(op.sources[1], op.repeats)}};
}

MemoryUses uses_of_function(const VectorFunction& function) {
  std::map<std::uint32_t, MemoryUse> by_site;
  for (const RegisterOp& op : function.ops) {
    if (!reads_ub(op) && !writes_ub(op)) continue;
    const bool indexed =
        has_trait(op.opcode, op_traits::kTimedByElement) || op.opcode == Opcode::gather_block;
    const bool pair = op.opcode == Opcode::load_pair || op.opcode == Opcode::store_pair;
    const std::int64_t blocks = (pair ? 2 : 1) * kBlocksPerVector * std::max(+op.block_stride, 1);
    MemoryUse& use = by_site[op.site];
    use.write = writes_ub(op);
    use.bytes = use.bytes | (indexed ? whole(Space::ub)
                                     : bytes_from(op.block * kBlockBytes, blocks * kBlockBytes));
  }
  MemoryUses uses;
  for (const auto& [site, use] : by_site) uses.push_back(use);
  return uses;
}

MemoryUses uses_of_copy(const Transfer& copy, bool loads) {
  const Range local =
      copy.local_bytes > 0
          ? bytes_from(first_address_of(copy.local) + copy.local_address, copy.local_bytes)
          : whole(copy.local);
  return {{local, loads}, {gm_hull(copy), !loads}};
}

}  // namespace

Range gm_hull(const Transfer& copy) {
  return Footprint{copy.gm_address, copy.burst_bytes, {copy.bursts, copy.gm_stride}}.hull();
}

MemoryUses uses_of(const Instruction& record, const CoreKind& kind) {
  const Instruction::Work& work = record.work;
  if (is_any<ScalarCall, ScalarCycles, ScalarWork, SetFlag, WaitFlag, Barrier, Await,
             WaitCrossCore>(record)) {
    return {};
  }
  if (const auto* copy = std::get_if<Transfer>(&work)) {
    return uses_of_copy(*copy, role_of(kind, record.pipe) == PipeRole::gm_load);
  }
  if (const auto* op = std::get_if<VectorOp>(&work)) return uses_of_vector_op(*op);
  if (const auto* function = std::get_if<VectorFunction>(&work)) return uses_of_function(*function);
  if (const auto* access = std::get_if<ScalarAccess>(&work)) {
    return {{bytes_from(access->address, sizeof(std::int64_t)), access->write}};
  }
  if (const auto* move = std::get_if<LocalTransfer>(&work)) {
    return {{whole(move->from)}, {whole(move->to), true}};
  }
  if (is_any<MatrixOp>(record)) {
    return {
        {whole(Space::l0a)}, {whole(Space::l0b)}, {whole(Space::bias)}, {whole(Space::l0c), true}};
  }
  if (const auto* fixpipe = std::get_if<FixpipeOp>(&work)) {
    const Range result = fixpipe->to == Space::gm ? gm_hull(fixpipe->gm) : whole(fixpipe->to);
    return {{whole(Space::l0c)}, {whole(Space::scale)}, {result, true}};
  }
  return {{kAllMemory, true}};
}

}  // namespace ascsim::advice
