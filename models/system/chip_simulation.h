// A chip and its GM, in a SystemC kernel of their own.
#pragma once

#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "models/simulator.h"
#include "models/system/chip_module.h"
#include "models/system/simulation_scope.h"

namespace ascsim::models {

// Building the modules and binding their ports costs more than timing a small launch does. So the
// latest simulations are kept, and a later run on the same cores rewinds one and uses it again.
class ChipSimulation {
 public:
  // An empty `make_gm` stands for the built-in model of GM.
  ChipSimulation(Chip chip, std::span<const CoreSpec> cores, const MemoryFactory& make_gm);

  // A simulation with the built-in GM, which behaves exactly as a new one does.
  static std::unique_ptr<ChipSimulation> take(const Chip& chip, std::span<const CoreSpec> cores);
  // Offers it to a later take(). It must come from take(), and have no launch left.
  static void give_back(std::unique_ptr<ChipSimulation> simulation);

  ChipModule& chip() { return module_; }
  const MemoryTarget& gm() const { return *gm_; }
  // Simulates until something calls sc_pause(). The chip works on `state` for that time.
  void run(ChipState& state);

 private:
  std::vector<CoreSpec> with_own_kinds(std::span<const CoreSpec> cores);
  bool has(const Chip& chip, std::span<const CoreSpec> cores) const;

  SimulationScope scope_;
  Chip chip_;
  std::deque<CoreKind> kinds_;
  std::vector<CoreSpec> cores_;
  ChipState state_;
  std::unique_ptr<MemoryTarget> gm_;
  ChipModule module_;
};

}  // namespace ascsim::models
