// The flags between a core's pipes, and who holds each id.
#pragma once

#include <algorithm>
#include <vector>

#include "sim/abi/sync.h"
#include "sim/exec/operation.h"

namespace ascsim {

// Stops for a pipe of the cube unit, and for PIPE_ALL.
Pipe pipe_of(const Operation& op, pipe_t pipe);

// A flag that names a pipe of the other kind of core does nothing, as on a device.
inline bool has_pipes(const Core& core, Flag flag) {
  return core.gates.has(flag.from) && core.gates.has(flag.to);
}

// PipeBarrier<PIPE_ALL>.
inline void drain_pipes(Operation& op) {
  op.core.gates.pass_all(op.core);
  op.issue(Pipe::scalar, Barrier{});
}

class EventIds {
 public:
  // The flag with the lowest free id. Stops, listing the holders, if there is none.
  Flag find(const Operation& op, Pipe from, Pipe to) const;
  // `region` is the buffer that the flag guards, if any.
  void reserve(Flag flag, const char* call, Site site, std::int32_t region = -1,
               Space space = Space::ub) {
    in_use_[flag.from][flag.to] |= 1 << flag.id;
    holders_.push_back({flag, call, site, region, space});
  }
  bool is_reserved(Flag flag) const { return (in_use_[flag.from][flag.to] >> flag.id & 1) != 0; }
  // Releases the ids that AllocEventID gave.
  void release_allocated();
  void release(Flag flag) {
    in_use_[flag.from][flag.to] &= ~(1 << flag.id);
    const auto holder = std::ranges::find(holders_, flag, &Holder::flag);
    if (holder == holders_.end()) return;
    *holder = holders_.back();
    holders_.pop_back();
  }

 private:
  struct Holder {
    Flag flag;
    const char* call;
    Site site;
    std::int32_t region;
    Space space;
  };
  PerPipe<PerPipe<std::uint8_t>> in_use_{};  // [from][to]: a bit for each id
  std::vector<Holder> holders_;
};

}  // namespace ascsim
