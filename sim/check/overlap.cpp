#include "sim/check/overlap.h"

#include <cstdlib>
#include <vector>

namespace ascsim::check {
namespace {

// A range that holds all of the footprint, once addresses are taken modulo `period`.
Range window_of(Footprint footprint, std::int64_t period) {
  if (footprint.outer.stride % period == 0) footprint.outer = {};
  if (footprint.inner.stride % period == 0) {
    footprint.inner = {};
    footprint.mask = ByteMask::full();
  }
  return footprint.hull();
}

// A quick test that two footprints are disjoint although their hulls overlap, as two columns of one
// matrix are.
bool interleave(const Footprint& one, const Footprint& two, Steps steps) {
  const std::int64_t period = std::abs(steps.stride);
  if (steps.count <= 1 || period == 0) return false;
  const Range first = window_of(one, period);
  const Range second = window_of(two, period);
  const std::int64_t distance = ((second.begin - first.begin) % period + period) % period;
  return distance >= first.size() && distance + second.size() <= period;
}

// The touched bytes within `limits`, as ascending ranges with gaps between them.
std::vector<Range> runs_of(const Footprint& footprint, Range limits) {
  std::vector<Range> runs;
  footprint.for_each_range([&](Range range) {
    if (range.overlaps(limits)) runs.push_back(range & limits);
  });
  std::sort(runs.begin(), runs.end(), [](Range a, Range b) { return a.begin < b.begin; });
  std::size_t kept = 0;
  for (const Range run : runs) {
    if (kept > 0 && run.begin <= runs[kept - 1].end) {
      runs[kept - 1].end = std::max(runs[kept - 1].end, run.end);
    } else {
      runs[kept++] = run;
    }
  }
  runs.resize(kept);
  return runs;
}

}  // namespace

Range first_overlap(const Footprint& one, const Footprint& two) {
  const Range shared = one.hull() & two.hull();
  if (shared.empty() || (one.dense() && two.dense())) return shared;
  for (const Steps steps : {one.inner, one.outer, two.inner, two.outer}) {
    if (interleave(one, two, steps)) return {};
  }
  const std::vector<Range> first = runs_of(one, shared);
  const std::vector<Range> second = runs_of(two, shared);
  for (auto a = first.begin(), b = second.begin(); a != first.end() && b != second.end();) {
    if (a->overlaps(*b)) return *a & *b;
    ++(a->end < b->end ? a : b);
  }
  return {};
}

}  // namespace ascsim::check
