// GatherMask, for use in calls that consist of several instructions.
#pragma once

#include "sim/abi/vector_move.h"
#include "sim/exec/operation.h"

namespace ascsim::vector {

// The fixed patterns that keep every second or fourth element from the first, and all of them.
inline constexpr std::uint64_t kEvenLanes = 1;
inline constexpr std::uint64_t kOddLanes = 2;
inline constexpr std::uint64_t kFirstOfFour = 3;
inline constexpr std::uint64_t kEveryLane = 7;

// Runs one instruction and issues its record, on any architecture. Returns how many elements it
// kept.
std::int64_t run_gather_mask(Operation& op, const abi::LocalRef& dst,
                             const abi::MaskedGather& gather);

}  // namespace ascsim::vector
