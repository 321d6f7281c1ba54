// The effect of the key vector.width_bytes on time. A kernel still computes with repeats and
// registers of 256 bytes, so these functions say what its work would take at the other width.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>

#include "models/config/parameters.h"
#include "models/core/moment.h"

namespace ascsim::models {

inline constexpr double kRealVectorBytes = 256;

// The mean number of passes through the vector unit for each repeat of an instruction. Two
// instructions never share a pass.
inline double passes_per_repeat(std::uint32_t repeats, const Parameters& parameters) {
  if (parameters.vector_width_bytes == kRealVectorBytes || repeats == 0) return 1;
  return std::ceil(repeats * kRealVectorBytes / parameters.vector_width_bytes) / repeats;
}

// At another width, a function's loops would have fewer or more iterations. The cost of starting
// the function does not change, and neither does the time of one iteration. That time is estimated
// as the sum of the latencies of the function's distinct opcodes.
inline VectorCost at_vector_width(VectorCost cost, std::span<const RegisterOp> ops,
                                  const Parameters& parameters) {
  if (parameters.vector_width_bytes == kRealVectorBytes) return cost;
  std::array<bool, kOpcodeCount> seen{};
  double fixed = parameters.vf_launch_cycles;
  for (const RegisterOp& op : ops) {
    if (std::exchange(seen[static_cast<int>(op.opcode)], true)) continue;
    fixed += parameters.op(op.opcode, op.source_type, op.result_type).latency_cycles;
  }
  const double trips = kRealVectorBytes / parameters.vector_width_bytes;
  cost.hold_cycles = cost.cycles += std::max(0.0, cost.cycles - fixed) * (trips - 1);
  cost.conflict_cycles = std::min(cost.conflict_cycles * trips, cost.cycles);
  return cost;
}

}  // namespace ascsim::models
