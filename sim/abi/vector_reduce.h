// The memory-based reductions, without their C++ types.
#pragma once

#include "sim/abi/vector.h"

namespace ascsim::abi {

// The values are those of AscendC::ReduceType and AscendC::ReduceOrder.
enum class Reduction : std::uint8_t { sum, max, min };
enum class IndexOrder : std::uint8_t { value_index, index_value, only_value, only_index };

// Each pair, block or repeat of `src`, as the call says. `dst_stride` counts a repeat's results.
void reduce_each(const Call& call, Reduction reduction, const Extent& extent, const LocalRef& dst,
                 std::int64_t dst_stride, const Operand& src,
                 IndexOrder order = IndexOrder::only_value);

// ReduceSum, ReduceMax and ReduceMin.
void reduce_all(const Call& call, const Extent& extent, const LocalRef& dst, const Operand& src,
                const LocalRef& scratch, bool with_index);

// What the last reduction left in the unit's registers, as bits.
struct Reduced {
  std::uint64_t value = 0;
  std::uint64_t index = 0;
};
Reduced last_sum(const char* call, DataType type, Site site);
Reduced last_extreme(const char* call, DataType type, Site site);

}  // namespace ascsim::abi
