// On the 3510, the device compiler turns a memory-based call into a vector function: a loop that
// loads, computes and stores. Consecutive lane-wise calls with the same count share one loop. If a
// call reads the result of an earlier call in that loop, it takes the value from a register. The
// earlier call still stores its result.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "sim/isa/instruction.h"

namespace ascsim::lowering {

struct FusedCall {
  static constexpr int kFromUb = -1;

  VectorOp op;
  Site site{};
  std::array<VectorOperand, 3> operands{};  // the sources, then the result
  std::array<int, 3> producers{};           // the call that last wrote each operand, or kFromUb
};

// The calls that share one loop, in program order.
using CallLoop = std::span<const FusedCall>;

bool can_join(CallLoop loop, const VectorOp& op, Site site);
// Describes `op` as the next call of the loop.
FusedCall joined(CallLoop loop, const VectorOp& op, Site site);
// The register instructions of the loop's first iterations.
std::vector<RegisterOp> expand(CallLoop loop, std::uint32_t iterations);

}  // namespace ascsim::lowering
