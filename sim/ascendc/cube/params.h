// The parameter structs of the cube's calls. They let shared headers build, and nothing reads them.
#pragma once

#include "sim/ascendc/base/refusal.h"

// clang-format off
enum QuantMode_t : uint8_t {
  NoQuant, F322F16, F322BF16, DEQF16, VDEQF16, QF322B8_PRE, VQF322B8_PRE, REQ8, VREQ8, QF322F16_PRE,
  VQF322F16_PRE, QF322BF16_PRE, VQF322BF16_PRE, QF322F32_PRE, VQF322F32_PRE
};

namespace AscendC {

enum class BlockMode : uint8_t {
  BLOCK_MODE_NORMAL, BLOCK_MODE_MATRIX, BLOCK_MODE_VECTOR, BLOCK_MODE_SMALL_CHANNEL,
  BLOCK_MODE_DEPTHWISE
};
enum class DeqScale : uint8_t { DEQ_NONE, DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16 };
enum class CO2Layout : uint8_t { NZ, ROW_MAJOR, COLUMN_MAJOR };
enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };
enum class HF32Mode : uint8_t { DISABLE, ENABLE };
enum class HF32TransMode : uint8_t { NEAREST_EVEN, NEAREST_ZERO };

struct FixpipeConfig {
  CO2Layout format;
  bool isToUB = false;
};
inline constexpr FixpipeConfig CFG_NZ{CO2Layout::NZ};
inline constexpr FixpipeConfig CFG_ROW_MAJOR{CO2Layout::ROW_MAJOR};
inline constexpr FixpipeConfig CFG_COLUMN_MAJOR{CO2Layout::COLUMN_MAJOR};

struct IsResetLoad3dConfig {
  bool isSetFMatrix = true;
  bool isSetPadding = true;
};

// NOLINTBEGIN(bugprone-macro-parentheses,cppcoreguidelines-pro-type-member-init)
// Toolkits differ in the constructors that they give these, so each takes any arguments.
#define ASCSIM_PARAMS(Name, ...)                                 \
  struct Name {                                                  \
    Name() = default;                                            \
    template <class... Values>                                   \
    Name(::ascsim::IgnoredArgument, const Values&... /*rest*/) {} \
    __VA_ARGS__;                                                 \
  };

ASCSIM_PARAMS(MmadParams,
  uint16_t m, n, k; int32_t fmOffset; uint8_t unitFlag;
  bool cmatrixInitVal, cmatrixSource, isBias, disableGemv, kDirectionAlign, enSsparse, enWinogradA,
       enWinogradB)

ASCSIM_PARAMS(LoadData2DParams,
  uint16_t startIndex, srcStride, dstGap; uint8_t repeatTimes, sid, addrMode; bool ifTranspose)
ASCSIM_PARAMS(LoadData2DParamsV2,
  uint32_t mStartPosition, kStartPosition; uint16_t mStep, kStep, dstStride; int32_t srcStride;
  uint8_t sid; bool ifTranspose)
ASCSIM_PARAMS(LoadData2DMxParams,
  uint16_t xStartPosition, yStartPosition, srcStride, dstStride; uint8_t xStep, yStep)
ASCSIM_PARAMS(LoadData2dTransposeParams,
  uint16_t startIndex, srcStride, dstGap, dstFracGap; uint8_t repeatTimes, addrMode)
ASCSIM_PARAMS(LoadData2dTransposeParamsV2,
  uint16_t startIndex, srcStride, dstGap, dstFracGap, srcFracGap; uint8_t repeatTimes, addrMode)
template <class T>
ASCSIM_PARAMS(LoadData3DParamsV2,
  uint16_t l1H, l1W, channelSize, kExtension, mExtension, kStartPt, mStartPt;
  uint8_t padList[4], strideW, strideH, filterW, filterH, dilationFilterW, dilationFilterH;
  bool enTranspose, enSmallK, filterSizeW, filterSizeH, fMatrixCtrl; T padValue)
ASCSIM_PARAMS(LoadData3DParamsV2Pro,
  uint16_t channelSize; uint64_t extConfig, filterConfig;
  bool enTranspose, enSmallK, filterSizeW, filterSizeH, fMatrixCtrl)
ASCSIM_PARAMS(LoadDataRepeatParam, uint16_t repeatStride, dstStride; uint8_t repeatTime, repeatMode)
template <class T>
ASCSIM_PARAMS(InitConstValueParams, uint16_t repeatTimes, blockNum, dstGap; T initValue)
ASCSIM_PARAMS(Dn2NzParams,
  uint16_t dnNum, nValue, dstNzC0Stride, dstNzNStride; uint32_t dValue, dstNzMatrixStride;
  uint64_t srcDnMatrixStride, srcDValue)
using LoadData2dParams = LoadData2DParams;

ASCSIM_PARAMS(Nz2NdParams,
  bool nz2ndEn; uint16_t ndNum, srcNdStride, originalNSize; uint32_t dstNdStride)
template <class T>
ASCSIM_PARAMS(FixpipeParams,
  uint16_t cburstNum, burstLen, srcStride; uint32_t dstStride; uint8_t unitFlag; bool reluEn;
  Nz2NdParams nz2ndParams; struct { QuantMode_t quantPre; uint64_t deqScalar; } quantParams)
ASCSIM_PARAMS(FixpipeParamsV220,
  uint16_t nSize, mSize, srcStride, ndNum, srcNdStride, dstNdStride; uint32_t dstStride;
  QuantMode_t quantPre; uint64_t deqScalar; uint8_t unitFlag; bool reluEn, isChannelSplit)
template <CO2Layout format = CO2Layout::ROW_MAJOR>
ASCSIM_PARAMS(FixpipeParamsArch3510,
  uint16_t nSize, mSize, srcStride; uint32_t dstStride; QuantMode_t quantPre; uint64_t deqScalar;
  uint8_t unitFlag, dualDstCtl; bool reluEn, isChannelSplit, subBlockId;
  struct {
    uint32_t ndNum, srcNdStride, dstNdStride, dnNum, srcNzMatrixStride, dstDnMatrixStride,
             srcNzC0Stride;
  } params)
template <CO2Layout format = CO2Layout::ROW_MAJOR>
using FixpipeParamsC310 = FixpipeParamsArch3510<format>;
ASCSIM_PARAMS(DataCopyCO12DstParams,
  uint16_t nSize, mSize, srcStride; uint32_t dstStride; QuantMode_t quantPre;
  uint8_t sid, unitFlag, clipReluPre, eltWiseOp, reluPre; bool channelSplit, nz2ndEn)

ASCSIM_PARAMS(DataCopyEnhancedParams,
  BlockMode blockMode; DeqScale deqScale; uint64_t deqValue, deqTensorAddr;
  uint8_t sidStoreMode, padMode; bool isRelu)
#undef ASCSIM_PARAMS
// NOLINTEND(bugprone-macro-parentheses,cppcoreguidelines-pro-type-member-init)
// clang-format on

}  // namespace AscendC
