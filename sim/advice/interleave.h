// Rewrites the loops of a vector function so that several iterations proceed side by side.
#pragma once

#include <span>
#include <vector>

#include "sim/isa/instruction.h"

namespace ascsim::advice {

struct Interleaving {
  std::size_t ways = 2;
  bool outer = false;  // whether a loop that holds other loops may be chosen
};

struct InterleavedOps {
  std::vector<RegisterOp> ops;
  bool splits_accumulator = false;
};

// Each op of an iteration is followed by the same op of the next `ways` - 1 iterations. A running
// sum, maximum or minimum gets a register for each of them. Any other loop whose iterations depend
// on one another stays as it is.
InterleavedOps interleaved(std::span<const RegisterOp> ops, Interleaving how);

}  // namespace ascsim::advice
