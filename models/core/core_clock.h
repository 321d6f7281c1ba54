// Ties a core's own reckoning of time, in cycles, to SystemC's clock.
#pragma once

#include <algorithm>
#include <cstdint>

#include "models/memory/ticks.h"

namespace ascsim::models {

// A quantum keeper. Work inside a core depends on nothing else, so its units compute their times
// ahead of SystemC's clock. They wait for the clock only before they touch something that cores
// share. Cycles count from the start of the simulation.
class CoreClock {
 public:
  static constexpr Ticks kNever = UINT64_MAX;

  explicit CoreClock(double mhz)
      : ticks_per_cycle_(ticks_per_us() / mhz), cycles_per_tick_(mhz / ticks_per_us()) {}

  // How far ahead of the clock a unit may access memory.
  void set_quantum(Ticks quantum) { quantum_ = quantum; }
  void set_now(Ticks now) {
    now_ = now;
    wake_ = kNever;
  }

  // Each of these is true if the clock is far enough; if not, the core will wake at `cycles`.
  bool reached(double cycles) { return within(cycles, 0); }
  bool may_access_memory(double cycles) { return within(cycles, quantum_); }

  Ticks now() const { return now_; }
  Ticks delay_to(double cycles) const { return std::max(ticks_in(cycles), now_) - now_; }
  Ticks delay_to_wake() const { return wake_ == kNever ? kNever : wake_ - now_; }

  double cycles_in(Ticks ticks) const {
    return static_cast<double>(static_cast<std::int64_t>(ticks)) * cycles_per_tick_;
  }
  Ticks ticks_in(double cycles) const {
    return static_cast<std::int64_t>(std::min(cycles * ticks_per_cycle_, kEndOfTime));
  }

 private:
  static constexpr double kEndOfTime = 4e18;

  bool within(double cycles, Ticks lookahead) {
    const Ticks ticks = ticks_in(cycles);
    if (ticks <= now_ + lookahead) return true;
    wake_ = std::min(wake_, ticks);
    return false;
  }

  double ticks_per_cycle_;
  double cycles_per_tick_;
  Ticks quantum_ = 0;
  Ticks now_ = 0;
  Ticks wake_ = kNever;
};

}  // namespace ascsim::models
