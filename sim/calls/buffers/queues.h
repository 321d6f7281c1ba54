// The state of a block's queues, and what they offer the other calls.
#pragma once

#include <optional>
#include <vector>

#include "sim/abi/buffers.h"
#include "sim/exec/operation.h"

namespace ascsim {

struct QueuedBuffer {
  std::int32_t region;
  std::optional<Flag> filled;
};

struct Queue {
  abi::Route route;
  int depth;
  std::vector<std::int32_t> regions{};
  std::size_t next = 0;  // where the search for a free buffer starts
  std::vector<QueuedBuffer> queued{};
};

struct QueueBuffer {
  std::optional<Flag> drained;  // set by FreeTensor, and not yet waited for
  Site allocated_at{};
};

struct Queues {
  std::vector<Queue> queues;
  std::vector<QueueBuffer> by_region;
};

// Waits for the flags that FreeTensor left on the buffers inside `bytes`.
void drain_queues(Operation& op, Range bytes);

}  // namespace ascsim
