// Times workloads on the SystemC model of a chip. This header includes no SystemC.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "models/chip.h"
#include "models/events.h"
#include "models/timing.h"
#include "models/workload.h"

namespace ascsim {

namespace models {
class MemoryTarget;
}

// Makes a model of GM (see models/memory.h). It is called in each run, when SystemC is ready.
using MemoryFactory = std::function<std::unique_ptr<models::MemoryTarget>()>;

// L2 starts empty and keeps its contents from one run to the next.
// SystemC's state is process-wide: only one run may be under way in a process.
class Simulator {
 public:
  explicit Simulator(Chip chip, MemoryFactory make_gm = {});
  ~Simulator();

  // Times the first run as the first launch of a process. After that run it has no effect.
  void start_process();

  Timing run(Workload& workload, std::span<Listener* const> listeners = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ascsim
