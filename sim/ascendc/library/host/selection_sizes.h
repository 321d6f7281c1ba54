// The scratch sizes of TopK, DropOut and Select.
#pragma once

#include "sim/ascendc/kernel_tiling/kernel_tiling.h"
#include "sim/ascendc/library/formulas/filters.h"
#include "sim/ascendc/library/host/sizing.h"
#include "sim/ascendc/library/sequences/top_k.h"

namespace ascsim::library {

using AscendC::TopKMode;

inline bool size_top_k(Area area, TopKMode mode, uint32_t& most, uint32_t& least) {
  const bool small = mode == TopKMode::TOPK_NSMALL;
  report(exactly(top_k_bytes(area, small)), most, least);
  return area.rows > 0 && area.columns > 0 && area.columns % kSortedAtOnce == 0 &&
         (!small || area.columns == kSortedAtOnce);
}

inline ScratchRange drop_out_range(const ge::Shape& shape, uint32_t size) {
  const Array rows = array_of(float_of(size));
  return range_of({1, shape.GetShapeSize()}, [&](Formula& formula) {
    record_drop_out(formula, rows, rows, array_of(DataType::u8), 1);
  });
}

// One of the two sources is a scalar.
inline ScratchRange byte_select_range(const ge::Shape& first, const ge::Shape& second,
                                      uint32_t size, uint32_t mask_size) {
  const Array rows = array_of(float_of(size));
  const auto range = [&](bool where_clear) {
    return range_of({1, greater(first.GetShapeSize(), second.GetShapeSize())}, [&](Formula& f) {
      record_byte_select(f, rows, rows, array_of(unsigned_of(mask_size)), 0, where_clear);
    });
  };
  return either(range(false), range(true));
}

}  // namespace ascsim::library

// clang-format off
ASCSIM_HOST(bool, GetTopKMaxMinTmpSize,
  (const HostPlatform&, int32_t inner, int32_t outter, bool, bool, TopKMode mode, bool, uint32_t,
   uint32_t& maxValue, uint32_t& minValue),
  return size_top_k({outter, inner}, mode, maxValue, minValue))
ASCSIM_HOST(bool, GetTopKMaxMinTmpSize,
  (int32_t inner, int32_t outter, int32_t, bool, bool, TopKMode mode, bool, ge::DataType,
   const AscendC::TopKConfig&, uint32_t& maxValue, uint32_t& minValue),
  return size_top_k({outter, inner}, mode, maxValue, minValue))
ASCSIM_HOST(bool, TopKTilingFunc,
  (const HostPlatform&, int32_t inner, int32_t outter, int32_t k, uint32_t size, bool,
   TopKMode mode,
   bool, TopkTiling& tiling),
  uint32_t bytes = 0;
  const bool valid = size_top_k({outter, inner}, mode, bytes, bytes);
  tiling = {};
  tiling.tmpLocalSize = bytes / greater(size, 1);
  tiling.allDataSize = inner * outter;
  return valid && k >= 1 && k <= inner)

#define ASCSIM_ALL_SIZES(Name, Parameters, ...)                                                    \
  ASCSIM_SIZES(Name, Parameters, __VA_ARGS__)                                                      \
  ASCSIM_EACH_SIZE(Name, Parameters, __VA_ARGS__)
ASCSIM_ALL_SIZES(DropOut, (const ge::Shape& shape, uint32_t size, bool),
  drop_out_range(shape, size))
#define ASCSIM_SELECT_SIZES(Name)                                                                  \
  ASCSIM_ALL_SIZES(Name,                                                                           \
    (const ge::Shape& first, const ge::Shape& second, uint32_t size, const ge::Shape&,             \
     uint32_t maskSize, bool),                                                                     \
    byte_select_range(first, second, size, maskSize))
ASCSIM_SELECT_SIZES(Select)
ASCSIM_SELECT_SIZES(SelectWithBytesMask)
#undef ASCSIM_SELECT_SIZES
#undef ASCSIM_ALL_SIZES
// clang-format on
