// The flags between the pipes of a core, and those between blocks.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "models/core/moment.h"
#include "sim/isa/core_kind.h"
#include "sim/isa/cross_core_counters.h"

namespace ascsim::models {

// Sets that no wait has consumed yet. A unit may compute many ahead of their time.
class PendingSets {
 public:
  void add(Moment fired) { sets_.push_back(fired); }

  std::optional<Moment> take() {
    if (taken_ == sets_.size()) return std::nullopt;
    const Moment fired = sets_[taken_++];
    if (2 * taken_ >= sets_.size()) {
      sets_.erase(sets_.begin(), sets_.begin() + static_cast<std::ptrdiff_t>(taken_));
      taken_ = 0;
    }
    return fired;
  }

  void clear() {
    sets_.clear();
    taken_ = 0;
  }

 private:
  std::vector<Moment> sets_;
  std::size_t taken_ = 0;
};

// When each flag between two pipes of a core was set.
class PipeFlagTimes {
 public:
  explicit PipeFlagTimes(const CoreKind& kind)
      : positions_(kind.positions()),
        pipes_(kind.pipes.size()),
        flags_(pipes_ * pipes_ * kFlagIds) {}

  void set(Flag flag, Moment fired) {
    sets_of(flag).add(fired);
    ++pending_;
  }
  std::optional<Moment> take(Flag flag) {
    std::optional<Moment> fired = sets_of(flag).take();
    if (fired) --pending_;
    return fired;
  }
  void clear() {
    if (std::exchange(pending_, 0) > 0) std::ranges::for_each(flags_, &PendingSets::clear);
  }

 private:
  PendingSets& sets_of(Flag flag) {
    const std::size_t pair = positions_[flag.from] * pipes_ + positions_[flag.to];
    return flags_[pair * kFlagIds + flag.id % kFlagIds];
  }

  PerPipe<int> positions_;
  std::size_t pipes_;
  std::vector<PendingSets> flags_;
  std::int64_t pending_ = 0;
};

// A cross-core flag reaches its receivers `latency` cycles after the last sender has set it.
class CrossCoreNetwork {
 public:
  // wake(block) is called when a block may have something new to take.
  CrossCoreNetwork(const BlockLayout& layout, double latency, std::function<void(int)> wake)
      : counters_(layout, Counters::Choice::first_completed),
        latency_(latency),
        wake_(std::move(wake)) {}

  void set(int block, SetCrossCore flag, Moment fired) {
    const BlockRange raised =
        counters_.set(block, flag, [&](Moment& last) { last = later(fired, last); });
    for (int receiver = raised.first; receiver < raised.end; ++receiver) wake_(receiver);
  }

  std::optional<Moment> take(int block, int id) {
    const std::optional<Moment> last = counters_.take(block, id);
    return last ? std::optional(*last + latency_) : std::nullopt;
  }

 private:
  using Counters = CrossCoreCounters<Moment>;

  Counters counters_;
  double latency_;
  std::function<void(int)> wake_;
};

}  // namespace ascsim::models
