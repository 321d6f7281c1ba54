// A fresh SystemC kernel for as long as the object lives.
#pragma once

#include <systemc>

namespace ascsim::models {

// The standard has no way to simulate twice in a process. This is the only code that reaches into
// the reference implementation for one. Modules made in the scope must die before it does.
class SimulationScope {
 public:
  SimulationScope() : outer_(sc_core::sc_curr_simcontext) {
    sc_core::sc_curr_simcontext = context_ = new sc_core::sc_simcontext;
  }
  SimulationScope(const SimulationScope&) = delete;
  SimulationScope& operator=(const SimulationScope&) = delete;
  ~SimulationScope() {
    delete context_;
    sc_core::sc_curr_simcontext = outer_;
  }

 private:
  sc_core::sc_simcontext* outer_;
  sc_core::sc_simcontext* context_;
};

}  // namespace ascsim::models
