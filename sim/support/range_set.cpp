#include "sim/support/range_set.h"

namespace ascsim {

void RangeSet::insert(Range range) {
  if (range.empty()) return;
  auto it = ends_.lower_bound(range.begin);
  while (it != ends_.end() && it->second <= range.end) {
    range = {std::min(range.begin, it->second), std::max(range.end, it->first)};
    it = ends_.erase(it);
  }
  ends_.emplace_hint(it, range.end, range.begin);
}

void RangeSet::erase(Range range) {
  if (range.empty()) return;
  auto it = ends_.upper_bound(range.begin);
  while (it != ends_.end() && it->second < range.end) {
    if (it->second < range.begin) ends_.emplace_hint(it, range.begin, it->second);
    if (it->first > range.end) {
      it->second = range.end;
      return;
    }
    it = ends_.erase(it);
  }
}

}  // namespace ascsim
