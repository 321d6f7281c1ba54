// Two instructions as the vendor's library for Triton issues them, which is beyond what the
// documentation of Ascend C allows.
#pragma once

#include <cstdint>

#include "sim/abi/vector.h"

namespace ascsim::abi {

// Compare over whole repeats, for a caller that uses only the first `count` bits. The lanes beyond
// those may belong to another buffer, so they do not count as read.
void compare_leading(const Call& call, std::int64_t count, const LocalRef& dst, const Operand& a,
                     const Operand& b, Comparison comparison);

// Sort32, on operands that start at any block.
void sort32_at_blocks(const Call& call, const LocalRef& dst, const LocalRef& scores,
                      const LocalRef& indices, std::int64_t repeats);

}  // namespace ascsim::abi
