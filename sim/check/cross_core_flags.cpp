#include "sim/check/cross_core_flags.h"

#include <fmt/core.h>

#include <algorithm>

namespace ascsim::check {

void CrossCoreFlags::set(int block, SetCrossCore flag, const Clock& sent) {
  Meeting& meeting = meetings_[key_of(block, flag.group, flag.id)];
  if (meeting.members.empty()) {
    const bool all = flag.group == CoreGroup::all;
    meeting.first_block = all ? 0 : block / 2 * 2;
    meeting.members.resize(all ? blocks_ : std::min(2, blocks_ - meeting.first_block));
  }
  const std::int64_t round = meeting.members[block - meeting.first_block].sets++;
  meeting.clocks[round % meeting.clocks.size()].join(sent);
  if (round != meeting.complete || ++meeting.ahead < meeting.members.size()) return;
  ++meeting.complete;
  meeting.ahead = std::ranges::count_if(
      meeting.members, [&](const Member& member) { return member.sets > meeting.complete; });
}

Clock CrossCoreFlags::take(int block, int id) {
  const std::optional<Key> key = ready(block, id);
  if (!key) return {};
  Meeting& meeting = meetings_.at(*key);
  const std::int64_t round = meeting.members[block - meeting.first_block].waits++;
  return meeting.clocks[round % meeting.clocks.size()];
}

std::optional<CrossCoreFlags::Key> CrossCoreFlags::ready(int block, int id) const {
  for (const CoreGroup group : {CoreGroup::all, CoreGroup::pair}) {
    const auto found = meetings_.find(key_of(block, group, id));
    if (found != meetings_.end() && found->second.complete > found->second[block].waits) {
      return found->first;
    }
  }
  return std::nullopt;
}

std::vector<const CrossCoreFlags::Meeting*> CrossCoreFlags::meetings_of(int block, int id) const {
  std::vector<const Meeting*> meetings;
  for (const CoreGroup group : {CoreGroup::all, CoreGroup::pair}) {
    const auto found = meetings_.find(key_of(block, group, id));
    if (found != meetings_.end()) meetings.push_back(&found->second);
  }
  return meetings;
}

std::int64_t CrossCoreFlags::lead(int block, int id) const {
  std::int64_t lead = 0;
  for (const Meeting* meeting : meetings_of(block, id)) {
    lead += (*meeting)[block].sets - (*meeting)[block].waits;
  }
  return lead;
}

std::string CrossCoreFlags::missing(int block, int id) const {
  for (const Meeting* meeting : meetings_of(block, id)) {
    if (meeting->ahead == 0) continue;
    const auto first = std::ranges::find(meeting->members, meeting->complete, &Member::sets);
    const auto late_block = meeting->first_block + (first - meeting->members.begin());
    const std::size_t others = meeting->members.size() - meeting->ahead - 1;
    return others == 0 ? fmt::format("block {} has not set", late_block)
                       : fmt::format("block {} and {} more have not set", late_block, others);
  }
  return "no block has set";
}

}  // namespace ascsim::check
