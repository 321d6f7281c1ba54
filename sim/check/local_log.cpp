#include "sim/check/local_log.h"

#include "sim/check/overlap.h"

namespace ascsim::check {
namespace {

constexpr std::size_t kShortLocalLog = 256;
constexpr std::size_t kLongLocalLog = 16384;

}  // namespace

void LocalLog::append(const Footprint& footprint, Range hull, Time time, OriginId origin) {
  if (log_.has_doubled(kShortLocalLog)) drop_superseded();
  for (Gap& gap : gaps_) {
    if (hull.overlaps(gap.bytes)) gap.bytes.begin = hull.end;
  }
  std::int32_t shape = kDense;
  if (!footprint.dense()) {
    shape = static_cast<std::int32_t>(shapes_.size());
    shapes_.push_back(footprint);
  }
  log_.append({time, static_cast<std::int32_t>(hull.begin), static_cast<std::int32_t>(hull.end),
               shape, origin});
}

void LocalLog::clear() {
  log_.clear();
  shapes_.clear();
}

std::optional<LocalLog::Hit> LocalLog::newest(const Footprint& footprint, Range hull, Time after,
                                              Time before) {
  std::optional<Hit> hit;
  for (const Gap& gap : gaps_) {
    if (after >= gap.after && gap.bytes.contains(hull)) return hit;
  }
  const Range gap = log_.search(
      hull, [&](const Entry& entry) { return entry.time <= after; },
      [&](const Entry& entry) {
        if (entry.time >= before) return true;
        const Range bytes = first_overlap(footprint, footprint_of(entry));
        if (!bytes.empty()) hit = Hit{entry.time, entry.origin, bytes};
        return !hit;
      });
  if (!gap.empty()) gaps_ = {Gap{after, gap}, gaps_[0]};
  return hit;
}

Footprint LocalLog::footprint_of(const Entry& entry) const {
  return entry.shape == kDense ? check::footprint_of(entry.range()) : shapes_[entry.shape];
}

// If an access races with an old access, it also races with a newer access to the same bytes. So
// only the newer one is kept. The accesses of the newest instruction replace nothing, because that
// instruction is not checked against itself.
void LocalLog::drop_superseded() {
  const Time open = log_.back().time;
  log_.drop_repeats(
      1, [](const Entry& entry) { return (std::uint64_t{1} * entry.begin << 24) + entry.end; },
      [&](const Entry& a, const Entry& b) {
        if (a.range() != b.range() || (a.time == open) != (b.time == open)) return false;
        return a.shape == b.shape || footprint_of(a) == footprint_of(b);
      });
  if (log_.size() > kLongLocalLog) {
    std::vector<char> covered;
    log_.thin([&](const Entry& entry) {
      if (entry.time == open) return true;
      if (entry.end > std::ssize(covered)) covered.resize(entry.end);
      bool adds_bytes = false;
      footprint_of(entry).for_each_range([&](Range range) {
        char* const end = covered.data() + range.end;
        char* const gap = std::find(covered.data() + range.begin, end, 0);
        adds_bytes |= gap != end;
        std::fill(gap, end, 1);
      });
      return adds_bytes;
    });
  }
  if (shapes_.empty()) return;
  static thread_local std::vector<Footprint> used;
  used.clear();
  log_.thin([&](Entry& entry) {
    if (entry.shape == kDense) return true;
    used.push_back(shapes_[entry.shape]);
    entry.shape = static_cast<std::int32_t>(used.size() - 1);
    return true;
  });
  shapes_ = used;
}

}  // namespace ascsim::check
