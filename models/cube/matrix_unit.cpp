#include "models/cube/matrix_unit.h"

#include "sim/isa/footprint.h"
#include "sim/isa/fractal.h"

namespace ascsim::models {

Number MatrixUnit::depth_per_cycle(const MatrixOp& op) const {
  const int bits = bit_width_of(op.operand_type);
  if (bits == 32)
    return op.hf32 ? parameters_.mac_k_per_cycle_hf32 : parameters_.mac_k_per_cycle_32bit;
  if (bits == 16) return parameters_.mac_k_per_cycle_16bit;
  const bool has_4bit = parameters_.arch == Arch::dav_2201;
  return bits == 4 && has_4bit ? parameters_.mac_k_per_cycle_4bit
                               : parameters_.mac_k_per_cycle_8bit;
}

std::optional<double> MatrixUnit::execute(const QueueEntry& entry, Execution& execution) {
  const Instruction::Work& work = entry.instruction.work;
  if (const auto* wait = std::get_if<Await>(&work)) return l0c.await(*wait, execution, done().time);
  const auto* op = std::get_if<MatrixOp>(&work);
  if (op == nullptr) return PipeUnit::execute(entry, execution);

  // Padding inside a fractal costs as much as data.
  const Number rate = depth_per_cycle(*op);
  const std::int64_t depth = round_up(op->k, fractal_columns(bit_width_of(op->operand_type)));
  const double per_fractal = static_cast<double>(depth) / rate;
  const auto fractals =
      static_cast<double>(ceil_div(op->m, kFractalRows) * ceil_div(op->n, kFractalRows));
  const Number latency = parameters_.mac_latency_cycles;
  const double start = execution.start.moment.time;
  const double streaming = fractals * per_fractal;
  const double hold = streaming + parameters_.mac_issue_cycles;
  execution.end = start + hold + latency;
  const double assumed = (rate.assumed ? streaming : 0) + (latency.assumed ? latency.value : 0);
  execution.assumed_share = assumed > 0 ? assumed / (hold + latency) : 0;
  core_.timing.matrix_cycles += streaming;

  const double delay = l0c.follow(execution, 0);
  if (op->unit_flag != UnitFlag::off) {
    const Moment first{std::min(start + per_fractal + latency, execution.end), head_id()};
    l0c->post(pipe(), head_count(), {first, execution.end});
  }
  return start + hold + delay;
}

}  // namespace ascsim::models
