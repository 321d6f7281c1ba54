#include "sim/advice/loops.h"

#include <cmath>
#include <map>

#include "sim/isa/footprint.h"

namespace ascsim::advice {
namespace {

std::uint32_t times(double count, double factor) {
  constexpr double kRounding = 1e-6;
  return count == 0
             ? 0
             : static_cast<std::uint32_t>(std::max(1.0, std::ceil(count * factor - kRounding)));
}

void scale_copy(Transfer& copy, double factor) {
  if (!is_contiguous(copy)) {
    copy.bursts = times(copy.bursts, factor);
    return;
  }
  const std::uint32_t bytes = times(static_cast<double>(bytes_of(copy)), factor);
  copy.gm_stride = copy.burst_bytes = round_up(bytes, kBlockBytes);
  copy.bursts = 1;
}

void scale_vector_op(VectorOp& op, double factor) {
  // A single repeat may be only partly filled.
  const int blocks = std::max({op.result.blocks, op.sources[0].blocks, op.sources[1].blocks});
  const double filled =
      op.repeats == 1 && blocks > 0 ? std::min(1.0, 1.0 * blocks / kBlocksPerVector) : 1;
  op.repeats = times(op.repeats * filled, factor);
  op.elements = times(op.elements, factor);
  op.conflicts = times(op.conflicts, factor);
}

// Whole copies of the ops, and then the first part of one more.
std::vector<RegisterOp> scaled_ops(std::span<const RegisterOp> ops, double factor) {
  std::vector<RegisterOp> scaled(times(static_cast<double>(ops.size()), factor));
  for (std::size_t at = 0; at < scaled.size(); ++at) {
    scaled[at] = ops[at % ops.size()];
    if ((at + 1) % ops.size() == 0 && at + 1 < scaled.size()) scaled[at].ends_loop = false;
  }
  return scaled;
}

}  // namespace

bool leaves_flags_alone(std::span<const Instruction> records) {
  std::map<FlagKey, int> balances;
  for (const Instruction& record : records) {
    if (const auto* set = std::get_if<SetFlag>(&record.work)) {
      ++balances[key_of(set->flag)];
    } else if (const auto* wait = std::get_if<WaitFlag>(&record.work)) {
      --balances[key_of(wait->flag)];
    }
  }
  return std::ranges::all_of(balances, [](const auto& entry) { return entry.second == 0; });
}

void scale_size(Instruction& record, double factor, LaunchStreams& owner) {
  if (Transfer* copy = gm_transfer_of(record)) {
    scale_copy(*copy, factor);
  } else if (auto* op = std::get_if<VectorOp>(&record.work)) {
    scale_vector_op(*op, factor);
  } else if (auto* function = std::get_if<VectorFunction>(&record.work)) {
    function->ops = owner.keep(scaled_ops(function->ops, factor));
  } else if (auto* move = std::get_if<LocalTransfer>(&record.work)) {
    move->bytes = times(move->bytes, factor);
  } else if (auto* product = std::get_if<MatrixOp>(&record.work)) {
    product->k = std::min<std::uint32_t>(times(product->k, factor), UINT16_MAX);
  } else if (auto* code = std::get_if<ScalarWork>(&record.work);
             code != nullptr && code->runs > 1) {
    code->runs = std::max<std::int64_t>(1, std::llround(static_cast<double>(code->runs) * factor));
    code->changes = std::min(code->changes, code->runs);
  }
}

}  // namespace ascsim::advice
