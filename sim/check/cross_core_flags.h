// The flags at which groups of blocks meet, and the clocks that they carry.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/check/clock.h"
#include "sim/isa/instruction.h"

namespace ascsim::check {

class CrossCoreFlags {
 public:
  static constexpr std::int64_t kCounterLimit = 15;

  explicit CrossCoreFlags(int blocks) : blocks_(blocks) {}

  // `sent` is the setter's clock as other blocks see it.
  void set(int block, SetCrossCore flag, const Clock& sent);
  bool is_up(int block, int id) const { return ready(block, id).has_value(); }
  // Lowers a counter that is up. Returns what all of the group knew when they set it.
  Clock take(int block, int id);

  // How many more times the block has set the flag than waited for it.
  std::int64_t lead(int block, int id) const;
  // Which blocks a waiting one is waiting for: "block 3 has not set".
  std::string missing(int block, int id) const;

 private:
  struct Member {
    std::int64_t sets = 0;
    std::int64_t waits = 0;
  };
  // Round k is complete when every member has set the flag more than k times.
  struct Meeting {
    int first_block = 0;
    std::vector<Member> members;
    std::int64_t complete = 0;
    std::size_t ahead = 0;  // members that have set it for the first incomplete round
    // By round, reused in turn: clocks only grow, and no counter can hold as many rounds.
    std::array<Clock, 2 * (kCounterLimit + 1)> clocks;

    const Member& operator[](int block) const { return members[block - first_block]; }
  };
  using Key = std::pair<int, int>;  // the pair of blocks, or -1 for all of them; the id

  static Key key_of(int block, CoreGroup group, int id) {
    return {group == CoreGroup::all ? -1 : block / 2, id};
  }
  std::vector<const Meeting*> meetings_of(int block, int id) const;
  std::optional<Key> ready(int block, int id) const;

  int blocks_;
  std::map<Key, Meeting> meetings_;
};

}  // namespace ascsim::check
