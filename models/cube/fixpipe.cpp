#include "models/cube/fixpipe.h"

#include <algorithm>

#include "models/cube/local_cost.h"

namespace ascsim::models {
namespace {

double element_bytes(const FixpipeOp& op) { return bit_width_of(op.result_type) / 8.0; }

}  // namespace

FixpipeUnit::FixpipeUnit(const sc_core::sc_module_name& name, CoreContext& core, Pipe pipe)
    : TransferEngine(name, core, pipe,
                     {.writes = true,
                      .issue_cycles = {},
                      .bytes_per_cycle = core.parameters.fixpipe_gm_bytes_per_cycle,
                      .requests = core.parameters.fixpipe_requests.whole(),
                      .link_gb_s = kLinkWithoutLimit}),
      l0c("l0c", core, pipe) {}

void FixpipeUnit::on_launch() {
  TransferEngine::on_launch();
  l0c.begin_launch();
}

void FixpipeUnit::on_issue(QueueEntry& entry, const lowering::VectorCode& /*code*/) {
  if (const auto* scales = std::get_if<LocalTransfer>(&entry.instruction.work)) {
    entry.cost = local_cost(*scales, buffers.bytes_per_cycle(scales->to), parameters_);
  }
}

std::optional<double> FixpipeUnit::execute(const QueueEntry& entry, Execution& execution) {
  const Instruction::Work& work = entry.instruction.work;
  if (const auto* wait = std::get_if<Await>(&work)) return l0c.await(*wait, execution, done().time);
  const auto* op = std::get_if<FixpipeOp>(&work);
  if (op == nullptr) return TransferEngine::execute(entry, execution);

  const std::optional<double> free =
      op->to == Space::gm ? write_to_gm(*op, execution) : write_locally(*op, execution);
  if (!free) return std::nullopt;
  const double latency = parameters_.fixpipe_latency_cycles;
  const double delay = l0c.follow(execution, latency);
  if (op->unit_flag != UnitFlag::off) {
    const Moment first{std::min(execution.start.moment.time + latency, execution.end), head_id()};
    l0c->post(pipe(), head_count(), {first, execution.end});
  }
  // It reads one block of L0C at a time, so the next call waits until this one has read its last.
  return std::max(*free + delay, execution.end - latency);
}

// A write is complete for the core as soon as L2 accepts it, so the trip to L2 is not waited for.
std::optional<double> FixpipeUnit::write_to_gm(const FixpipeOp& op, Execution& execution) {
  const double rate = std::min(parameters_.fixpipe_gm_bytes_per_cycle.value,
                               parameters_.fixpipe_elements_per_cycle * element_bytes(op));
  const double trip = parameters_.cycles_of_ns(parameters_.l2_write_latency_ns);
  return transfer(op.gm, rate, execution, parameters_.fixpipe_latency_cycles - trip);
}

double FixpipeUnit::write_locally(const FixpipeOp& op, Execution& execution) const {
  const double elements = static_cast<double>(op.m) * op.n;
  const double rate = parameters_.fixpipe_local_bytes_per_cycle * (op.to_both_vector_cores ? 2 : 1);
  const double free =
      execution.start.moment.time + std::max(elements / parameters_.fixpipe_elements_per_cycle,
                                             elements * element_bytes(op) / rate);
  execution.end = free + parameters_.fixpipe_latency_cycles;
  execution.assumed_share = parameters_.fixpipe_local_bytes_per_cycle.assumed ? 1 : 0;
  return free;
}

}  // namespace ascsim::models
