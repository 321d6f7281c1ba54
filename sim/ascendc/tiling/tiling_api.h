// The host functions that size and tile the high-level calls. The sizes are those of ascsim's own
// sequences, and the vendor's may be larger.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "sim/abi/vector_high_level.h"
#include "sim/ascendc/graph/tensor.h"
#include "sim/ascendc/kernel_tiling/kernel_tiling.h"
#include "sim/ascendc/library/host/lanewise_sizes.h"
#include "sim/ascendc/library/host/normalization_tiling.h"
#include "sim/ascendc/library/host/quantization_sizes.h"
#include "sim/ascendc/library/host/reduction_sizes.h"
#include "sim/ascendc/library/host/selection_sizes.h"
#include "sim/ascendc/library/host/shape_tiling.h"
#include "sim/ascendc/library/host/softmax_tiling.h"
#include "sim/ascendc/matmul/host/tiling.h"
#include "sim/ascendc/tiling/platform/platform_ascendc.h"
#include "sim/isa/arch.h"

namespace ascsim {

// The last axis is a row.
inline abi::RowShape rows_of(const ge::Shape& shape) {
  const std::int64_t length = shape.GetDim(shape.GetDimNum() - 1);
  return {length > 0 ? shape.GetShapeSize() / length : 0, length, length};
}

// The most scratch space that a call can use, and the least that it needs.
inline void row_scratch(abi::VectorCall call, abi::RowShape shape, std::uint32_t type_size,
                        std::uint32_t& most, std::uint32_t& least) {
  shape.pitch = round_up(shape.pitch, kBlockBytes / 2);
  most = abi::scratch_bytes(call, shape, type_size);
  shape.rows = 1;
  least = abi::scratch_bytes(call, shape, type_size);
}

// For a call that needs none here: room for a copy of the data, so that a plan leaves some over.
inline void spare_scratch(const ge::Shape& shape, std::uint32_t type_size, std::uint32_t& most,
                          std::uint32_t& least) {
  most = round_up(shape.GetShapeSize() * type_size + 1, kVectorBytes);
  least = kVectorBytes;
}

}  // namespace ascsim

namespace AscendC {

// What follows the name gives the first parameters.
#define ASCSIM_SPARE_SCRATCH(Name, ...)                                                      \
  inline void Get##Name##MaxMinTmpSize(__VA_ARGS__, std::uint32_t typeSize, bool,            \
                                       std::uint32_t& maxValue, std::uint32_t& minValue) {   \
    ascsim::spare_scratch(shape, typeSize, maxValue, minValue);                              \
  }                                                                                          \
  inline void Get##Name##TmpBufferFactorSize(std::uint32_t, std::uint32_t& maxLiveNodeCount, \
                                             std::uint32_t& extraBuf) {                      \
    maxLiveNodeCount = 1;                                                                    \
    extraBuf = 0;                                                                            \
  }
ASCSIM_SPARE_SCRATCH(Sigmoid, const ge::Shape& shape)
ASCSIM_SPARE_SCRATCH(Floor, const ge::Shape& shape)
ASCSIM_SPARE_SCRATCH(Ceil, const ge::Shape& shape)
ASCSIM_SPARE_SCRATCH(Trunc, const ge::Shape& shape)
ASCSIM_SPARE_SCRATCH(Frac, const ge::Shape& shape)
ASCSIM_SPARE_SCRATCH(Round, const platform_ascendc::PlatformAscendC&, const ge::Shape& shape)
ASCSIM_SPARE_SCRATCH(Rint, const platform_ascendc::PlatformAscendC&, const ge::Shape& shape)
ASCSIM_SPARE_SCRATCH(BroadCast, const platform_ascendc::PlatformAscendC&, const ge::Shape&,
                     const ge::Shape& shape)
#undef ASCSIM_SPARE_SCRATCH

inline void GetRoundTmpBufferFactorSize(const platform_ascendc::PlatformAscendC& /*platform*/,
                                        std::uint32_t typeSize, std::uint32_t& maxLiveNodeCount,
                                        std::uint32_t& extraBuf) {
  GetRoundTmpBufferFactorSize(typeSize, maxLiveNodeCount, extraBuf);
}

inline std::uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/,
                                      std::uint32_t /*elemCount*/, std::uint32_t /*dataTypeSize*/) {
  return 0;
}

inline std::uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/,
                                    std::uint32_t elemCount, std::uint32_t /*dataTypeSize*/) {
  return 8 * elemCount;
}

inline void GetSortMaxMinTmpSize(const ge::Shape& shape, ge::DataType /*valueType*/,
                                 ge::DataType /*indexType*/, bool /*isReuseSource*/,
                                 const SortConfig& /*config*/, std::uint32_t& maxValue,
                                 std::uint32_t& minValue) {
  ascsim::spare_scratch(shape, 8, maxValue, minValue);
}

inline void GetSumMaxMinTmpSize(std::uint32_t n, std::uint32_t typeSize, bool /*isReuseSource*/,
                                std::uint32_t& maxSize, std::uint32_t& minSize) {
  ascsim::row_scratch(ascsim::abi::VectorCall::Sum, {1, n, n}, typeSize, maxSize, minSize);
}

inline bool GetRmsNormMaxMinTmpSize(const ge::Shape& shape, std::uint32_t typeSize,
                                    std::uint32_t& maxValue, std::uint32_t& minValue,
                                    bool isBasicBlock = false) {
  const ascsim::abi::RowShape rows = ascsim::rows_of(shape);
  ascsim::row_scratch(ascsim::abi::VectorCall::RmsNorm, rows, typeSize, maxValue, minValue);
  const bool basic = rows.length % 64 == 0 && rows.length < 2048 && rows.rows % 8 == 0;
  return rows.rows > 0 && (basic || !isBasicBlock);
}

inline bool GetRmsNormTilingInfo(const ge::Shape& shape, const ge::Shape& originalShape,
                                 std::uint32_t scratchBytes, std::uint32_t typeSize,
                                 RmsNormTiling& tiling, bool isBasicBlock = false) {
  std::uint32_t most = 0;
  std::uint32_t least = 0;
  if (!GetRmsNormMaxMinTmpSize(shape, typeSize, most, least, isBasicBlock) || scratchBytes < least)
    return false;
  const ascsim::abi::RowShape rows = ascsim::rows_of(shape);
  tiling = {};
  tiling.bLength = shape.GetDimNum() > 1 ? shape.GetDim(0) : 1;
  tiling.sLength = rows.rows / tiling.bLength;
  tiling.hLength = rows.length;
  tiling.originalHLength = ascsim::rows_of(originalShape).length;
  tiling.reciprocalOfHLength = 1.0F / static_cast<float>(tiling.originalHLength);
  return true;
}

}  // namespace AscendC
