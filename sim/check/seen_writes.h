// The small writes of other blocks that one block has read without being ordered after them.
#pragma once

#include <map>
#include <vector>

#include "sim/check/gm_log.h"

namespace ascsim::check {

class SeenWrites {
 public:
  // The latest write that the block has seen from one core.
  struct Latest {
    GmAccess write{};
    OriginId reader = 0;
    bool could_poll = false;   // the reader was able to see a change
    PipeTimes known_before{};  // what the block knew of that core until then
  };

  void clear() {
    latest_.clear();
    in_flight_.clear();
  }

  // Returns false if the block has seen this write, or a later one of its pipe, before.
  bool add(std::int64_t address, const Latest& seen) {
    const GmAccess& write = seen.write;
    if (write.pipe() != Pipe::scalar || write.dirty) {
      GmAccess& known = in_flight_.try_emplace({address, write.block}, write).first->second;
      if (write.time > known.time) known = write;
    }
    if (write.core >= latest_.size()) latest_.resize(write.core + 1);
    Latest& latest = latest_[write.core];
    if (latest.write.pipe() == write.pipe() && latest.write.time >= write.time) return false;
    latest = seen;
    return true;
  }

  // What the block has seen, through another source line, from the block that made `access`.
  const Latest* from_block_of(const GmAccess& access) const {
    if (access.core >= latest_.size()) return nullptr;
    const Latest& seen = latest_[access.core];
    const bool same_block = seen.write.time != 0 && seen.write.block == access.block;
    return same_block && seen.write.origin != access.origin ? &seen : nullptr;
  }

  // Whether the block has seen exactly this write, which starts at `address`. A vector clock cannot
  // express this for a copy, because earlier copies of the same pipe may still be in flight. It
  // cannot express this for a cached write either, whose time changes when its line is cleaned.
  bool contains(std::int64_t address, const GmAccess& write) const {
    const auto found = in_flight_.find({address, write.block});
    if (found == in_flight_.end() || found->second.pipe() != write.pipe()) return false;
    const GmAccess& seen = found->second;
    return write.time <= seen.time || (seen.dirty && seen.origin == write.origin);
  }

 private:
  std::vector<Latest> latest_;                                  // by core
  std::map<std::pair<std::int64_t, int>, GmAccess> in_flight_;  // by address and block
};

}  // namespace ascsim::check
