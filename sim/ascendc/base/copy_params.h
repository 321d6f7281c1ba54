// The parameter structs of DataCopy and DataCopyPad.
#pragma once

#include "sim/abi/copies.h"
#include "sim/abi/given.h"
#include "sim/ascendc/base/language.h"
#include "sim/ascendc/base/types.h"

namespace AscendC {

struct DataCopyParams {
  constexpr DataCopyParams() : srcStride(0), dstStride(0) {}
  constexpr DataCopyParams(int64_t count, int64_t length, int64_t sourceGap, int64_t destinationGap)
      : blockCount(count),
        blockLen(length),
        srcStride(sourceGap),
        dstStride(destinationGap),
        given{{count, length, sourceGap, destinationGap}} {}

  uint16_t blockCount = 1;
  uint16_t blockLen = 0;
  union {
    uint16_t srcStride;
    uint16_t srcGap;
  };
  union {
    uint16_t dstStride;
    uint16_t dstGap;
  };
  ascsim::abi::Given<4> given;
};

struct DataCopyExtParams {
  using Stride = std::conditional_t<__NPU_ARCH__ == 2201, uint32_t, int64_t>;

  constexpr DataCopyExtParams() = default;
  constexpr DataCopyExtParams(int64_t count, int64_t length, int64_t sourceGap,
                              int64_t destinationGap, int64_t reserved)
      : blockCount(count),
        blockLen(length),
        srcStride(sourceGap),
        dstStride(destinationGap),
        rsv(reserved),
        given{{count, length, sourceGap, destinationGap}} {}

  uint16_t blockCount = 1;
  uint32_t blockLen = 0;
  Stride srcStride = 0;
  Stride dstStride = 0;
  uint32_t rsv = 0;
  ascsim::abi::Given<4> given;
};

template <class T>
struct DataCopyPadExtParams {
  constexpr DataCopyPadExtParams() = default;
  constexpr DataCopyPadExtParams(bool pad, int64_t left, int64_t right, T value)
      : isPad(pad),
        leftPadding(left),
        rightPadding(right),
        paddingValue(value),
        given{{left, right}} {}

  bool isPad = false;
  uint8_t leftPadding = 0;
  uint8_t rightPadding = 0;
  T paddingValue{};
  ascsim::abi::Given<2> given;
};

// Its value is an element's bits.
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
  using DataCopyPadExtParams::DataCopyPadExtParams;
};

enum class PaddingMode : uint8_t { Normal = 0, Compact };
enum class DataCopyMVType : uint8_t { UB_TO_OUT = 0, OUT_TO_UB = 1 };

struct LoopModeParams {
  uint32_t loop1Size = 0;
  uint32_t loop2Size = 0;
  uint64_t loop1SrcStride = 0;
  uint64_t loop1DstStride = 0;
  uint64_t loop2SrcStride = 0;
  uint64_t loop2DstStride = 0;
};

}  // namespace AscendC

namespace ascsim {

template <class Params>
constexpr abi::Bursts bursts_of(abi::Bursts::Form form, const Params& params) {
  const abi::Given<4>& given = params.given;
  return {form, given.meant(0, params.blockCount), given.meant(1, params.blockLen),
          given.meant(2, params.srcStride), given.meant(3, params.dstStride)};
}

template <class T>
abi::Padding padding_of(const AscendC::DataCopyPadExtParams<T>& params) {
  return {params.isPad, params.given.meant(0, params.leftPadding),
          params.given.meant(1, params.rightPadding), element_bits(params.paddingValue)};
}

}  // namespace ascsim
