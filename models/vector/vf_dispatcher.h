// The in-order front end of the vector-function engine: its width, and the cost of loops.
#pragma once

#include <algorithm>

#include "models/config/parameters.h"
#include "models/vector/vf_resources.h"
#include "sim/isa/instruction.h"

namespace ascsim::models {

class VfDispatcher {
 public:
  explicit VfDispatcher(const Parameters& parameters)
      : width_(parameters.vf_dispatch_width.whole()), loop_cycles_(parameters.vf_loop_cycles) {}

  // Returns the cycle in which the next op is dispatched. The window and the register file have
  // room for it from the cycle `earliest`.
  Cycle dispatch(const RegisterOp& op, Cycle earliest) {
    move_to(std::max(earliest, cycle_ + (in_cycle_ == width_ ? 1 : 0)));
    ++in_cycle_;
    const Cycle dispatched = cycle_;
    if (op.ends_loop) charge_loop();
    return dispatched;
  }

 private:
  void move_to(Cycle cycle) {
    if (cycle > cycle_) in_cycle_ = 0;
    cycle_ = cycle;
  }

  // Starting a loop stalls dispatch. Only the end of a loop is recorded, so the stall is added
  // there. A fraction of a cycle is carried over to the next loop.
  void charge_loop() {
    owed_ += loop_cycles_;
    const auto whole = static_cast<Cycle>(owed_);
    owed_ -= whole;
    move_to(cycle_ + whole);
  }

  int width_;
  double loop_cycles_;
  double owed_ = 0;
  Cycle cycle_ = 0;
  int in_cycle_ = 0;
};

}  // namespace ascsim::models
