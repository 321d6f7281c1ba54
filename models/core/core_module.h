// One core: the units that its CoreKind lists, and the SC_METHOD that drives them all.
#pragma once

#include <memory>
#include <systemc>
#include <vector>

#include "models/core/scalar_unit.h"
#include "models/system/chip_state.h"

namespace ascsim::models {

class CoreModule : public sc_core::sc_module {
 public:
  CoreModule(const sc_core::sc_module_name& name, RunContext& run, int index, ChipState& state,
             MemoryTarget& l2);

  // Takes the launch's next block.
  void begin_block(int block, Moment start);
  bool is_running() const { return running_; }
  // Another core may have unblocked this one.
  void wake() { wake_.notify(sc_core::SC_ZERO_TIME); }

  int block() const { return context_.block; }
  const CoreTiming& timing() const { return context_.timing; }
  double end() const { return end_; }  // of its last block, in cycles

 private:
  using SC_CURRENT_USER_MODULE = CoreModule;  // for SC_METHOD before SystemC 3

  void activate();
  void run_units();
  bool next_block();

  CoreContext context_;
  std::vector<std::unique_ptr<PipeUnit>> pipes_;  // in the order in which data passes through them
  ScalarUnit scalar_;
  sc_core::sc_event wake_;
  bool running_ = false;
  double begin_ = 0;
  double end_ = 0;
};

}  // namespace ascsim::models
