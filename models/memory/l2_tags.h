// What L2 holds. It outlives a run, so it is kept apart from the SystemC module.
#pragma once

#include <algorithm>
#include <bit>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "models/memory/memory_sizes.h"
#include "sim/isa/prefetch.h"

namespace ascsim::models {

// A segment has one tag and is evicted as a whole, but only its lines in use take up capacity. Its
// index is its address / kSegmentBytes, and a hash of that chooses its set. Some sets therefore
// overflow before L2 is full. A set evicts its least recently used segment, persistent ones last.
class L2Tags {
 public:
  using Sectors = std::uint64_t;  // a bit for each sector of a segment

  static constexpr std::uint32_t kNoSegment = ~std::uint32_t{0};

  struct Segment {
    Sectors valid = 0;
    Sectors dirty = 0;
    std::uint64_t filled_at = 0;  // when its latest data arrives from GM, if that was in this run
    std::uint32_t index = 0;
    std::uint32_t run : 30 = 0;  // that last used it
    bool persistent : 1 = false;
    bool held : 1 = false;
    std::uint32_t newer = kNoSegment;  // the index of its neighbour in its set's order of use
    std::uint32_t older = kNoSegment;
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
    std::uint32_t newest_ = kNoSegment;
    std::uint32_t oldest_ = kNoSegment;
    std::int64_t lines_ = 0;
  };

  // A set holds about `ways` whole segments.
  L2Tags(std::int64_t bytes, int ways)
      : sets_(std::max<std::int64_t>(1, bytes / kSegmentBytes / ways)),
        lines_per_set_(bytes / kLineBytes / std::ssize(sets_)) {}

  void begin_run() { ++run_; }

  Set& set_of(std::int64_t index) { return sets_[set_number(index)]; }
  // Asks the host's cache for tags that will soon be needed.
  void prefetch(std::int64_t index) {
    if (const Segment* place = place_for(index)) ascsim::prefetch(place, 0, sizeof *place);
  }

  // Null if L2 does not hold it. The pointer lasts until the segment is evicted.
  Segment* find(std::int64_t index) {
    Segment* const segment = place_for(index);
    if (segment == nullptr || !segment->held) return nullptr;
    if (segment->run != run_) segment->filled_at = 0;
    return segment;
  }

  // Finds or adds the segment, and makes it the most recently used.
  Segment& use(Set& set, std::int64_t index, bool persistent) {
    Segment* segment = find(index);
    if (segment != nullptr) {
      unlink(set, *segment);
    } else {
      Page& page = pages_[page_of(index)];
      ++page.held;
      segment = &page.segments[index % kPageSegments];
      *segment = {.index = static_cast<std::uint32_t>(index), .held = true};
    }
    segment->run = run_;
    segment->persistent = persistent;
    segment->newer = kNoSegment;
    segment->older = std::exchange(set.newest_, segment->index);
    (segment->older != kNoSegment ? at(segment->older).newer : set.oldest_) = segment->index;
    return *segment;
  }

  // Removes and returns one segment, if the set holds too much.
  std::optional<Segment> evict(Set& set) {
    if (set.lines_ <= lines_per_set_) return std::nullopt;
    std::uint32_t normal = set.oldest_;
    while (normal != kNoSegment && at(normal).persistent) normal = at(normal).newer;
    const Segment victim = std::exchange(at(normal != kNoSegment ? normal : set.oldest_), {});
    unlink(set, victim);
    set.lines_ -= std::popcount(lines_of(victim.valid));
    const auto page = pages_.find(page_of(victim.index));
    if (--page->second.held == 0) pages_.erase(page);
    return victim;
  }

  // Calls write_back(index, sectors) for each segment that has dirty sectors, and marks it clean.
  template <class WriteBack>
  void clean(WriteBack&& write_back) {
    for (const Set& set : sets_) {
      for (std::uint32_t index = set.newest_; index != kNoSegment; index = at(index).older) {
        if (at(index).dirty != 0) write_back(index, std::exchange(at(index).dirty, 0));
      }
    }
  }

  // All the sectors of the lines that `sectors` touch.
  static Sectors whole_lines(Sectors sectors) { return lines_of(sectors) * 0xF; }

 private:
  static_assert(kLineBytes == 4 * kSectorBytes && kSegmentBytes == 64 * kSectorBytes);

  // Tags are stored by address and not by set, so a lookup reads one place in the host's memory.
  static constexpr int kPageSegments = 64;
  struct Page {
    std::vector<Segment> segments = std::vector<Segment>(kPageSegments);
    int held = 0;
  };

  static std::uint32_t page_of(std::uint32_t index) { return index / kPageSegments; }
  Segment* place_for(std::uint32_t index) {
    const auto page = pages_.find(page_of(index));
    return page == pages_.end() ? nullptr : &page->second.segments[index % kPageSegments];
  }
  Segment& at(std::uint32_t index) {
    return pages_.at(page_of(index)).segments[index % kPageSegments];
  }
  void unlink(Set& set, const Segment& segment) {
    (segment.newer != kNoSegment ? at(segment.newer).older : set.newest_) = segment.older;
    (segment.older != kNoSegment ? at(segment.older).newer : set.oldest_) = segment.newer;
  }

  static Sectors lines_of(Sectors sectors) {
    return (sectors | sectors >> 1 | sectors >> 2 | sectors >> 3) & 0x1111'1111'1111'1111;
  }

  // The hash is SplitMix64's, so that no stride of addresses favours a set.
  std::size_t set_number(std::uint64_t index) const {
    index = (index ^ index >> 30) * 0xbf58476d1ce4e5b9;
    index = (index ^ index >> 27) * 0x94d049bb133111eb;
    return (index >> 32) * sets_.size() >> 32;
  }

  boost::unordered_flat_map<std::uint32_t, Page> pages_;
  std::vector<Set> sets_;
  std::int64_t lines_per_set_;
  std::uint32_t run_ = 0;
};

}  // namespace ascsim::models
