// On the 3510, the device compiler turns a memory-based call into a vector function: a loop that
// loads, computes and stores. Neighbouring lane-wise calls with one count share a loop. A value
// that an earlier call of the loop stored then comes from its register, but every store stays.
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
// The call as the next member of the loop.
FusedCall joined(CallLoop loop, const VectorOp& op, Site site);
// The register instructions of the loop's first iterations.
std::vector<RegisterOp> expand(CallLoop loop, std::uint32_t iterations);

}  // namespace ascsim::lowering
