// The in-order front end of the vector-function engine: its width, and the cost of loops.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>

#include "models/config/parameters.h"
#include "models/vector/vf_resources.h"
#include "sim/isa/instruction.h"

namespace ascsim::models {

// Loops show in the ops' sites: an op whose site came no later in the source than its
// predecessor's starts another iteration.
class VfDispatcher {
 public:
  explicit VfDispatcher(const Parameters& parameters)
      : width_(parameters.vf_dispatch_width.whole()), loop_cycles_(parameters.vf_loop_cycles) {}

  // The cycle in which the next op is dispatched, if it has room from `earliest` on.
  Cycle dispatch(const RegisterOp& op, Cycle earliest) {
    const std::uint64_t site = std::uint64_t{op.site} << 8 | static_cast<int>(op.opcode);
    const int position = positions_.try_emplace(site, std::ssize(sites_)).first->second;
    if (position == std::ssize(sites_)) sites_.emplace_back();
    follow_branch(position);
    // A loop dispatches at most one iteration a cycle.
    const bool full = in_cycle_ == width_ || sites_[position].dispatched == cycle_;
    move_to(std::max(earliest, cycle_ + (full ? 1 : 0)));
    ++in_cycle_;
    sites_[position].dispatched = cycle_;
    return cycle_;
  }

 private:
  static constexpr int kNone = -1;

  struct Site {
    Cycle dispatched = kNone;
    int loops_to = kNone;  // the head of the innermost loop that ends here
  };

  void move_to(Cycle cycle) {
    if (cycle > cycle_) in_cycle_ = 0;
    cycle_ = cycle;
  }

  // Setting a loop up stalls dispatch. A loop is known only by its end, so it is charged there.
  void follow_branch(int position) {
    if (previous_ != kNone) {
      int& head = sites_[previous_].loops_to;
      if (position <= previous_) head = std::max(head, position);
      if (head != kNone && position != head) {
        owed_ += loop_cycles_;
        const auto whole = static_cast<Cycle>(owed_);
        owed_ -= whole;
        move_to(cycle_ + whole);
      }
    }
    previous_ = position;
  }

  int width_;
  double loop_cycles_;
  double owed_ = 0;
  Cycle cycle_ = 0;
  int in_cycle_ = 0;
  int previous_ = kNone;
  boost::unordered_flat_map<std::uint64_t, int> positions_;  // in order of first appearance
  std::vector<Site> sites_;
};

}  // namespace ascsim::models
