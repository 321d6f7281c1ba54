#include "sim/check/clock.h"

namespace ascsim::check {

bool Clock::receive(const Clock& sent, int sender, int core) {
  bool news = raise(own, sent.of_core(core));
  if (sender == core) news |= raise(own, sent.own);
  news |= others.join(sent.others);
  return others.join(sender, sent.own) || news;
}

// A core that polls all other cores changes its clock once for each of them. Keeping every change
// would copy the times of all cores each time. So of several unpublished changes, only the last
// keeps `others`.
bool ClockHistory::receive(Time time, const Clock& sent, int sender, int core) {
  if (latest().time > published_ && changes_ % kExact != 0) latest().clock.others = {};
  if (!now_.receive(sent, sender, core)) {
    latest().clock.others = now_.others;
    return false;
  }
  keep(time);
  return true;
}

void ClockHistory::forget_all(Time time) {
  now_ = {};
  ring_.reserve(kExact / 2);  // enough for a small block
  keep(time);
}

void ClockHistory::keep(Time time) {
  if (changes_ == 0 || latest().time != time) ++changes_;
  if (ring_.size() < std::min(changes_, kKept)) ring_.emplace_back();
  // The histories of all cores together do not fit in the host's cache.
  if (ring_.size() == kKept) __builtin_prefetch(&ring_[changes_ % kKept].clock.others);
  Change& change = latest();
  change.time = time;
  change.clock = now_;
  // The times of the other cores are large, so each group of older changes shares one copy.
  if (now_.others.empty() || changes_ % kExact != 0 || changes_ < 2 * kExact) return;
  const Clock& newest_of_group = ring_[(changes_ - kExact - 1) % kKept].clock;
  for (std::size_t old = changes_ - 2 * kExact; old < changes_ - kExact - 1; ++old) {
    ring_[old % kKept].clock.others = newest_of_group.others;
  }
}

const Clock& ClockHistory::at(Time time) const {
  if (changes_ == 0) return now_;
  const std::size_t oldest = changes_ - ring_.size();
  std::size_t change = changes_ - 1;
  while (change > oldest && ring_[change % kKept].time > time) --change;
  return ring_[change % kKept].clock;
}

}  // namespace ascsim::check
