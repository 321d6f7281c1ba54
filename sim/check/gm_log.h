// A log of the accesses to GM. Its size depends on the number of different ranges, and not on how
// often each range is accessed.
#pragma once

#include <array>
#include <unordered_map>

#include "sim/check/clock.h"
#include "sim/check/origins.h"
#include "sim/check/range_log.h"
#include "sim/isa/block_layout.h"

namespace ascsim::check {

// One access to part of a page.
struct GmAccess {
  Time time : 62 - kBlockBits - kPipeBits;
  Time block : kBlockBits;
  Time pipe_index : kPipeBits;
  Time dirty : 1;  // a write that is still in its core's data cache
  Time small : 1;  // could be a signal to another block, or a poll for one
  std::uint16_t core;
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
      ModeLog& log = logs_[static_cast<int>(mode)];
      if (log.is_long() && !log.is_touched(range)) return;
      log.search(range, visit);
    }

   private:
    // The accesses of one mode. A RangeLog is fast if its entries advance steadily through the
    // page, but scattered entries make its search linear. So once a search finds something in a
    // long log, each access that lies within one cache line is moved to a separate log for that
    // line.
    class ModeLog {
     public:
      void append(const GmAccess& logged, bool reads);
      bool is_long() const { return ranges_.size() >= kLongLog || !line_numbers_.empty(); }
      bool is_touched(Range range);

      template <class Visit>
      void search(Range range, Visit& visit) {
        if (ranges_.size() >= kLongLog && line_numbers_.empty()) file_by_line();
        if (!line_numbers_.empty()) {
          for (std::int64_t line = line_of(range.begin); line <= line_of(range.end - 1); ++line) {
            if (line_numbers_[line] != 0) lines_[line_numbers_[line] - 1].scan(range, visit);
          }
        }
        if (ranges_.empty()) return;
        if (ranges_.has_doubled(kShortLog)) drop_superseded(ranges_);
        ranges_.search(
            range, [](const GmAccess&) { return false; },
            [&](GmAccess& logged) {
              visit(logged);
              return true;
            });
      }

     private:
      static constexpr std::size_t kShortLog = 32;
      static constexpr std::size_t kLongLog = 128;
      static constexpr std::size_t kCrowdedLog = 2048;

      static std::int64_t line_of(std::int64_t offset) { return offset / kScalarCacheLineBytes; }
      RangeLog<GmAccess>& log_for(const GmAccess& logged);
      void file_by_line();
      void drop_superseded(RangeLog<GmAccess>& log) const;

      bool reads_ = false;
      RangeLog<GmAccess> ranges_;
      std::vector<std::uint16_t> line_numbers_;  // by line: 1 + its index in lines_, or 0
      std::vector<RangeLog<GmAccess>> lines_;
      std::vector<std::uint64_t> touched_;  // a bit for each byte, made once the log is long
    };

    std::array<ModeLog, 3> logs_;  // by mode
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
