// The lock around an atomic operation that has no instruction. It is a word of GM that holds the
// number of the block whose turn it is, so the blocks pass through in order.
#pragma once

#include "sim/abi/sync.h"
#include "sim/abi/system.h"
#include "sim/ascendc/triton/engine/tile.h"

namespace ascsim::triton {

inline int64_t turn_of(const Gm& lock, Site site) {
  int64_t turn = 0;
  abi::read_past_cache(tile<int64_t>(lock).gm_ref(), &turn, site);
  return turn;
}

// The checker tells a poll from a race by the line that reads, so every look is from that line.
inline Site polling_site;

ASCSIM_ROUTINE void lock_in_order(const Gm& lock, ASCSIM_SITE) {
  polling_site = site;
  while (turn_of(lock, site) != block_idx) continue;
}

ASCSIM_ROUTINE void unlock_in_order(const Gm& lock, ASCSIM_SITE) {
  const int64_t next = block_idx + 1;
  abi::pipe_barrier(PIPE_ALL, site);
  abi::write_past_cache(tile<int64_t>(lock).gm_ref(), &next, site);
}

// For a block that may not have taken its turn.
ASCSIM_ROUTINE void pass_lock_on(const Gm& lock, ASCSIM_SITE) {
  abi::pipe_barrier(PIPE_ALL, site);
  if (turn_of(lock, polling_site == Site() ? site : polling_site) > block_idx) return;
  lock_in_order(lock, site);
  unlock_in_order(lock, site);
}

}  // namespace ascsim::triton
