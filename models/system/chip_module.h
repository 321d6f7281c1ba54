// The chip for one run: the cores that it uses, L2 and GM.
#pragma once

#include <memory>
#include <systemc>
#include <vector>

#include "models/core/core_module.h"
#include "models/memory/l2_cache.h"
#include "models/simulator.h"

namespace ascsim::models {

class ChipModule : public sc_core::sc_module {
 public:
  ChipModule(const sc_core::sc_module_name& name, const Parameters& parameters, ChipState& state,
             const MemoryFactory& make_gm, Workload& workload,
             std::span<Listener* const> listeners);

  // Simulates until nothing is left to happen. Rethrows what a workload or listener threw.
  Timing run();

 private:
  void begin_group(int slot, Moment start);
  void end_block(int core, Moment end);
  void wake(int block);

  RunContext run_;
  std::unique_ptr<MemoryTarget> gm_;
  L2Cache l2_;
  std::vector<std::unique_ptr<CoreModule>> cores_;
};

}  // namespace ascsim::models
