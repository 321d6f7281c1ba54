// The flags between the pipes of one core: which set answers which wait, and their misuse.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "sim/check/clock.h"
#include "sim/check/findings.h"
#include "sim/isa/arch.h"
#include "sim/isa/instruction.h"

namespace ascsim::check {

// "MTE2_V event 0".
std::string name_of(Flag flag);

class PipeFlags {
 public:
  // With null `findings`, misuse goes unreported.
  explicit PipeFlags(Findings* findings) : findings_(findings) {}

  void begin_block(int block);
  void end_block();

  // In program order.
  void issue_set(Flag flag, const Instruction& instruction);
  void issue_wait(Flag flag) { ++counts_[index_of(flag)].waits; }

  // As the pipes come to them. `take` gives the setter's clock, or false if the flag is down.
  void fire(Flag flag, const Clock& clock);
  bool take(Flag flag, Clock& clock);

  // Why a wait for it does not end: "never set", or "set 2 times and waited for 3 times".
  std::string why_down(Flag flag) const;

 private:
  struct Count {
    std::int64_t sets = 0;
    std::int64_t waits = 0;
    std::int64_t fired = 0;
    Site last_set{};
  };
  struct Fired {
    Flag flag;
    std::int64_t times;
    Clock clock;
  };

  static int index_of(Flag flag) {
    return (ascsim::index_of(flag.from) * kPipeCount + ascsim::index_of(flag.to)) * kFlagIds +
           flag.id % kFlagIds;
  }

  std::string tally(Flag flag) const;

  Findings* findings_;
  int block_ = 0;
  std::array<Count, kPipeCount * kPipeCount * kFlagIds> counts_{};
  std::vector<Fired> fired_;  // oldest first
};

}  // namespace ascsim::check
