// What L2 holds. It outlives a run, so it is kept apart from the SystemC module.
#pragma once

#include <array>
#include <bit>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <deque>
#include <memory>
#include <utility>

#include "models/memory/memory_sizes.h"

namespace ascsim::models {

// A segment has one tag and is evicted as a whole, but only its lines in use take up capacity.
// Replacement is least recently used, with persistent segments last.
// A segment's index is its address / kSegmentBytes.
class L2Tags {
 public:
  using Sectors = std::uint64_t;  // a bit for each sector of a segment

  struct Segment {
    Sectors valid = 0;
    Sectors dirty = 0;
    std::uint64_t filled_ps = 0;  // when its latest data arrives from GM, if that was in this run
    std::uint64_t last_use = 0;   // 0 while L2 holds none of it
  };
  struct Victim {
    std::int64_t index = 0;
    Sectors dirty = 0;
  };

  explicit L2Tags(std::int64_t bytes) : free_lines_(bytes / kLineBytes) {}

  void begin_run() { uses_before_run_ = uses_; }

  Segment* find(std::int64_t index) {
    Segment* const segment = slot_of(index);
    return segment != nullptr && segment->last_use != 0 ? &refreshed(*segment) : nullptr;
  }
  // Asks the host's cache for a tag that will soon be needed.
  void prefetch(std::int64_t index) const { __builtin_prefetch(slot_of(index)); }

  // Finds or adds the segment, and makes it the most recently used.
  Segment& use(std::int64_t index, bool persistent) {
    if (orders_[0].size() + orders_[1].size() > kUsesPerSegment * held_) drop_stale_uses();
    std::unique_ptr<Region>& region = regions_[index / kRegionSegments];
    if (!region) region = std::make_unique<Region>();
    Segment& segment = refreshed(region->segments[index % kRegionSegments]);
    if (segment.last_use == 0) {
      ++region->held;
      ++held_;
    }
    segment.last_use = ++uses_;
    orders_[persistent ? 1 : 0].push_back({index, uses_});
    return segment;
  }

  void make_valid(Segment& segment, Sectors sectors) {
    free_lines_ -= std::popcount(lines_of(sectors) & ~lines_of(segment.valid));
    segment.valid |= sectors;
  }

  bool over_capacity() const { return free_lines_ < 0; }

  Victim evict() {
    const std::int64_t index = take_oldest();
    const auto region = regions_.find(index / kRegionSegments);
    const Segment victim = std::exchange(region->second->segments[index % kRegionSegments], {});
    --held_;
    if (--region->second->held == 0) regions_.erase(region);
    free_lines_ += std::popcount(lines_of(victim.valid));
    return {index, victim.dirty};
  }

 private:
  static_assert(kLineBytes == 4 * kSectorBytes && kSegmentBytes == 64 * kSectorBytes);

  // Neighbours' tags lie side by side, so that finding one misses the host's cache only once.
  static constexpr std::int64_t kRegionSegments = 64;
  struct Region {
    alignas(sizeof(Segment)) std::array<Segment, kRegionSegments> segments;
    int held = 0;
  };
  // A use is stale once its segment has another. Leaving it in the queue is cheaper than moving a
  // tag in a list, which touches its neighbours.
  struct TagUse {
    std::int64_t index;
    std::uint64_t number;
  };
  static constexpr std::size_t kUsesPerSegment = 4;  // at most, on average

  static Sectors lines_of(Sectors sectors) {
    return (sectors | sectors >> 1 | sectors >> 2 | sectors >> 3) & 0x1111'1111'1111'1111;
  }

  Segment* slot_of(std::int64_t index) const {
    const auto found = regions_.find(index / kRegionSegments);
    return found == regions_.end() ? nullptr : &found->second->segments[index % kRegionSegments];
  }

  bool is_stale(const TagUse& use) const {
    const Segment* const segment = slot_of(use.index);
    return segment == nullptr || segment->last_use != use.number;
  }

  void drop_stale_uses() {
    for (auto& order : orders_) {
      auto kept = order.begin();
      for (const TagUse& use : order) {
        *kept = use;
        kept += is_stale(use) ? 0 : 1;
      }
      order.erase(kept, order.end());
    }
  }

  std::int64_t take_oldest() {
    constexpr std::size_t kAhead = 8;
    while (true) {
      std::deque<TagUse>& order = orders_[orders_[0].empty() ? 1 : 0];
      const TagUse use = order.front();
      order.pop_front();
      if (order.size() > kAhead) prefetch(order[kAhead].index);
      if (!is_stale(use)) return use.index;
    }
  }

  Segment& refreshed(Segment& segment) const {
    if (segment.last_use <= uses_before_run_) segment.filled_ps = 0;
    return segment;
  }

  std::int64_t free_lines_;
  std::size_t held_ = 0;  // segments
  std::uint64_t uses_ = 0;
  std::uint64_t uses_before_run_ = 0;
  boost::unordered_flat_map<std::int64_t, std::unique_ptr<Region>> regions_;
  std::array<std::deque<TagUse>, 2> orders_;  // normal and persistent, oldest first
};

}  // namespace ascsim::models
