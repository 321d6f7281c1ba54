// The lane-wise calls, for the calls that are made of them.
#pragma once

#include "sim/calls/vector/lane_job.h"

namespace ascsim::vector {

// One instruction, with its record. It does not ask whether the architecture has it.
void run_elementwise(Operation& op, abi::VectorCall id, const abi::Extent& extent,
                     const abi::Operand& dst, const abi::Operand& a, const abi::Operand& b = {},
                     const abi::LaneOptions& options = {});

// The 2201 takes a scalar only as the right operand, and only by value.
void require_plain_scalar(const Operation& op, const abi::Operand& a, const abi::Operand& b);

// int32_t to half, times the scale that SetDeqScale set. `add_relu` first adds the second source,
// and lastly rectifies.
Compute computing_dequant(const Operation& op, bool add_relu);

}  // namespace ascsim::vector
