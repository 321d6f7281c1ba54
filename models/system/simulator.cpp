#include "models/simulator.h"

#include <stdexcept>

#include "models/system/chip_module.h"
#include "models/system/simulation_scope.h"

// SystemC's shared library refers to this, although only its own main() would call it.
extern "C" __attribute__((weak)) int sc_main(int /*argc*/, char* /*argv*/[]) { return 1; }

namespace ascsim {

struct Simulator::State {
  Chip chip;
  MemoryFactory make_gm;
  models::ChipState lasting{chip.parameters()};
};

Simulator::Simulator(Chip chip, MemoryFactory make_gm)
    : state_(new State{std::move(chip), std::move(make_gm)}) {}

Simulator::~Simulator() = default;

void Simulator::start_process() { state_->lasting.process_starts = true; }

Timing Simulator::run(Workload& workload, std::span<Listener* const> listeners) {
  if (workload.block_count() < 1) throw std::invalid_argument("a launch needs at least one block");
  const models::SimulationScope scope;
  const bool was_cold = state_->lasting.cold;
  models::ChipModule chip("chip", state_->chip.parameters(), state_->lasting, state_->make_gm,
                          workload, listeners);
  Timing timing = chip.run();
  // A run that stops before it reads anything has not warmed the chip.
  if (!timing.finished && timing.traffic.read_bytes == 0) state_->lasting.cold = was_cold;
  return timing;
}

}  // namespace ascsim
