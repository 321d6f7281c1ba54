#include "models/cube/movers.h"

#include <algorithm>

#include "models/cube/local_cost.h"

namespace ascsim::models {

OperandLoader::OperandLoader(const sc_core::sc_module_name& name, CoreContext& core, Pipe pipe)
    : TransferEngine(name, core, pipe,
                     {.issue_cycles = core.parameters.cube_mte2_issue_cycles,
                      .bytes_per_cycle = core.parameters.cube_mte2_bytes_per_cycle,
                      .requests = core.parameters.cube_mte2_requests.whole(),
                      .link_gb_s = kLinkWithoutLimit}) {}

void OperandLoader::on_issue(QueueEntry& entry, const lowering::VectorCode& /*code*/) {
  if (const auto* fill = std::get_if<LocalTransfer>(&entry.instruction.work)) {
    entry.cost = local_cost(*fill, buffers.bytes_per_cycle(fill->to), parameters_);
  }
}

std::optional<double> OperandLoader::execute(const QueueEntry& entry, Execution& execution) {
  const auto* copy = std::get_if<Transfer>(&entry.instruction.work);
  if (copy == nullptr) return TransferEngine::execute(entry, execution);
  const double rate =
      std::min<double>(parameters_.cube_mte2_bytes_per_cycle, buffers.bytes_per_cycle(copy->local));
  if (!copy->to_fractals) return transfer(*copy, rate, execution);
  const bool aligned = copy->gm_address % kBlockBytes == 0 &&
                       (copy->bursts == 1 || copy->gm_stride % kBlockBytes == 0);
  const double converting = aligned ? parameters_.cube_mte2_nd2nz_bytes_per_cycle
                                    : parameters_.cube_mte2_unaligned_bytes_per_cycle;
  return transfer(*copy, std::min(rate, converting), execution, parameters_.cube_mte2_nd2nz_cycles);
}

void OperandMover::on_issue(QueueEntry& entry, const lowering::VectorCode& /*code*/) {
  const auto* copy = std::get_if<LocalTransfer>(&entry.instruction.work);
  if (copy == nullptr) return;
  const Number rate = copy->to == Space::ub ? parameters_.mte1_ub_bytes_per_cycle
                                            : buffers.bytes_per_cycle(copy->to);
  entry.cost = local_cost(*copy, rate, parameters_);
}

void StoreEngineWithL1::on_issue(QueueEntry& entry, const lowering::VectorCode& /*code*/) {
  if (const auto* copy = std::get_if<LocalTransfer>(&entry.instruction.work)) {
    entry.cost = local_cost(*copy, parameters_.mte1_ub_bytes_per_cycle, parameters_);
  }
}

}  // namespace ascsim::models
