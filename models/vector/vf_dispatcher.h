// The in-order front end of the vector-function engine: its width, and the cost of loops.
#pragma once

#include <vector>

#include "models/config/parameters.h"
#include "models/vector/vf_resources.h"
#include "sim/lowering/loop_finder.h"

namespace ascsim::models {

class VfDispatcher {
 public:
  explicit VfDispatcher(const Parameters& parameters)
      : width_(parameters.vf_dispatch_width.whole()), loop_cycles_(parameters.vf_loop_cycles) {}

  // The cycle in which the next op is dispatched, if it has room from `earliest` on.
  Cycle dispatch(lowering::CodePosition position, Cycle earliest) {
    if (position.index == std::ssize(last_dispatch_)) last_dispatch_.push_back(-1);
    if (position.ends_loop) charge_loop();
    // A loop dispatches at most one iteration in each cycle.
    const bool full = in_cycle_ == width_ || last_dispatch_[position.index] == cycle_;
    move_to(std::max(earliest, cycle_ + (full ? 1 : 0)));
    ++in_cycle_;
    return last_dispatch_[position.index] = cycle_;
  }

 private:
  void move_to(Cycle cycle) {
    if (cycle > cycle_) in_cycle_ = 0;
    cycle_ = cycle;
  }

  // Setting a loop up stalls dispatch. A fraction of a cycle is carried over to the next loop.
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
  std::vector<Cycle> last_dispatch_;  // by position in the code
};

}  // namespace ascsim::models
