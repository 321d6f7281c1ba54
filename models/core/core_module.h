// One core: the units that its CoreKind lists, and the SC_METHOD that drives them all.
#pragma once

#include <memory>
#include <systemc>
#include <vector>

#include "models/core/bus_interface_unit.h"
#include "models/core/core_interfaces.h"
#include "models/core/flag_unit.h"
#include "models/core/pipe_unit.h"
#include "models/core/scalar_unit.h"
#include "models/cube/buffers.h"
#include "models/system/chip_state.h"

namespace ascsim::models {

// The units have no processes of their own. They depend only on each other, so one activation can
// time hundreds of instructions ahead of the clock. A process for each unit would need several
// activations for each instruction.
class CoreModule : public sc_core::sc_module, public CoreInterface {
 public:
  sc_core::sc_port<DispatchInterface> dispatcher{"dispatcher"};

  CoreModule(const sc_core::sc_module_name& name, const Parameters& parameters,
             const CoreKind& kind, int position, ChipState& state);

  tlm::tlm_initiator_socket<>& l2_socket() { return bus_.l2.socket; }

  const CoreKind& core_kind() const { return context_.kind; }
  void record(Waves& waves, const Waves::CoreSignals* signals) {
    context_.probe =
        std::make_unique<CoreProbe>(waves, signals, context_.kind, context_.parameters.clock_mhz);
  }

  void join(ChipLaunch& launch, int index) override;
  void begin_block(int block, Moment start) override;
  CoreTiming leave() override;
  void wake() override;
  bool can_go_on() const override { return running_ && will_wake_; }

 private:
  using SC_CURRENT_USER_MODULE = CoreModule;  // for SC_METHOD before SystemC 3

  void activate();
  void run_units();
  bool end_block();

  CoreContext context_;
  int position_;  // on the chip
  sc_core::sc_event wake_;
  FlagUnit flags_;
  BusInterfaceUnit bus_;
  std::unique_ptr<CubeBuffers> buffers_;          // null on a vector core
  std::vector<std::unique_ptr<PipeUnit>> pipes_;  // in the order in which data passes through them
  ScalarUnit scalar_;
  bool running_ = false;  // it has a block
  bool active_ = false;   // its method is running
  bool will_wake_ = false;
  double begin_ = 0;  // of its block
};

}  // namespace ascsim::models
