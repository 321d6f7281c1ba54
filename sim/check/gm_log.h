// Who has touched which bytes of GM. Its size follows the ranges touched, not how often they are.
#pragma once

#include <array>
#include <unordered_map>

#include "sim/check/clock.h"
#include "sim/check/origins.h"
#include "sim/check/range_log.h"

namespace ascsim::check {

// One access to part of a page.
struct Touch {
  Time time : 44;
  Time core : 16;
  Time pipe_index : 2;
  Time dirty : 1;  // a write that is still in its core's data cache
  Time small : 1;  // could be a signal to another block, or a poll for one
  std::uint16_t block;
  OriginId origin;
  std::uint16_t first;  // offsets in the page
  std::uint16_t last;

  Pipe pipe() const { return static_cast<Pipe>(pipe_index); }
  Range range() const { return {first, last + 1}; }
};

class GmLog {
 public:
  static constexpr std::int64_t kPageBytes = 1 << 16;

  class Page {
   public:
    // Ranges are offsets in the page.
    void append(AccessMode mode, Range range, Touch touch);

    // Calls visit(Touch&) for each access of that mode that overlaps the range, newest first.
    template <class Visit>
    void search(AccessMode mode, Range range, Visit&& visit) {
      RangeLog<Touch>& log = logs_[static_cast<int>(mode)];
      if (log.empty() || (mode == AccessMode::write && !may_be_written(range))) return;
      if (log.has_doubled(kShortLog)) drop_superseded(mode);
      log.search(
          range, [](const Touch&) { return false; },
          [&](Touch& touch) {
            visit(touch);
            return true;
          });
    }

   private:
    static constexpr std::size_t kShortLog = 32;
    static constexpr std::size_t kLongLog = 4096;

    bool may_be_written(Range range) const;
    void drop_superseded(AccessMode mode);

    std::array<RangeLog<Touch>, 3> logs_;  // by mode
    std::vector<std::uint64_t> written_;   // a bit for each 32 bytes
  };

  // Calls visit(Page&, the page's address, the range as offsets) for each page of the range.
  template <class Visit>
  void for_each_page(Range range, Visit&& visit) {
    for (std::int64_t base = range.begin & -kPageBytes; base < range.end; base += kPageBytes) {
      visit(pages_[base / kPageBytes], base,
            Range{range.begin - base, range.end - base} & Range{0, kPageBytes});
    }
  }

 private:
  std::unordered_map<std::int64_t, Page> pages_;
};

}  // namespace ascsim::check
