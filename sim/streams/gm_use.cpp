#include "sim/streams/gm_use.h"

#include <algorithm>
#include <utility>

namespace ascsim {
namespace {

// Both lists are sorted, and neither overlaps itself.
std::optional<Range> first_overlap(const std::vector<Range>& few, const std::vector<Range>& many) {
  if (few.size() > many.size()) return first_overlap(many, few);
  for (const Range range : few) {
    const auto other = std::ranges::upper_bound(many, range.begin, {}, &Range::end);
    if (other != many.end() && other->overlaps(range)) return *other & range;
  }
  return std::nullopt;
}

}  // namespace

void GmUse::add(const Access& access) {
  if (detail_ == Detail::exact) {
    return access.footprint.for_each_range([&](Range range) { add(access.mode, range); });
  }
  const auto hull = std::ranges::find_if(hulls_, [&](const Hull& known) {
    return known.buffer == access.gm_buffer && known.mode == access.mode;
  });
  if (hull != hulls_.end()) {
    hull->bytes = hull->bytes | access.footprint.hull();
  } else {
    hulls_.push_back({access.gm_buffer, access.mode, access.footprint.hull()});
  }
}

void GmUse::add(AccessMode mode, Range range) {
  if (range.empty()) return;
  Ranges& ranges = ranges_[static_cast<int>(mode)];
  if (!ranges.all.empty() && ranges.all.back().end == range.begin) {
    ranges.all.back().end = range.end;
    return;
  }
  ranges.all.push_back(range);
  constexpr std::size_t kFewRanges = 1024;
  if (ranges.all.size() > 2 * ranges.merged + kFewRanges) ranges.merge();
}

void GmUse::Ranges::merge() {
  std::ranges::sort(all, {}, &Range::begin);
  merged = 0;
  for (const Range range : all) {
    if (merged > 0 && range.begin <= all[merged - 1].end) {
      all[merged - 1] = all[merged - 1] | range;
    } else {
      all[merged++] = range;
    }
  }
  all.resize(merged);
}

void GmUse::finish() {
  for (const Hull& hull : std::exchange(hulls_, {})) add(hull.mode, hull.bytes);
  for (Ranges& ranges : ranges_) {
    ranges.merge();
    ranges.all.shrink_to_fit();
  }
}

std::optional<GmUse::Conflict> GmUse::conflict_with(const GmUse& other) const {
  using enum AccessMode;
  for (const AccessMode mine : {write, atomic, read}) {
    for (const AccessMode theirs : {write, atomic, read}) {
      if (mine == theirs && mine != write) continue;
      const std::optional<Range> bytes = first_overlap(ranges_[static_cast<int>(mine)].all,
                                                       other.ranges_[static_cast<int>(theirs)].all);
      if (bytes) return Conflict{*bytes, mine != read, theirs != read};
    }
  }
  return std::nullopt;
}

}  // namespace ascsim
