// Who has touched which bytes of GM. Its size follows the ranges touched, not how often they are.
#pragma once

#include <array>
#include <unordered_map>

#include "sim/check/clock.h"
#include "sim/check/origins.h"
#include "sim/check/range_log.h"

namespace ascsim::check {

// One access to part of a page.
struct GmAccess {
  Time time : 46 - kPipeBits;
  Time core : 16;
  Time pipe_index : kPipeBits;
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
    void append(AccessMode mode, Range range, GmAccess logged);

    // Calls visit(GmAccess&) for each access of that mode that overlaps the range, newest first.
    template <class Visit>
    void search(AccessMode mode, Range range, Visit&& visit) {
      RangeLog<GmAccess>& log = logs_[static_cast<int>(mode)];
      if (log.empty() || (log.size() >= kMappedLog && !is_touched(mode, range))) return;
      if (log.has_doubled(kShortLog)) drop_superseded(mode);
      log.search(
          range, [](const GmAccess&) { return false; },
          [&](GmAccess& logged) {
            visit(logged);
            return true;
          });
    }

   private:
    static constexpr std::size_t kShortLog = 32;
    static constexpr std::size_t kMappedLog = 128;
    static constexpr std::size_t kLongLog = 4096;

    bool is_touched(AccessMode mode, Range range);
    void drop_superseded(AccessMode mode);

    std::array<RangeLog<GmAccess>, 3> logs_;  // by mode
    // A bit for each byte, made once a long log is searched: scattered pieces defeat its index.
    std::array<std::vector<std::uint64_t>, 3> touched_;
  };

  // Calls visit(Page&, the page's address, the range as offsets) for each page of the range.
  template <class Visit>
  void for_each_page(Range range, Visit&& visit) {
    for (std::int64_t base = range.begin & -kPageBytes; base < range.end; base += kPageBytes) {
      visit(page(base / kPageBytes), base,
            Range{range.begin - base, range.end - base} & Range{0, kPageBytes});
    }
  }

 private:
  Page& page(std::int64_t number) {
    auto& recent = recent_[number & (recent_.size() - 1)];
    return recent.second != nullptr && recent.first == number ? *recent.second : look_up(number);
  }
  Page& look_up(std::int64_t number);

  std::unordered_map<std::int64_t, Page> pages_;
  std::vector<std::pair<std::int64_t, Page*>> recent_{64};  // direct-mapped, in front of pages_
};

}  // namespace ascsim::check
