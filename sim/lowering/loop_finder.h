// Finds the loops of a vector function in the list of instructions that it executed.
#pragma once

#include <span>
#include <vector>

#include "sim/isa/instruction.h"

namespace ascsim::lowering {

// Where an executed instruction stands in the function's machine code.
struct CodePosition {
  int index = 0;           // counts the distinct instructions, in order of first execution
  bool ends_loop = false;  // a loop ended just before it
};

// Returns a position for each op. An op that stands no later in the code than the op before it
// starts another iteration. A loop is known only after its first backward branch, so it is marked
// where it ends.
std::vector<CodePosition> find_loops(std::span<const RegisterOp> ops);

}  // namespace ascsim::lowering
