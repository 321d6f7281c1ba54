// What the Ascend C library remembers for one block. On a device these are variables of the
// kernel, inside TPipe and the queues. The hardware's own state is in sim/machine/core_state.h.
#pragma once

#include <functional>
#include <map>

#include "sim/calls/buffers/pools.h"
#include "sim/calls/buffers/queues.h"
#include "sim/calls/buffers/ub_arrays.h"
#include "sim/calls/modes.h"
#include "sim/calls/sync/events.h"

namespace ascsim {

struct LibraryState {
  Pools pools;
  Queues queues;
  UbArrays ub_arrays;
  EventIds event_ids;
  Modes modes;
  std::map<std::int32_t, std::int32_t> user_tags;  // by region and memory
  std::optional<std::int32_t> block_order_waits;   // calls of WaitPreBlock since its set-up
  bool has_synced_all = false;                     // by hardware
  bool has_used_sync_all_flags = false;
  std::uint8_t* system_workspace = nullptr;
  bool discards_loads = false;  // see sim/abi/unused_loads.h
  bool is_from_triton = false;  // so its equal writes do not race; see sim/abi/equal_writes.h
  // Set while such a block's copy to GM is checked. It tells whether the copy would leave some of
  // its bytes as they are.
  std::function<bool(Range bytes)> copy_keeps;
};

}  // namespace ascsim
