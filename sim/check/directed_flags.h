// Finds the misuse of flags that go from one kind of core to the other. The sender of such a flag
// does not wait, so it can run ahead of the receiver until the receiver's counter overflows.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <tuple>

#include "sim/check/core_hazards.h"
#include "sim/check/findings.h"
#include "sim/isa/cross_core_counters.h"

namespace ascsim::check {

inline constexpr std::int64_t kCrossCoreCounterLimit = 15;

class DirectedFlags {
 public:
  explicit DirectedFlags(Findings& findings) : findings_(findings) {}

  // `record` is the set, which comes next on its pipe.
  void set(int block, const FlagRoute& route, const Instruction& record, CoreHazards& hazards);
  // Must be called before the flag's clock is merged into the clock of the waiting pipe.
  void wait(int block, BlockRange senders, WaitCrossCore wait, CoreHazards& hazards);
  void end_launch();

 private:
  // The sets that one sender has made on one counter of one receiver.
  struct Link {
    Instruction last_set{};
    std::deque<Milestone> pending{};  // the sets that no wait has taken
    std::int64_t waits = 0;
    std::array<Milestone, kCrossCoreCounterLimit> last_waits{};  // by number, modulo the size
    bool may_overflow = false;  // in some order that the kernel's flags allow
    bool overflows = false;     // in every such order
  };
  using Key = std::tuple<int, int, int>;  // the sender, the receiver and the counter

  void report(const Key& key, const Link& link);

  Findings& findings_;
  std::map<Key, Link> links_;
};

}  // namespace ascsim::check
