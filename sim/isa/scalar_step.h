// The scalar unit's operations for a kernel's plain C++. The compiler driver lists them for each
// segment of code, which is a stretch with no branch into it and no API call in it.
#pragma once

#include <array>
#include <cstdint>

namespace ascsim {

// python/ascsim/_toolchain/ir/operations.py has the same list.
enum class ScalarOperation : std::uint32_t {
  integer,  // also a store to the stack
  multiply,
  divide,
  floating,
  float_divide,
  convert,
  load,    // from the stack
  branch,  // a conditional one, which ends its segment
  spill,   // not an operation: inputs[0] is how many values a loop wants in registers
};

struct ScalarStep {
  const char* file;
  std::uint32_t line;
  ScalarOperation operation;
  std::array<std::uint16_t, 4> inputs;  // how many steps back each was produced; 0 for none
};

}  // namespace ascsim
