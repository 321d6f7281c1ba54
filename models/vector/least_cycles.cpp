#include "models/vector/vf_op_class.h"
#include "models/vector/width.h"
#include "models/vector_work.h"

namespace ascsim {

void add_least_cycles(UnitCycles& sum, const VectorOp& op, const Chip& chip) {
  constexpr double kElementsPerInterval = 64;
  if (op.repeats == 0) return;
  const models::Parameters& parameters = chip.parameters();
  const models::OpTiming& timing = parameters.op(op.opcode, op.source_type, op.result_type);
  // The record does not say how full the last repeat of a count is.
  const int blocks = std::max({op.result.blocks, op.sources[0].blocks, op.sources[1].blocks});
  double repeats = (op.repeats - (op.count_form && op.repeats > 1 ? 1 : 0)) *
                   std::min(1.0, static_cast<double>(blocks) / kBlocksPerVector) *
                   models::kRealVectorBytes / parameters.vector_width_bytes;
  if (has_trait(op.opcode, op_traits::kTimedByElement) && op.elements > 0) {
    repeats = op.elements / kElementsPerInterval;
  }
  if (parameters.arch == Arch::dav_2201 || has_trait(op.opcode, op_traits::kStreamsUb)) {
    sum[static_cast<int>(VfUnit::add)] += repeats * timing.interval_cycles;  // nothing overlaps it
  } else if (models::class_of(op.opcode).computes() && op.opcode != Opcode::move) {
    sum[static_cast<int>(unit_of(op.opcode))] += repeats * timing.interval_cycles / timing.ports;
  }
}

}  // namespace ascsim
