// Points in simulated time that remember their cause, and the cost of an instruction.
#pragma once

#include <cstdint>
#include <optional>

#include "models/events.h"

namespace ascsim::models {

// A time in core cycles, and the event that set it.
class Moment {
 public:
  constexpr Moment() = default;
  constexpr explicit Moment(double time) : time(time) {}
  constexpr Moment(double time, EventId id)
      : time(time), event_((id.serial << kCoreBits | id.core) << kPipeBits | index_of(id.pipe)) {}

  constexpr std::optional<EventId> event() const {
    if (event_ == kNoEvent) return std::nullopt;
    return EventId{static_cast<int>(event_ >> kPipeBits & ((1 << kCoreBits) - 1)),
                   static_cast<Pipe>(event_ & ((1 << kPipeBits) - 1)),
                   event_ >> (kPipeBits + kCoreBits)};
  }
  constexpr Moment operator+(double cycles) const {
    Moment result = *this;
    result.time += cycles;
    return result;
  }

  double time = 0;

 private:
  static constexpr int kCoreBits = 14;  // more than core.count allows
  static constexpr std::uint64_t kNoEvent = ~std::uint64_t{0};
  std::uint64_t event_ = kNoEvent;
};

// The first, if they tie.
constexpr Moment later(Moment a, Moment b) { return b.time > a.time ? b : a; }

// When an instruction may start: the latest of the things that it waits for.
struct Start {
  Moment moment;
  Stall stall = Stall::none;

  constexpr void wait_for(Moment other, Stall reason) {
    if (other.time > moment.time) *this = {other, reason};
  }
};

// What a vector instruction takes, whenever it runs.
struct VectorCost {
  double cycles = 0;
  double hold_cycles = 0;  // from its start until the next one may start
  double conflict_cycles = 0;
  double assumed_share = 0;
};

}  // namespace ascsim::models
