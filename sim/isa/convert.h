// One element from any type to any other, in every rounding mode, with integer arithmetic alone.
#pragma once

#include <cstdint>

#include "sim/isa/data_type.h"
#include "sim/isa/lane_mode.h"

namespace ascsim {

// Elements are bit patterns in the low bits. To an integer, NaN gives 0 and infinity the limit,
// saturating or not. A 4-bit float has no infinity, so it always saturates.
std::uint64_t convert(std::uint64_t element, DataType from, DataType to, const LaneMode& mode);

}  // namespace ascsim
