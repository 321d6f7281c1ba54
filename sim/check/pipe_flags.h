// Matches each wait for a flag with its set, among the pipes of one core, and reports misuse.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "sim/check/clock.h"
#include "sim/check/findings.h"
#include "sim/isa/arch.h"
#include "sim/isa/core_kind.h"
#include "sim/isa/instruction.h"

namespace ascsim::check {

// For example, "MTE2_V event 0".
std::string name_of(Flag flag);

class PipeFlags {
 public:
  // With null `findings`, misuse goes unreported.
  PipeFlags(const CoreKind& kind, Findings* findings)
      : positions_(kind.positions()),
        pipes_(kind.pipes.size()),
        findings_(findings),
        places_(pipes_ * pipes_ * kFlagIds) {}

  void begin_block(int block);
  void end_block();

  // These are called in program order.
  void issue_set(Flag flag, const Instruction& instruction);
  void issue_wait(Flag flag) { ++use(flag).waits; }

  // These are called when a pipe reaches the set or the wait. `take` clears a flag that is up
  // (set), and returns the clock of the pipe that set it.
  void fire(Flag flag, const Clock& clock);
  bool is_up(Flag flag) const { return counts_[place_of(flag)].up > 0; }
  Clock take(Flag flag);

  // Why a wait for it does not end: "never set", or "set 2 times and waited for 3 times".
  std::string why_down(Flag flag) const;

 private:
  struct Count {
    std::int64_t sets = 0;
    std::int64_t waits = 0;
    std::int64_t fired = 0;
    std::int64_t up = 0;  // fired, and not yet taken
    Site last_set{};
  };
  struct Fired {
    Flag flag;
    std::int64_t times;
    Clock clock;
  };

  std::size_t index_of(Flag flag) const {
    return (positions_[flag.from] * pipes_ + positions_[flag.to]) * kFlagIds + flag.id % kFlagIds;
  }
  std::size_t place_of(Flag flag) const { return places_[index_of(flag)]; }
  Count& use(Flag flag) {
    std::uint16_t& place = places_[index_of(flag)];
    if (place == 0) {
      place = static_cast<std::uint16_t>(counts_.size());
      counts_.emplace_back();
    }
    return counts_[place];
  }

  std::string tally(Flag flag) const;

  PerPipe<int> positions_;
  std::size_t pipes_;
  Findings* findings_;
  int block_ = 0;
  // A block uses few of the flags, so only the flags that it uses have a count of their own. All
  // other flags share the first count.
  std::vector<std::uint16_t> places_;
  std::vector<Count> counts_;
  std::vector<Fired> fired_;  // oldest first
};

}  // namespace ascsim::check
