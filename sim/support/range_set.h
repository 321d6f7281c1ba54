// A set of bytes, kept as disjoint ranges.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>

#include "sim/isa/footprint.h"

namespace ascsim {

class RangeSet {
 public:
  bool empty() const { return ends_.empty(); }
  void insert(Range range);
  void erase(Range range);

  // Calls visit(Range) for each part of `range` that is in the set, in ascending order.
  template <class Visit>
  void for_each_in(Range range, Visit&& visit) const {
    for (auto it = ends_.upper_bound(range.begin); it != ends_.end() && it->second < range.end;
         ++it) {
      visit(range & Range{it->second, it->first});
    }
  }

 private:
  std::map<std::int64_t, std::int64_t> ends_;  // end -> begin
};

}  // namespace ascsim
