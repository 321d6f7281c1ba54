// When one pipe of one core was busy, in bounded memory.
#pragma once

#include <cstddef>
#include <vector>

namespace ascsim {

// In core cycles. `busy` is less than end - start only in a track that has been coarsened.
struct BusySpan {
  double start = 0;
  double end = 0;
  double busy = 0;
};

// Exact until it fills up. From then on it covers the same time with fewer, longer spans.
class Track {
 public:
  explicit Track(std::size_t capacity) : capacity_(capacity) {}

  // Spans come in order of time, and each has some busy time.
  void add(const BusySpan& span) {
    if (last_.busy == 0 || !absorb(last_, span)) begin(span);
  }

  std::vector<BusySpan> spans() const;
  // Gaps within this many cycles may have been merged away; 0 while the track is exact.
  double resolution() const { return resolution_; }

  // Adds a later launch's track, whose times count from `offset`.
  void append(const Track& later, double offset);

 private:
  static constexpr double kRoundingCycles = 1e-4;

  bool absorb(BusySpan& last, const BusySpan& next) const {
    const double length = next.end - last.start;
    if (length > resolution_ && length > last.busy + next.busy + kRoundingCycles) return false;
    last.end = next.end;
    last.busy += next.busy;
    return true;
  }
  void begin(const BusySpan& span);
  void coarsen();

  std::size_t capacity_;
  double resolution_ = 0;
  BusySpan last_;  // apart from the rest, since most events touch nothing else
  std::vector<BusySpan> spans_;
};

}  // namespace ascsim
