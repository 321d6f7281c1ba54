// What L2 holds. It outlives a run, so it is kept apart from the SystemC module.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "models/memory/memory_sizes.h"

namespace ascsim::models {

// A segment has one tag and is evicted as a whole, but only its lines in use take up capacity. Its
// index is its address / kSegmentBytes, and a hash of that chooses its set. Some sets therefore
// overflow before L2 is full. A set evicts its least recently used segment, persistent ones last.
class L2Tags {
 public:
  using Sectors = std::uint64_t;  // a bit for each sector of a segment

  struct Segment {
    Sectors valid = 0;
    Sectors dirty = 0;
    std::uint64_t filled_at = 0;  // when its latest data arrives from GM, if that was in this run
    std::uint32_t index = 0;
    std::uint32_t run : 31 = 0;  // that last used it
    bool persistent : 1 = false;
  };

  class Set {
   public:
    // Counts the lines that these sectors newly take.
    void make_valid(Segment& segment, Sectors sectors) {
      lines_ += std::popcount(lines_of(sectors) & ~lines_of(segment.valid));
      segment.valid |= sectors;
    }

   private:
    friend L2Tags;
    std::vector<Segment> segments_;  // the most recently used first
    std::int64_t lines_ = 0;
  };

  // A set holds about `ways` whole segments.
  L2Tags(std::int64_t bytes, int ways)
      : sets_(std::max<std::int64_t>(1, bytes / kSegmentBytes / ways)),
        lines_per_set_(bytes / kLineBytes / std::ssize(sets_)) {}

  void begin_run() { ++run_; }

  Set& set_of(std::int64_t index) { return sets_[place_of(index)]; }
  // Asks the host's cache for tags that will soon be needed.
  void prefetch(std::int64_t index) const {
    __builtin_prefetch(sets_[place_of(index)].segments_.data());
  }

  // Null if the set does not hold it. The pointer lasts until the set changes.
  Segment* find(Set& set, std::int64_t index) const {
    const auto found =
        std::ranges::find(set.segments_, static_cast<std::uint32_t>(index), &Segment::index);
    if (found == set.segments_.end()) return nullptr;
    if (found->run != run_) found->filled_at = 0;
    return &*found;
  }

  // Finds or adds the segment, and makes it the most recently used.
  Segment& use(Set& set, std::int64_t index, bool persistent) const {
    Segment* place = find(set, index);
    if (place == nullptr) {
      place = &set.segments_.emplace_back(Segment{.index = static_cast<std::uint32_t>(index)});
    }
    Segment segment = *place;
    segment.run = run_;
    segment.persistent = persistent;
    std::move_backward(set.segments_.data(), place, place + 1);
    return set.segments_.front() = segment;
  }

  // Removes and returns one segment, if the set holds too much.
  std::optional<Segment> evict(Set& set) const {
    if (set.lines_ <= lines_per_set_) return std::nullopt;
    std::vector<Segment>& held = set.segments_;
    const auto normal = std::ranges::find_if(held.rbegin(), held.rend(),
                                             [](const Segment& one) { return !one.persistent; });
    const auto oldest = std::prev(normal == held.rend() ? held.end() : normal.base());
    const Segment victim = *oldest;
    held.erase(oldest);
    set.lines_ -= std::popcount(lines_of(victim.valid));
    return victim;
  }

  // Calls write_back(index, sectors) for each segment that has dirty sectors, and marks it clean.
  template <class WriteBack>
  void clean(WriteBack&& write_back) {
    for (Set& set : sets_) {
      for (Segment& segment : set.segments_) {
        if (segment.dirty != 0) write_back(segment.index, std::exchange(segment.dirty, 0));
      }
    }
  }

  // All the sectors of the lines that `sectors` touch.
  static Sectors whole_lines(Sectors sectors) { return lines_of(sectors) * 0xF; }

 private:
  static_assert(kLineBytes == 4 * kSectorBytes && kSegmentBytes == 64 * kSectorBytes);

  static Sectors lines_of(Sectors sectors) {
    return (sectors | sectors >> 1 | sectors >> 2 | sectors >> 3) & 0x1111'1111'1111'1111;
  }

  // The hash is SplitMix64's, so that no stride of addresses favours a set.
  std::size_t place_of(std::uint64_t index) const {
    index = (index ^ index >> 30) * 0xbf58476d1ce4e5b9;
    index = (index ^ index >> 27) * 0x94d049bb133111eb;
    return (index >> 32) * sets_.size() >> 32;
  }

  std::vector<Set> sets_;
  std::int64_t lines_per_set_;
  std::uint32_t run_ = 0;
};

}  // namespace ascsim::models
