// Finds the names and the contents of operands, for the listeners that follow the data flow.
#pragma once

#include <string>

#include "sim/exec/execution_listener.h"
#include "sim/machine/global_memory.h"

namespace ascsim::watch {

struct NamedOperand : CallOperand {
  std::string buffer{};
  std::int64_t buffer_start = 0;
};

NamedOperand named(const CallOperand& operand, const CoreState& core, const GlobalMemory& memory);

class Contents {
 public:
  explicit Contents(const GlobalMemory& memory) : memory_(memory) {}

  // No other core runs during a Reg:: call, so one set of registers serves all cores.
  void set_register(Range bytes, const void* contents);
  // The bytes lie in one memory. `core` may be null for GM.
  std::string read(const CoreState* core, Range range) const;

 private:
  const GlobalMemory& memory_;
  std::string registers_;
};

}  // namespace ascsim::watch
