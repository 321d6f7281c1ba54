#include "sim/check/directed_flags.h"

#include <fmt/core.h>

namespace ascsim::check {

void DirectedFlags::set(int block, const FlagRoute& route, const Instruction& record,
                        CoreHazards& hazards) {
  const Milestone here = hazards.mark(record.pipe);
  for (int receiver = route.receivers.first; receiver < route.receivers.end; ++receiver) {
    Link& link = links_[{block, receiver, route.counter}];
    // The counter has room for this set only once the wait with this number is over.
    const std::int64_t needed = link.waits + std::ssize(link.pending) - kCrossCoreCounterLimit;
    link.may_overflow |=
        needed >= link.waits ||
        (needed >= 0 &&
         !hazards.has_seen(record.pipe, link.last_waits[needed % kCrossCoreCounterLimit]));
    link.pending.push_back(here);
    link.last_set = record;
  }
}

void DirectedFlags::wait(int block, BlockRange senders, WaitCrossCore wait, CoreHazards& hazards) {
  const Milestone here = hazards.mark(wait.holds);
  for (int sender = senders.first; sender < senders.end; ++sender) {
    Link& link = links_.at({sender, block, wait.id});
    link.overflows |= std::ssize(link.pending) > kCrossCoreCounterLimit &&
                      hazards.has_seen(wait.holds, link.pending[kCrossCoreCounterLimit]);
    link.pending.pop_front();
    link.last_waits[link.waits++ % kCrossCoreCounterLimit] = here;
  }
}

void DirectedFlags::end_launch() {
  for (const auto& [key, link] : links_) report(key, link);
}

void DirectedFlags::report(const Key& key, const Link& link) {
  const auto [sender, receiver, counter] = key;
  const std::string flag = fmt::format("cross-core flag {}", counter % kCrossCoreFlagIds);
  const std::string other = name_of_block(receiver);
  const auto add = [&, block = sender](FindingKind kind, Severity severity, std::string message,
                                       const char* fix) {
    const auto describe = [&](Finding& finding) {
      finding.message = std::move(message);
      finding.notes = {{Site{}, fix}};
    };
    findings_.add(kind, block, link.last_set.site, Site{}, describe, severity);
  };
  const char* const flag_back =
      "let the receiver set a flag in return, and wait for that at least once in every 15 sets";
  if (link.overflows || std::ssize(link.pending) > kCrossCoreCounterLimit) {
    add(FindingKind::event_limit, Severity::error,
        fmt::format("{} sets {} more than {} times before {} waits for it, which overflows its "
                    "counter",
                    link.last_set.call, flag, kCrossCoreCounterLimit, other),
        flag_back);
  } else if (link.may_overflow) {
    add(FindingKind::event_limit, Severity::warning,
        fmt::format("{} can set {} more than {} times before {} waits for it; if that core falls "
                    "behind, the counter overflows and the device hangs",
                    link.last_set.call, flag, kCrossCoreCounterLimit, other),
        flag_back);
  } else if (!link.pending.empty()) {
    add(FindingKind::flag_left_set, Severity::warning,
        fmt::format("{} is set, but {} never waits for it", flag, other),
        "every set needs a CrossCoreWaitFlag on the other core, or the next kernel may see it");
  }
}

}  // namespace ascsim::check
