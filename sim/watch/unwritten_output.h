// Finds the bytes of a launch's outputs that no block wrote.
#pragma once

#include <map>
#include <span>

#include "sim/check/findings.h"
#include "sim/exec/execution_listener.h"
#include "sim/machine/global_memory.h"

namespace ascsim {

// A kernel does not declare its outputs. So a buffer counts as an output if the launch writes any
// part of it, or if it is a writable argument that the launch never accesses. A workspace never
// counts.
class UnwrittenOutputCheck final : public ExecutionListener {
 public:
  void on_access(const CoreState& core, const Access& access) override;

  // For a launch that ran to its end. `arguments` are the host addresses that it was given.
  void report(GlobalMemory& memory, std::span<const void* const> arguments, Findings& findings);

 private:
  struct Use {
    RangeSet written;  // simulated addresses
    Site last_write{};
  };

  std::map<std::int64_t, Use> uses_;  // by the buffer's address
};

}  // namespace ascsim
