// A simulated NPU: its memory, its L2 and the kernels launched on it. The C++ entry point.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "models/chip.h"
#include "models/simulator.h"
#include "sim/exec/launch_options.h"
#include "sim/machine/global_memory.h"
#include "sim/report/report.h"

namespace ascsim {

// Launches from all threads and devices of a process run one at a time.
class Device {
 public:
  explicit Device(Chip chip, MemoryFactory make_gm = {})
      : chip_(std::move(chip)),
        make_gm_(std::move(make_gm)),
        simulator_(std::in_place, chip_, make_gm_) {}

  const Chip& chip() const { return chip_; }
  GlobalMemory& memory() { return memory_; }

  // Runs the kernel to its end, or to a fault that stops it. A kernel's faults are findings in the
  // report; only bad arguments throw (std::invalid_argument).
  Report launch(const Kernel& kernel, std::int64_t blocks, const LaunchOptions& options = {});

 private:
  Chip chip_;
  MemoryFactory make_gm_;
  std::optional<Simulator> simulator_;  // never empty
  GlobalMemory memory_;
};

}  // namespace ascsim
