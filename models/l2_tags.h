// What L2 holds. It outlives a run, so it is kept apart from the SystemC module.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <boost/intrusive/list.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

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
    bool persistent = false;
  };

  explicit L2Tags(std::int64_t bytes) : free_lines_(bytes / kLineBytes) {}

  void begin_run() { ++run_; }

  Segment* find(std::int64_t index) {
    const auto found = regions_.find(index / kRegionSegments);
    if (found == regions_.end()) return nullptr;
    Tag& tag = found->second->tags[index % kRegionSegments];
    return tag.held ? &refreshed(tag) : nullptr;
  }

  // Finds or adds the segment, and makes it the most recently used.
  Segment& use(std::int64_t index, bool persistent) {
    std::unique_ptr<Region>& region = regions_[index / kRegionSegments];
    if (!region) region = std::make_unique<Region>();
    Tag& tag = region->tags[index % kRegionSegments];
    if (!tag.held) {
      static_cast<Segment&>(tag) = {.index = index};
      tag.held = true;
      ++region->held;
    } else if (ordered_) {
      order_of(tag).erase(Order::s_iterator_to(tag));
    }
    tag.last_use = ++uses_;
    tag.persistent = persistent;
    if (ordered_) order_of(tag).push_back(tag);
    return refreshed(tag);
  }

  void make_valid(Segment& segment, Sectors sectors) {
    free_lines_ -= std::popcount(lines_of(sectors) & ~lines_of(segment.valid));
    segment.valid |= sectors;
  }

  bool over_capacity() const { return free_lines_ < 0; }

  Segment evict() {
    if (!std::exchange(ordered_, true)) put_in_order();
    auto& order = orders_[orders_[0].empty() ? 1 : 0];
    const Segment victim = order.front();
    order.front().held = false;
    order.pop_front();
    const auto region = regions_.find(victim.index / kRegionSegments);
    if (--region->second->held == 0) regions_.erase(region);
    free_lines_ += std::popcount(lines_of(victim.valid));
    return victim;
  }

 private:
  static_assert(kLineBytes == 4 * kSectorBytes && kSegmentBytes == 64 * kSectorBytes);

  // Neighbours' tags lie side by side, so that finding one misses the host's cache only once.
  static constexpr std::int64_t kRegionSegments = 32;
  using Link =
      boost::intrusive::list_base_hook<boost::intrusive::link_mode<boost::intrusive::normal_link>>;
  struct Tag : Segment, Link {
    std::uint64_t last_use = 0;
    bool held = false;
  };
  struct Region {
    std::array<Tag, kRegionSegments> tags;
    int held = 0;
  };
  using Order = boost::intrusive::list<Tag, boost::intrusive::constant_time_size<false>>;

  static Sectors lines_of(Sectors sectors) {
    return (sectors | sectors >> 1 | sectors >> 2 | sectors >> 3) & 0x1111'1111'1111'1111;
  }

  Order& order_of(const Tag& tag) { return orders_[tag.persistent ? 1 : 0]; }

  void put_in_order() {
    std::vector<std::pair<std::uint64_t, Tag*>> by_use;
    for (const auto& [number, region] : regions_) {
      for (Tag& tag : region->tags) {
        if (tag.held) by_use.emplace_back(tag.last_use, &tag);
      }
    }
    std::ranges::sort(by_use);
    for (const auto& [use, tag] : by_use) order_of(*tag).push_back(*tag);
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
  boost::unordered_flat_map<std::int64_t, std::unique_ptr<Region>> regions_;
  std::array<Order, 2> orders_;  // normal and persistent, oldest first
};

}  // namespace ascsim::models
