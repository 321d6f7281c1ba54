// The state of a block's queues, and what they offer the other calls.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "sim/abi/buffers.h"
#include "sim/exec/operation.h"

namespace ascsim {

struct QueuedBuffer {
  std::int32_t region;
  std::optional<Flag> filled;
  Pipe reader;
};

struct Queue {
  abi::Route route;
  Space space;
  int depth;
  bool in_place;  // its depth is given as 0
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
  std::array<std::vector<QueueBuffer>, kSpaceCount> by_region;  // for each memory
  // By position, the calls of AllocTensor since a tensor was last queued or freed.
  std::array<int, static_cast<int>(abi::Position::MAX)> allocations_in_a_row{};
};

// Waits for the flags that FreeTensor left on the buffers inside `bytes`.
void drain_queues(Operation& op, Space space, Range bytes);

}  // namespace ascsim
