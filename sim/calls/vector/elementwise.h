// The lane-wise instructions, for use in calls that consist of several instructions.
#pragma once

#include "sim/calls/vector/lane_job.h"

namespace ascsim::vector {

// Runs one instruction and issues its record. It does not check that the architecture has it.
void run_elementwise(Operation& op, abi::VectorCall id, const abi::Extent& extent,
                     const abi::Operand& dst, const abi::Operand& a, const abi::Operand& b = {},
                     const abi::LaneOptions& options = {});

// The 2201 takes a scalar only as the right operand, and only by value.
void require_plain_scalar(const Operation& op, const abi::Operand& a, const abi::Operand& b);

// Converts int32_t to half, and multiplies by the scale that SetDeqScale set. With `add_relu`, it
// first adds the second source, and finally applies ReLU.
Compute computing_dequant(const Operation& op, bool add_relu);

}  // namespace ascsim::vector
