// When each pipe of each core was busy, in bounded memory.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "sim/isa/pipe.h"
#include "sim/isa/site.h"

namespace ascsim {

// In core cycles. `busy` is less than end - start only in a track that has been coarsened.
struct BusySpan {
  double start = 0;
  double end = 0;
  double busy = 0;
  Site site{};  // its line is 0 if the span holds the work of several lines
};

// One pipe of one core.
struct TrackOwner {
  std::string_view kind = "vector";  // CoreKind::name
  int core = 0;                      // counted among the cores of that kind
  Pipe pipe = Pipe::scalar;

  bool operator==(const TrackOwner&) const = default;
};

// Exact until it fills up. From then on it covers the same time with fewer, longer spans.
class Track {
 public:
  explicit Track(TrackOwner owner);
  Track(TrackOwner owner, std::size_t capacity)
      : owner_(owner), capacity_(capacity), parts_lines_(is_detailed()) {}

  const TrackOwner& owner() const { return owner_; }
  // People zoom in on the first core of each kind. So its tracks are longer, and keep the work of
  // different lines apart while they have room.
  bool is_detailed() const { return owner_.core == 0; }

  // Spans come in order of time, and each has some busy time.
  void add(const BusySpan& span) {
    if (last_.busy == 0 || !absorb(last_, span)) begin(span);
  }

  std::vector<BusySpan> spans() const;
  std::size_t size() const { return spans_.size() + (last_.busy > 0 ? 1 : 0); }
  // Gaps within this many cycles may have been merged away; 0 while the track is exact.
  double resolution() const { return resolution_; }

  // Adds a later launch's track, whose times count from `offset`.
  void append(const Track& later, double offset);

 private:
  static constexpr double kRoundingCycles = 1e-4;

  bool absorb(BusySpan& last, const BusySpan& next) const {
    const double length = next.end - last.start;
    const bool same_line = last.site.line == next.site.line && last.site.file == next.site.file;
    const bool abuts = length <= last.busy + next.busy + kRoundingCycles;
    if (length > resolution_ && !(abuts && (same_line || !parts_lines_))) return false;
    last.end = next.end;
    last.busy += next.busy;
    if (!same_line) last.site.line = 0;
    return true;
  }
  void begin(const BusySpan& span);
  void coarsen();
  void merge_neighbours();

  TrackOwner owner_;
  std::size_t capacity_;
  bool parts_lines_;
  double resolution_ = 0;
  BusySpan last_;  // apart from the rest, since most events touch nothing else
  std::vector<BusySpan> spans_;
};

// Adds each track of a later launch to that of the same owner. Its times count from `offset`.
void append_tracks(std::vector<Track>& tracks, std::span<const Track> later, double offset);

}  // namespace ascsim
