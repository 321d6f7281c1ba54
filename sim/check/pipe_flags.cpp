#include "sim/check/pipe_flags.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace ascsim::check {
namespace {

// More flags than this are up only if a kernel sets flags repeatedly without waiting for them.
constexpr std::size_t kMostFired = 1024;

std::string times(std::int64_t count) {
  return count == 1 ? "once" : fmt::format("{} times", count);
}

}  // namespace

std::string name_of(Flag flag) {
  return fmt::format("{}_{} event {}", event_name_of(flag.from), event_name_of(flag.to), flag.id);
}

void PipeFlags::begin_block(int block) {
  block_ = block;
  std::ranges::fill(places_, 0);
  counts_.assign(1, {});
  fired_.clear();
}

void PipeFlags::end_block() {
  if (findings_ == nullptr || fired_.empty()) return;
  std::vector<char> reported(counts_.size());
  for (const Fired& fired : fired_) {
    if (std::exchange(reported[place_of(fired.flag)], 1) != 0) continue;
    const Site site = counts_[place_of(fired.flag)].last_set;
    findings_->add(FindingKind::flag_left_set, block_, site, Site{}, [&](Finding& finding) {
      finding.message = fmt::format("{} is still set when the kernel ends: it was {}",
                                    name_of(fired.flag), tally(fired.flag));
      finding.notes = {{Site{},
                        "the next kernel on this core would find it set: add a WaitFlag before "
                        "the end"}};
    });
  }
}

void PipeFlags::issue_set(Flag flag, const Instruction& instruction) {
  Count& count = use(flag);
  if (count.sets > count.waits && findings_ != nullptr) {
    const auto describe = [&](Finding& finding) {
      finding.message = fmt::format("{} sets {} again before it has been waited for",
                                    instruction.call, name_of(flag));
      finding.notes = {{count.last_set, "it was set here"},
                       {Site{},
                        "a flag is one bit, so the device can lose a set and hang: wait for it "
                        "first, or use another event id"}};
    };
    findings_->add(FindingKind::flag_set_twice, block_, instruction.site, count.last_set, describe);
  }
  ++count.sets;
  count.last_set = instruction.site;
}

void PipeFlags::fire(Flag flag, const Clock& clock) {
  ++counts_[place_of(flag)].fired;
  ++counts_[place_of(flag)].up;
  if (fired_.size() >= kMostFired) {
    const auto last = std::ranges::find(fired_.rbegin(), fired_.rend(), flag, &Fired::flag);
    if (last != fired_.rend()) {
      ++last->times;
      last->clock = clock;
      return;
    }
  }
  fired_.push_back({flag, 1, clock});
}

Clock PipeFlags::take(Flag flag) {
  --counts_[place_of(flag)].up;
  const auto first = std::ranges::find(fired_, flag, &Fired::flag);
  if (--first->times > 0) return first->clock;
  Clock clock = std::move(first->clock);
  fired_.erase(first);
  return clock;
}

std::string PipeFlags::why_down(Flag flag) const {
  const Count& count = counts_[place_of(flag)];
  if (count.sets == 0) return "never set";
  if (count.sets == count.fired) return tally(flag);
  return fmt::format("set only after a wait that blocks the {} pipe", ascsim::name_of(flag.from));
}

std::string PipeFlags::tally(Flag flag) const {
  const Count& count = counts_[place_of(flag)];
  return fmt::format("set {} and waited for {}", times(count.sets), times(count.waits));
}

}  // namespace ascsim::check
