#include "sim/check/signals.h"

namespace ascsim::check {

void Signals::on_value(int core, OriginId reader, bool cached, std::int64_t address) {
  Observer& observer = observers_[core];
  for (const FirstRead& read : observer.reads) {
    if (read.reader != reader) continue;
    if (read.address == address && (!cached || read.cleans != observer.cleans)) {
      mark_as_poll(reader);
    }
    return;
  }
  observer.reads.push_back({reader, address, observer.cleans});
}

bool Signals::observe(int core, OriginId reader, bool cached, const GmAccess& write,
                      const Clock& clock) {
  Observer& observer = observers_[core];
  observer.observed.resize(observers_.size());
  ObservedWrite& observed = observer.observed[write.core];
  if (observed.write.pipe() == write.pipe() && observed.write.time >= write.time) return false;
  observed = {write, reader, !cached || observer.cleans > 0, clock.of_core(write.core)};
  return true;
}

const Signals::ObservedWrite* Signals::observed_from(int core, const GmAccess& logged) const {
  const std::vector<ObservedWrite>& all = observers_[core].observed;
  if (all.empty()) return nullptr;
  const ObservedWrite& observed = all[logged.core];
  const bool from_that_block = observed.write.time != 0 && observed.write.block == logged.block;
  return from_that_block && observed.write.origin != logged.origin ? &observed : nullptr;
}

void Signals::hold(OriginId earlier, OriginId later, const Race& race) {
  ++held_.try_emplace({earlier, later}, Held{race}).first->second.count;
}

void Signals::release(RaceReport& report) {
  std::set<OriginId> signals;
  for (const auto& [pair, held] : held_) {
    if (polls_.contains(pair.first)) signals.insert(pair.second);
    if (polls_.contains(pair.second)) signals.insert(pair.first);
  }
  for (const auto& [pair, held] : held_) {
    if (polls_.contains(pair.first) || polls_.contains(pair.second)) continue;
    const bool resets_signal = held.race.earlier.writes() && held.race.later.writes() &&
                               signals.contains(pair.first) && signals.contains(pair.second);
    if (!resets_signal) report.add(held.race, held.count);
  }
  held_.clear();
}

}  // namespace ascsim::check
