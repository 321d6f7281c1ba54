// What L2 holds. It outlives a run, so it is kept apart from the SystemC module.
#pragma once

#include <array>
#include <bit>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <list>
#include <utility>

#include "models/memory_sizes.h"

namespace ascsim::models {

// A segment has one tag and is evicted as a whole, but only its lines in use take up capacity.
// Replacement is least recently used, with persistent segments last.
class L2Tags {
 public:
  using Sectors = std::uint64_t;  // a bit for each sector of a segment

  struct Segment {
    std::int64_t index = 0;  // address / kSegmentBytes
    Sectors valid = 0;
    Sectors dirty = 0;
    std::uint64_t filled_ps = 0;  // when its latest data arrives from GM, if that was in this run
    std::uint64_t run = 0;
    std::uint64_t last_use = 0;
    bool persistent = false;
  };

  explicit L2Tags(std::int64_t bytes) : free_lines_(bytes / kLineBytes) {}

  void begin_run() { ++run_; }

  Segment* find(std::int64_t index) {
    const auto found = places_.find(index);
    return found == places_.end() ? nullptr : &refreshed(*found->second);
  }

  // Finds or adds the segment, and makes it the most recently used.
  Segment& use(std::int64_t index, bool persistent) {
    auto& order = orders_[persistent ? 1 : 0];
    const auto [place, added] = places_.try_emplace(index);
    if (added) {
      if (spare_.empty()) spare_.emplace_back();
      place->second = spare_.begin();
      *place->second = {.index = index};
    }
    Segment& segment = *place->second;
    if (added || ordered_ || segment.persistent != persistent) {
      order.splice(order.end(), added ? spare_ : orders_[segment.persistent ? 1 : 0],
                   place->second);
    }
    segment.last_use = ++uses_;
    segment.persistent = persistent;
    return refreshed(segment);
  }

  void make_valid(Segment& segment, Sectors sectors) {
    free_lines_ -= std::popcount(lines_of(sectors) & ~lines_of(segment.valid));
    segment.valid |= sectors;
  }

  bool over_capacity() const { return free_lines_ < 0; }

  Segment evict() {
    if (!std::exchange(ordered_, true)) {
      for (auto& order : orders_) {
        order.sort([](const Segment& a, const Segment& b) { return a.last_use < b.last_use; });
      }
    }
    auto& order = orders_[orders_[0].empty() ? 1 : 0];
    const Segment victim = order.front();
    spare_.splice(spare_.begin(), order, order.begin());
    places_.erase(victim.index);
    free_lines_ += std::popcount(lines_of(victim.valid));
    return victim;
  }

 private:
  static_assert(kLineBytes == 4 * kSectorBytes && kSegmentBytes == 64 * kSectorBytes);

  static Sectors lines_of(Sectors sectors) {
    return (sectors | sectors >> 1 | sectors >> 2 | sectors >> 3) & 0x1111'1111'1111'1111;
  }

  Segment& refreshed(Segment& segment) const {
    if (segment.run != run_) segment.filled_ps = 0;
    segment.run = run_;
    return segment;
  }

  std::int64_t free_lines_;
  std::uint64_t run_ = 0;
  std::uint64_t uses_ = 0;
  bool ordered_ = false;  // keeping order is dear, and needless until L2 first fills
  std::array<std::list<Segment>, 2> orders_;  // normal and persistent, oldest first
  std::list<Segment> spare_;
  boost::unordered_flat_map<std::int64_t, std::list<Segment>::iterator> places_;
};

}  // namespace ascsim::models
