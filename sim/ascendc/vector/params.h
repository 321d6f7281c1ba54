// The parameter structs that give a vector call's strides, in blocks from start to start.
#pragma once

#include <cstdint>

#include "sim/abi/given.h"

namespace AscendC {

struct UnaryRepeatParams {
  constexpr UnaryRepeatParams() = default;
  constexpr UnaryRepeatParams(int64_t dstBlock, int64_t srcBlock, int64_t dstRepeat,
                              int64_t srcRepeat, bool secondHalf = false)
      : dstBlkStride(dstBlock),
        srcBlkStride(srcBlock),
        dstRepStride(dstRepeat),
        srcRepStride(srcRepeat),
        halfBlock(secondHalf),
        given{{dstBlock, srcBlock, dstRepeat, srcRepeat}} {}

  uint32_t blockNumber = 8;
  uint16_t dstBlkStride = 1;
  uint16_t srcBlkStride = 1;
  uint8_t dstRepStride = 8;
  uint8_t srcRepStride = 8;
  bool repeatStrideMode = false;
  bool strideSizeMode = false;
  bool halfBlock = false;
  ascsim::abi::Given<4> given;
};

struct BinaryRepeatParams {
  constexpr BinaryRepeatParams() = default;
  constexpr BinaryRepeatParams(int64_t dstBlock, int64_t src0Block, int64_t src1Block,
                               int64_t dstRepeat, int64_t src0Repeat, int64_t src1Repeat)
      : dstBlkStride(dstBlock),
        src0BlkStride(src0Block),
        src1BlkStride(src1Block),
        dstRepStride(dstRepeat),
        src0RepStride(src0Repeat),
        src1RepStride(src1Repeat),
        given{{dstBlock, src0Block, src1Block, dstRepeat, src0Repeat, src1Repeat}} {}

  uint32_t blockNumber = 8;
  uint8_t dstBlkStride = 1;
  uint8_t src0BlkStride = 1;
  uint8_t src1BlkStride = 1;
  uint8_t dstRepStride = 8;
  uint8_t src0RepStride = 8;
  uint8_t src1RepStride = 8;
  bool repeatStrideMode = false;
  bool strideSizeMode = false;
  ascsim::abi::Given<6> given;
};

struct CopyRepeatParams {
  constexpr CopyRepeatParams() = default;
  constexpr CopyRepeatParams(int64_t dstBlock, int64_t srcBlock, int64_t dstRepeat,
                             int64_t srcRepeat)
      : dstStride(dstBlock),
        srcStride(srcBlock),
        dstRepeatSize(dstRepeat),
        srcRepeatSize(srcRepeat),
        given{{dstBlock, srcBlock, dstRepeat, srcRepeat}} {}

  uint16_t dstStride = 1;
  uint16_t srcStride = 1;
  uint16_t dstRepeatSize = 8;
  uint16_t srcRepeatSize = 8;
  ascsim::abi::Given<4> given;
};

struct GatherMaskParams {
  constexpr GatherMaskParams() = default;
  constexpr GatherMaskParams(int64_t src0Block, int64_t repeats, int64_t src0Repeat,
                             int64_t src1Repeat)
      : src0BlockStride(src0Block),
        repeatTimes(repeats),
        src0RepeatStride(src0Repeat),
        src1RepeatStride(src1Repeat),
        given{{src0Block, repeats, src0Repeat, src1Repeat}} {}

  uint8_t src0BlockStride = 1;
  uint16_t repeatTimes = 0;
  uint16_t src0RepeatStride = 8;
  uint8_t src1RepeatStride = 8;
  ascsim::abi::Given<4> given;
};

}  // namespace AscendC

namespace ascsim {

// The strides of a call whose source has none.
template <class Stride>
struct ResultStrides {
  constexpr ResultStrides() = default;
  constexpr ResultStrides(int64_t block, int64_t repeat)
      : dstBlkStride(block), dstRepStride(repeat), given{{block, repeat}} {}

  uint32_t blockNumber = 8;
  Stride dstBlkStride = 1;
  Stride dstRepStride = 8;
  abi::Given<2> given;
};

}  // namespace ascsim

namespace AscendC {

using BrcbRepeatParams = ascsim::ResultStrides<uint16_t>;
using GatherRepeatParams = ascsim::ResultStrides<uint8_t>;

}  // namespace AscendC
