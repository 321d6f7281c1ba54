#include "sim/report/timeline.h"

#include <algorithm>

namespace ascsim {
namespace {

constexpr std::size_t kSpansOfFirstCore = 2048;
constexpr std::size_t kSpansOfOtherCores = 256;

}  // namespace

Track::Track(TrackOwner owner)
    : Track(owner, owner.core == 0 ? kSpansOfFirstCore : kSpansOfOtherCores) {}

std::vector<BusySpan> Track::spans() const {
  std::vector<BusySpan> all = spans_;
  if (last_.busy > 0) all.push_back(last_);
  return all;
}

void Track::begin(const BusySpan& span) {
  if (last_.busy > 0) spans_.push_back(last_);
  last_ = span;
  if (spans_.size() == capacity_) coarsen();
}

// The lines are given up before the times. Any two neighbours that then stay apart span more than
// the resolution, so about half are left.
void Track::coarsen() {
  if (parts_lines_) {
    parts_lines_ = false;
    merge_neighbours();
    if (spans_.size() < capacity_) return;
  }
  const double extent = spans_.back().end - spans_.front().start;
  resolution_ = std::max(resolution_, 4 * extent / static_cast<double>(capacity_));
  merge_neighbours();
}

void Track::merge_neighbours() {
  auto last = spans_.begin();
  for (auto next = last + 1; next != spans_.end(); ++next) {
    if (!absorb(*last, *next)) *++last = *next;
  }
  spans_.erase(last + 1, spans_.end());
}

void Track::append(const Track& later, double offset) {
  for (const BusySpan& span : later.spans()) {
    add({span.start + offset, span.end + offset, span.busy, span.site});
  }
  resolution_ = std::max(resolution_, later.resolution_);
}

void append_tracks(std::vector<Track>& tracks, std::span<const Track> later, double offset) {
  std::size_t at = 0;  // Launches mostly list their tracks in the same order.
  for (const Track& track : later) {
    if (at >= tracks.size() || tracks[at].owner() != track.owner()) {
      at = std::ranges::find(tracks, track.owner(), &Track::owner) - tracks.begin();
    }
    if (at == tracks.size()) tracks.emplace_back(track.owner());
    tracks[at++].append(track, offset);
  }
}

}  // namespace ascsim
