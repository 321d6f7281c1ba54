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

class RecordedWorkload;
class SignalGuard;

// Runs a launch's workload, which uses so many cores, on some model of the chip.
using ChipTimer = std::function<Timing(Workload&, int cores, std::span<Listener* const>)>;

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

  // ---- For ascsim's own queues, and free to change.

  // Also fills `recording`, unless that is null.
  Report launch(const Kernel& kernel, std::int64_t blocks, const LaunchOptions& options,
                RecordedWorkload* recording);
  // Launches on another model of the chip. The kernel may run only while `signals` lives.
  Report launch_on(const ChipTimer& timer, const Kernel& kernel, std::int64_t blocks,
                   const LaunchOptions& options, const SignalGuard& signals);
  std::unique_ptr<Simulator> copy_of_chip() const {
    return std::make_unique<Simulator>(simulator_.value());
  }
  // Leaves `chip` as it is.
  static void run_together(const Simulator& chip, std::span<Simulator::Overlapping> launches);

 private:
  Chip chip_;
  MemoryFactory make_gm_;
  std::optional<Simulator> simulator_;  // never empty
  GlobalMemory memory_;
};

}  // namespace ascsim
