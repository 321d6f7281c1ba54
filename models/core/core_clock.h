// Ties a core's own reckoning of time, in cycles, to SystemC's clock.
#pragma once

#include <algorithm>
#include <cstdint>

namespace ascsim::models {

// Work inside a core depends on nothing else, so its units compute their times ahead of SystemC's
// clock. They wait for the clock only before they touch something that cores share.
class CoreClock {
 public:
  static constexpr std::uint64_t kNever = UINT64_MAX;

  explicit CoreClock(double mhz) : ps_per_cycle_(1e6 / mhz), cycles_per_ps_(mhz / 1e6) {}

  void set_now(std::uint64_t ps) {
    now_ = ps;
    wake_ = kNever;
  }

  // Each of these is true if the clock is far enough; if not, the core will wake at `cycles`.
  bool reached(double cycles) { return within(cycles, 0); }
  bool may_access_memory(double cycles) { return within(cycles, kMemoryLookaheadPs); }

  // In picoseconds from now.
  std::uint64_t delay_to(double cycles) const { return std::max(ps_of(cycles), now_) - now_; }
  std::uint64_t delay_to_wake() const { return wake_ == kNever ? kNever : wake_ - now_; }

  double cycles_in(std::uint64_t ps) const {
    return static_cast<double>(static_cast<std::int64_t>(ps)) * cycles_per_ps_;
  }

 private:
  // TLM's quantum. It is shorter than a trip to L2, and saves most activations.
  static constexpr std::uint64_t kMemoryLookaheadPs = 64'000;
  static constexpr double kEndOfTimePs = 4e18;

  std::uint64_t ps_of(double cycles) const {
    return static_cast<std::int64_t>(std::min(cycles * ps_per_cycle_, kEndOfTimePs));
  }

  bool within(double cycles, std::uint64_t lookahead) {
    const std::uint64_t ps = ps_of(cycles);
    if (ps <= now_ + lookahead) return true;
    wake_ = std::min(wake_, ps);
    return false;
  }

  double ps_per_cycle_;
  double cycles_per_ps_;
  std::uint64_t now_ = 0;
  std::uint64_t wake_ = kNever;
};

}  // namespace ascsim::models
