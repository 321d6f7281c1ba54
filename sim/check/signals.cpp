#include "sim/check/signals.h"

namespace ascsim::check {

void Signals::on_value(int core, OriginId reader, bool cached, std::int64_t address) {
  Listener& listener = listeners_[core];
  for (const Read& read : listener.reads) {
    if (read.reader != reader) continue;
    if (read.address == address && (!cached || read.cleans != listener.cleans)) {
      mark_as_poll(reader);
    }
    return;
  }
  listener.reads.push_back({reader, address, listener.cleans});
}

bool Signals::hear(int core, OriginId reader, bool cached, const Touch& write, const Clock& clock) {
  Listener& listener = listeners_[core];
  listener.heard.resize(listeners_.size());
  Heard& heard = listener.heard[write.core];
  if (heard.write.pipe() == write.pipe() && heard.write.time >= write.time) return false;
  heard = {write, reader, !cached || listener.cleans > 0, clock.of_core(write.core)};
  return true;
}

const Signals::Heard* Signals::heard_from(int core, const Touch& touch) const {
  const std::vector<Heard>& all = listeners_[core].heard;
  if (all.empty()) return nullptr;
  const Heard& heard = all[touch.core];
  const bool from_that_block = heard.write.time != 0 && heard.write.block == touch.block;
  return from_that_block && heard.write.origin != touch.origin ? &heard : nullptr;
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
