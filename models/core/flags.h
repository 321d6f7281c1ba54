// The flags between the pipes of a core, and those between blocks.
#pragma once

#include <array>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "models/core/moment.h"
#include "sim/isa/arch.h"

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

class PipeFlags {
 public:
  PendingSets& operator[](Flag flag) { return flags_[flag.from][flag.to][flag.id % kFlagIds]; }

  void clear() {
    for (auto& from : flags_) {
      for (auto& to : from) {
        for (PendingSets& sets : to) sets.clear();
      }
    }
  }

 private:
  PerPipe<PerPipe<std::array<PendingSets, kFlagIds>>> flags_{};
};

// The nth sets of a group's blocks form a round, which fires `latency` after the last of them.
class CrossCoreFlags {
 public:
  // wake(block) is called when a block may have something new to take.
  CrossCoreFlags(int blocks, double latency, std::function<void(int)> wake)
      : blocks_(blocks), latency_(latency), wake_(std::move(wake)) {}

  void set(int block, SetCrossCore flag, Moment fired);
  std::optional<Moment> take(int block, int id) { return counters_[{block, id}].take(); }

 private:
  struct Round {
    int arrived = 0;
    Moment last;
  };
  struct Meeting {
    std::deque<Round> open;
    std::size_t closed = 0;
  };
  using Key = std::tuple<int, CoreGroup, int>;  // a block, the kind of group and the flag's id

  int blocks_;
  double latency_;
  std::function<void(int)> wake_;
  std::map<Key, std::size_t> sets_made_;
  std::map<Key, Meeting> meetings_;  // by the group's first block
  std::map<std::pair<int, int>, PendingSets> counters_;
};

}  // namespace ascsim::models
