#include "sim/check/clock.h"

namespace ascsim::check {

bool Clock::join_others(const Clock& other) {
  std::vector<PipeTimes> joined = *other.others_;
  if (others_ && others_->size() > joined.size()) joined.resize(others_->size());
  bool news = false;
  bool knew_more = false;
  for (int core = 0; core < std::ssize(joined); ++core) {
    PipeTimes mine = of_core(core);
    knew_more |= raise(joined[core], mine);
    news |= raise(mine, joined[core]);
  }
  if (!knew_more) {
    others_ = other.others_;  // so that the next join of the two is a comparison of pointers
  } else if (news) {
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
}

const Clock& ClockHistory::at(Time time) const {
  if (changes_ == 0) return now_;
  const std::size_t oldest = changes_ - ring_.size();
  std::size_t change = changes_ - 1;
  while (change > oldest && ring_[change % kKept].time > time) --change;
  return ring_[change % kKept].clock;
}

}  // namespace ascsim::check
