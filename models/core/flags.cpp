#include "models/core/flags.h"

#include <algorithm>

namespace ascsim::models {

void CrossCoreFlags::set(int block, SetCrossCore flag, Moment fired) {
  const bool pair = flag.group == CoreGroup::pair;
  const int first = pair ? block - block % 2 : 0;
  const int end = pair ? std::min(first + 2, blocks_) : blocks_;
  Meeting& meeting = meetings_[{first, flag.group, flag.id}];
  const std::size_t index = sets_made_[{block, flag.group, flag.id}]++ - meeting.closed;
  if (index == meeting.open.size()) meeting.open.emplace_back();
  Round& round = meeting.open[index];
  round.last = later(fired, round.last);
  if (++round.arrived < end - first) return;

  for (int member = first; member < end; ++member) {
    counters_[{member, flag.id}].add(round.last + latency_);
    wake_(member);
  }
  meeting.open.pop_front();
  ++meeting.closed;
}

}  // namespace ascsim::models
