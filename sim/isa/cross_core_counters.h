// How cross-core flags count. The checker and the chip model both use this one definition.
#pragma once

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "sim/isa/arch.h"
#include "sim/isa/block_layout.h"
#include "sim/isa/instruction.h"

namespace ascsim {

struct FlagRoute {
  BlockRange senders;
  BlockRange receivers;
  int counter = 0;  // of each receiver

  // Whether the receivers are other blocks than the senders.
  constexpr bool is_directed() const { return !senders.contains(receivers.first); }
};

// The route of a flag that `block` sets. Its receivers may be none.
constexpr FlagRoute route_of(SetCrossCore flag, int block, const BlockLayout& layout) {
  const BlockRange alike = layout.blocks_like(block);
  if (flag.group == CoreGroup::all) return {alike, alike, flag.id};
  if (flag.group == CoreGroup::pair) {
    const BlockRange pair{block - block % 2, std::min(block - block % 2 + 2, alike.end)};
    return {pair, pair, flag.id};
  }
  const BlockRange cube = layout.cube_blocks_of(layout.group_of(block));
  const BlockRange vectors = layout.vector_blocks_of(layout.group_of(block));
  if (flag.group == CoreGroup::other_kind) {
    return is_cube_block(block) ? FlagRoute{cube, vectors, flag.id}
                                : FlagRoute{vectors, cube, flag.id};
  }
  if (flag.id >= MatmulCounters::kFirstReply) {
    const int client =
        vectors.first + (flag.id - MatmulCounters::kFirstReply) / MatmulCounters::kObjects;
    return {cube, {client, client + 1}, flag.id};
  }
  if (flag.id >= MatmulCounters::kDoorbell) return {{block, block + 1}, cube, flag.id};
  if (!is_cube_block(block)) {
    return {{block, block + 1}, cube, flag.id + (block - vectors.first) * kCrossCoreFlagIds};
  }
  const int member = (flag.id - kFirstPartnerCounter) / kCrossCoreFlagIds;
  const int partner = vectors.first + member;
  return {
      cube, {partner, std::min(partner + 1, vectors.end)}, flag.id - member * kCrossCoreFlagIds};
}

// The nth sets of a route's senders form round n. When a round is complete, each receiver may wait
// for it once. A round carries a `Payload` from its senders to its receivers: a time in the chip
// model, and a vector clock in the checker.
template <class Payload>
class CrossCoreCounters {
 public:
  // Which round a wait takes if one id is up on several routes.
  enum class Choice : std::uint8_t {
    first_completed,
    widest_group,  // the result then does not depend on which block ran first
  };

  CrossCoreCounters(const BlockLayout& layout, Choice choice) : layout_(layout), choice_(choice) {}

  const BlockLayout& layout() const { return layout_; }

  // Calls merge(Payload&) on the payload of the set's round. Returns the blocks whose counters went
  // up, which is none unless the round is now complete. The flag must have receivers.
  template <class Merge>
  BlockRange set(int block, SetCrossCore flag, Merge&& merge) {
    Channel& channel = channel_of(block, flag);
    const std::int64_t number = channel.sets.at(block - channel.route.senders.first)++;
    if (number - channel.dropped == std::ssize(channel.rounds)) channel.rounds.emplace_back();
    Round& round = channel.round(number);
    merge(round.payload);
    if (++round.sets < channel.route.senders.size()) return {};
    round.completion = ++completions_;
    ++channel.complete;
    return channel.route.receivers;
  }

  bool is_up(int block, int id) const { return ready_channel(block, id) != nullptr; }

  // Lowers the block's counter and returns the payload of that round; nothing if it is at zero.
  std::optional<Payload> take(int block, int id) {
    Channel* const channel = ready_channel(block, id);
    if (channel == nullptr) return std::nullopt;
    Round& round = channel->round(channel->waits_of(block)++);
    std::optional<Payload> payload = round.payload;
    if (++round.waits == channel->route.receivers.size()) {
      channel->rounds.pop_front();
      ++channel->dropped;
    }
    return payload;
  }

  // How many more times the block has set a mutual flag than waited for it.
  std::int64_t unmatched_sets(int block, int id) const {
    std::int64_t unmatched = 0;
    for (Channel* channel : received_by(block, id)) {
      const BlockRange senders = channel->route.senders;
      if (!senders.contains(block)) continue;
      unmatched += channel->sets[block - senders.first] - channel->waits_of(block);
    }
    return unmatched;
  }

  // The blocks that have yet to set the round that `block` waits for; none if no block has set it.
  std::vector<int> late_senders(int block, int id) const {
    std::vector<int> late;
    for (const Channel* channel : received_by(block, id)) {
      if (channel->complete - channel->dropped == std::ssize(channel->rounds)) continue;
      for (int i = 0; i < channel->route.senders.size(); ++i) {
        if (channel->sets[i] == channel->complete) late.push_back(channel->route.senders.first + i);
      }
      break;
    }
    return late;
  }

 private:
  struct Round {
    Payload payload{};
    int sets = 0;
    int waits = 0;
    std::uint64_t completion = 0;  // numbers the complete rounds of all channels
  };

  // One id on one route.
  struct Channel {
    FlagRoute route;
    std::vector<std::int64_t> sets;   // by sender
    std::vector<std::int64_t> waits;  // by receiver
    std::deque<Round> rounds{};       // from number `dropped` on; every receiver took the others
    std::int64_t dropped = 0;
    std::int64_t complete = 0;

    Round& round(std::int64_t number) { return rounds[number - dropped]; }
    std::int64_t& waits_of(int block) { return waits[block - route.receivers.first]; }
  };

  static int counter_key(int block, int id) { return block * kCrossCoreCounters + id; }

  Channel& channel_of(int block, SetCrossCore flag) {
    const FlagRoute route = route_of(flag, block, layout_);
    const std::tuple key{route.senders.first, flag.id, flag.group};
    if (const auto known = channels_.find(key); known != channels_.end()) return known->second;
    Channel& channel =
        channels_
            .emplace(key, Channel{route, std::vector<std::int64_t>(route.senders.size()),
                                  std::vector<std::int64_t>(route.receivers.size())})
            .first->second;
    for (int receiver = route.receivers.first; receiver < route.receivers.end; ++receiver) {
      std::vector<Channel*>& received = received_[counter_key(receiver, route.counter)];
      received.insert(flag.group == CoreGroup::all ? received.begin() : received.end(), &channel);
    }
    return channel;
  }

  // The widest group comes first.
  const std::vector<Channel*>& received_by(int block, int id) const {
    static const std::vector<Channel*> none;
    const auto found = received_.find(counter_key(block, id));
    return found != received_.end() ? found->second : none;
  }

  Channel* ready_channel(int block, int id) const {
    Channel* oldest = nullptr;
    std::uint64_t oldest_completion = UINT64_MAX;
    for (Channel* channel : received_by(block, id)) {
      const std::int64_t next = channel->waits_of(block);
      if (next == channel->complete) continue;
      if (choice_ == Choice::widest_group) return channel;
      if (channel->round(next).completion > oldest_completion) continue;
      oldest = channel;
      oldest_completion = channel->round(next).completion;
    }
    return oldest;
  }

  BlockLayout layout_;
  Choice choice_;
  std::uint64_t completions_ = 0;
  std::map<std::tuple<int, int, CoreGroup>, Channel> channels_;
  boost::unordered_flat_map<int, std::vector<Channel*>> received_;  // by counter_key
};

}  // namespace ascsim
