// Reductions in the device's order. `opcode` is add, max or min.
#pragma once

#include <cstddef>
#include <cstdint>

#include "sim/isa/lanes.h"

namespace ascsim {

// The bits of the value that changes no result, to stand in for a masked-off lane: zero, or the
// type's least or greatest value, which for a float is infinite.
std::uint64_t reduction_identity(Opcode opcode, DataType type);

// Reduces each run of `width` lanes, a power of two up to 1,024, to one element: as a binary tree
// of neighbours, rounded to `type` at each level. `result` may be `values`.
void reduce_groups(Opcode opcode, DataType type, void* result, const void* values,
                   std::size_t groups, std::size_t width, const LaneMode& mode);

// The first of `lanes` lanes that holds their maximum or minimum, or the first NaN. Only lanes
// whose byte of `active` is 1 take part, or all if it is null. Gives `lanes` if none does.
std::size_t first_extreme(Opcode opcode, DataType type, const void* values, std::size_t lanes,
                          const std::uint8_t* active = nullptr);

}  // namespace ascsim
