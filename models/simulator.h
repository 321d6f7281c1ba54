// Times workloads on the SystemC model of a chip. This header includes no SystemC.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "models/chip.h"
#include "models/events.h"
#include "models/timing.h"
#include "models/workload.h"

namespace ascsim {

namespace models {
class MemoryTarget;
}
class Waves;

inline CoreKind cube_core_of(const Chip& chip) {
  return cube_core({chip.l1_bytes(), chip.l0a_bytes(), chip.l0b_bytes(), chip.l0c_bytes(),
                    chip.bias_table_bytes(), chip.scale_buffer_bytes()});
}

// Makes a model of GM (see models/memory.h). It is called in each run, when SystemC is ready.
using MemoryFactory = std::function<std::unique_ptr<models::MemoryTarget>()>;

// L2 starts empty and keeps its contents from one run to the next.
// SystemC's state is process-wide: only one run may be under way in a process.
class Simulator {
 public:
  // One of several launches that share the chip.
  struct Overlapping {
    Workload* workload = nullptr;      // its cores are of the chip's own kinds
    std::vector<std::size_t> after{};  // the earlier launches that must end before it starts
    double start_us = 0;               // when it gets its first core
    double end_us = 0;
  };

  explicit Simulator(Chip chip, MemoryFactory make_gm = {});
  // The copy has the same contents in L2, and records no waves.
  Simulator(const Simulator& other);
  Simulator& operator=(const Simulator&) = delete;
  ~Simulator();

  // Times the first run as the first launch of a process. After that run it has no effect.
  void start_process();

  Timing run(Workload& workload, std::span<Listener* const> listeners = {});
  // Runs the launches in one simulation, and fills in their times.
  void run_together(std::span<Overlapping> launches);

  // Later runs change these waves, with times that count from the start of each. Null ends that.
  void record(Waves* waves);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ascsim
