// Brcb, for use in calls that consist of several instructions.
#pragma once

#include "sim/calls/vector/stream.h"

namespace ascsim::vector {

// Fills `blocks` blocks of dst, eight to a repeat, each with one element of src.
void run_broadcast_blocks(Operation& op, const abi::Operand& dst, const abi::LocalRef& src,
                          std::int64_t blocks);

}  // namespace ascsim::vector
