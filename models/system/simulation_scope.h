// A fresh SystemC kernel for as long as the object lives.
#pragma once

#include <systemc>
#include <utility>

namespace ascsim::models {

// The standard has no way to simulate twice in a process. This is the only code that reaches into
// the reference implementation for one. Modules made in the scope must die before it does.
class SimulationScope {
 public:
  SimulationScope() : context_(new sc_core::sc_simcontext) { enter(); }
  SimulationScope(const SimulationScope&) = delete;
  SimulationScope& operator=(const SimulationScope&) = delete;
  ~SimulationScope();

  // Between leave() and enter(), other kernels may run. This one and its modules must then be
  // neither used nor destroyed.
  void enter() { outer_ = std::exchange(sc_core::sc_curr_simcontext, context_); }
  void leave() { sc_core::sc_curr_simcontext = outer_; }

  // Runs until no event is left, and then sets the clock back to zero.
  void rewind() {
    while (sc_core::sc_pending_activity(context_)) sc_core::sc_start();
    const_cast<sc_core::sc_time&>(context_->time_stamp()) = sc_core::SC_ZERO_TIME;
  }

 private:
  sc_core::sc_simcontext* context_;
  sc_core::sc_simcontext* outer_ = nullptr;
};

}  // namespace ascsim::models
