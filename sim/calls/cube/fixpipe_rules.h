// The documented constraints on a Fixpipe's parameters, and the scales that it multiplies by.
#pragma once

#include <vector>

#include "sim/calls/cube/operands.h"
#include "sim/isa/sum_conversion.h"

namespace ascsim::cube {

// Checks the block, and returns it as the hardware takes it, with what the registers supply.
abi::cube::SumBlock checked_block(Operation& op, abi::cube::SumBlock block, Space to,
                                  DataType result, DataType source);

SumConversion conversion_of(const Operation& op, const abi::cube::SumBlock& block, DataType result,
                            DataType source);

// A word for each column of whole fractals, or none for a mode without scales. Scales in L1 first
// go to FB, in an instruction of their own.
std::vector<ScaleWord> fetch_scales(Operation& op, const abi::cube::SumBlock& block,
                                    DataType result);

}  // namespace ascsim::cube
