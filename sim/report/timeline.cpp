#include "sim/report/timeline.h"

#include <algorithm>

namespace ascsim {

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

// Any two neighbours that stay apart span more than the resolution, so about half are left.
void Track::coarsen() {
  const double extent = spans_.back().end - spans_.front().start;
  resolution_ = std::max(resolution_, 4 * extent / static_cast<double>(capacity_));
  auto last = spans_.begin();
  for (auto next = last + 1; next != spans_.end(); ++next) {
    if (!absorb(*last, *next)) *++last = *next;
  }
  spans_.erase(last + 1, spans_.end());
}

void Track::append(const Track& later, double offset) {
  for (const BusySpan& span : later.spans()) {
    add({span.start + offset, span.end + offset, span.busy});
  }
  resolution_ = std::max(resolution_, later.resolution_);
}

}  // namespace ascsim
