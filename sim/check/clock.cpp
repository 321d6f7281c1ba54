#include "sim/check/clock.h"

namespace ascsim::check {

bool Clock::join_others(const Clock& other) {
  if (!others_) {
    others_ = other.others_;
    return true;
  }
  const std::vector<PipeTimes>& mine = *others_;
  const std::vector<PipeTimes>& theirs = *other.others_;
  const std::size_t common = std::min(mine.size(), theirs.size());
  // Times have under 63 bits, so the top bit of a difference says which is later. Unlike a
  // comparison of 64-bit numbers, that is vectorised on every host.
  Time later_there = theirs.size() > common ? ~Time{0} : 0;
  Time later_here = mine.size() > common ? ~Time{0} : 0;
  for (std::size_t core = 0; core < common; ++core) {
    for (const Pipe pipe : kAllPipes) {
      later_there |= mine[core][pipe] - theirs[core][pipe];
      later_here |= theirs[core][pipe] - mine[core][pipe];
    }
  }
  const bool news = later_there >> 63 != 0;
  if (later_here >> 63 == 0) {
    others_ = other.others_;  // so that the next join of the two is a comparison of pointers
  } else if (news) {
    std::vector<PipeTimes> joined = theirs.size() > common ? theirs : mine;
    const std::vector<PipeTimes>& shorter = theirs.size() > common ? mine : theirs;
    for (std::size_t core = 0; core < common; ++core) raise(joined[core], shorter[core]);
    others_ = std::make_shared<const std::vector<PipeTimes>>(std::move(joined));
  }
  return news;
}

Clock Clock::sent_from(int core) const {
  std::vector<PipeTimes> cores = others_ ? *others_ : std::vector<PipeTimes>{};
  if (core >= std::ssize(cores)) cores.resize(core + 1);
  raise(cores[core], own);
  Clock sent;
  sent.others_ = std::make_shared<const std::vector<PipeTimes>>(std::move(cores));
  return sent;
}

Clock Clock::received_on(int core) const {
  Clock received = *this;
  received.own = of_core(core);
  return received;
}

void ClockHistory::forget_all(Time time) {
  now_ = {};
  keep(time);
}

void ClockHistory::keep(Time time) {
  if (changes_ == 0 || ring_[(changes_ - 1) % kKept].time != time) ++changes_;
  if (ring_.size() < std::min(changes_, kKept)) ring_.emplace_back();
  Change& change = ring_[(changes_ - 1) % kKept];
  change.time = time;
  change.clock = now_;
  // What a clock knows of other cores is large, so each group of older changes shares one copy.
  if (!now_.others_ || changes_ % kExact != 0 || changes_ < 2 * kExact) return;
  const Clock& newest_of_group = ring_[(changes_ - kExact - 1) % kKept].clock;
  for (std::size_t old = changes_ - 2 * kExact; old < changes_ - kExact - 1; ++old) {
    ring_[old % kKept].clock.others_ = newest_of_group.others_;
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
