// The parameter structs of Fixpipe, and of DataCopy from L0C.
#pragma once

#include "sim/abi/cube_sums.h"
#include "sim/ascendc/base/types.h"

namespace AscendC {

struct FixpipeConfig {
  CO2Layout format;
  bool isToUB = false;
};
inline constexpr FixpipeConfig CFG_NZ{CO2Layout::NZ};
inline constexpr FixpipeConfig CFG_ROW_MAJOR{CO2Layout::ROW_MAJOR};
inline constexpr FixpipeConfig CFG_COLUMN_MAJOR{CO2Layout::COLUMN_MAJOR};

struct FixpipeParamsV220 {
  constexpr FixpipeParamsV220() = default;
  constexpr FixpipeParamsV220(int64_t n, int64_t m, int64_t sourceStride, int64_t destinationStride,
                              bool relu, QuantMode_t mode = NoQuant, uint64_t scale = 0,
                              int64_t matrices = 1, int64_t sourceMatrixStride = 0,
                              int64_t destinationMatrixStride = 0, int64_t flag = 0)
      : nSize(n),
        mSize(m),
        srcStride(sourceStride),
        dstStride(destinationStride),
        quantPre(mode),
        deqScalar(scale),
        ndNum(matrices),
        srcNdStride(sourceMatrixStride),
        dstNdStride(destinationMatrixStride),
        reluEn(relu),
        unitFlag(flag) {}

  uint16_t nSize = 0;
  uint16_t mSize = 0;
  uint16_t srcStride = 0;
  uint32_t dstStride = 0;
  QuantMode_t quantPre = NoQuant;
  uint64_t deqScalar = 0;
  uint16_t ndNum = 1;
  uint16_t srcNdStride = 0;
  uint16_t dstNdStride = 0;
  bool reluEn = false;
  uint8_t unitFlag = 0;
  bool isChannelSplit = false;
};
using FixpipeParamsM300 = FixpipeParamsV220;

// The 950's structure has three fields, and the older FixpipeParams uses all five.
struct Nz2NdParams {
  constexpr Nz2NdParams() = default;
  constexpr Nz2NdParams(int64_t matrices, int64_t sourceStride, int64_t destinationStride)
      : ndNum(matrices), srcNdStride(sourceStride), dstNdStride(destinationStride) {}
  constexpr Nz2NdParams(bool enable, int64_t matrices, int64_t sourceStride,
                        int64_t destinationStride, int64_t columns)
      : nz2ndEn(enable),
        ndNum(matrices),
        srcNdStride(sourceStride),
        dstNdStride(destinationStride),
        originalNSize(columns) {}

  bool nz2ndEn = false;
  uint16_t ndNum = 1;
  uint16_t srcNdStride = 0;
  uint32_t dstNdStride = 0;
  uint16_t originalNSize = 0;
};

struct Nz2DnParams {
  constexpr Nz2DnParams() = default;
  constexpr Nz2DnParams(int64_t matrices, int64_t sourceStride, int64_t destinationStride,
                        int64_t rowStride)
      : dnNum(matrices),
        srcNzMatrixStride(sourceStride),
        dstDnMatrixStride(destinationStride),
        srcNzC0Stride(rowStride) {}

  uint16_t dnNum = 1;
  uint16_t srcNzMatrixStride = 0;
  uint32_t dstDnMatrixStride = 0;
  uint16_t srcNzC0Stride = 0;
};

template <CO2Layout format = CO2Layout::ROW_MAJOR>
struct FixpipeParamsArch3510 {
  constexpr FixpipeParamsArch3510() = default;
  constexpr FixpipeParamsArch3510(int64_t n, int64_t m, int64_t sourceStride,
                                  int64_t destinationStride)
      : nSize(n), mSize(m), srcStride(sourceStride), dstStride(destinationStride) {}

  uint16_t nSize = 0;
  uint16_t mSize = 0;
  uint16_t srcStride = 0;
  uint32_t dstStride = 0;
  QuantMode_t quantPre = NoQuant;
  uint64_t deqScalar = 0;
  bool reluEn = false;
  uint8_t unitFlag = 0;
  std::conditional_t<format == CO2Layout::NZ, uint8_t,
                     std::conditional_t<format == CO2Layout::ROW_MAJOR, Nz2NdParams, Nz2DnParams>>
      params{};
  uint8_t dualDstCtl = 0;  // the vendor's Fixpipe pages misspell it as dualDstCtrl
  bool subBlockId = false;
  bool isChannelSplit = false;
};
template <CO2Layout format = CO2Layout::ROW_MAJOR>
using FixpipeParamsC310 = FixpipeParamsArch3510<format>;

// The structure of older toolkits. Each burst is one column of fractals, in blocks of L0C.
template <class Sum>
struct FixpipeParams {
  struct Quantisation {
    QuantMode_t quantPre = NoQuant;
    uint64_t deqScalar = 0;
  };

  constexpr FixpipeParams() = default;
  constexpr FixpipeParams(int64_t bursts, int64_t length, int64_t sourceGap,
                          int64_t destinationStride)
      : cburstNum(bursts), burstLen(length), srcStride(sourceGap), dstStride(destinationStride) {}

  uint16_t cburstNum = 0;
  uint16_t burstLen = 1;
  uint16_t srcStride = 0;  // a gap, in fractals
  uint32_t dstStride = 0;  // for NZ a gap in blocks, and for ND the elements of a row
  Quantisation quantParams;
  bool reluEn = false;
  Nz2NdParams nz2ndParams;
  uint8_t unitFlag = 0;
};

struct DataCopyCO12DstParams {
  constexpr DataCopyCO12DstParams() = default;
  constexpr DataCopyCO12DstParams(int64_t n, int64_t m, int64_t destinationStride,
                                  int64_t sourceStride, QuantMode_t mode, int64_t relu, bool splits,
                                  bool toRows)
      : nSize(n),
        mSize(m),
        dstStride(destinationStride),
        srcStride(sourceStride),
        quantPre(mode),
        reluPre(relu),
        channelSplit(splits),
        nz2ndEn(toRows) {}

  uint8_t sid = 0;
  uint16_t nSize = 0;
  uint16_t mSize = 0;
  uint32_t dstStride = 0;
  uint16_t srcStride = 0;
  uint8_t unitFlag = 0;
  QuantMode_t quantPre = NoQuant;
  uint8_t reluPre = 0;
  bool channelSplit = false;
  bool nz2ndEn = false;
  // These two have no effect on these chips.
  uint8_t clipReluPre = 0;
  uint8_t eltWiseOp = 0;
};

}  // namespace AscendC
