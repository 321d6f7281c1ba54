// The parameter structs of LoadData and Fill.
#pragma once

#include "sim/abi/cube_loads.h"
#include "sim/abi/given.h"
#include "sim/ascendc/base/types.h"

namespace AscendC {

struct LoadData2DParams {
  constexpr LoadData2DParams() = default;
  constexpr LoadData2DParams(int64_t start, int64_t repeats, int64_t sourceStride, int64_t stream,
                             int64_t destinationGap, bool transposes, int64_t descends)
      : startIndex(start),
        repeatTimes(repeats),
        srcStride(sourceStride),
        sid(stream),
        dstGap(destinationGap),
        ifTranspose(transposes),
        addrMode(descends),
        given{{repeats}} {}

  uint16_t startIndex = 0;
  uint8_t repeatTimes = 0;
  uint16_t srcStride = 0;
  uint8_t sid = 0;
  uint16_t dstGap = 0;
  bool ifTranspose = false;
  uint8_t addrMode = 0;
  ascsim::abi::Given<1> given;
};
using LoadData2dParams = LoadData2DParams;

struct LoadData2DParamsV2 {
  constexpr LoadData2DParamsV2() = default;
  constexpr LoadData2DParamsV2(int64_t mStart, int64_t kStart, int64_t mFractals, int64_t kFractals,
                               int64_t sourceStride, int64_t destinationStride, bool transposes,
                               int64_t stream)
      : mStartPosition(mStart),
        kStartPosition(kStart),
        mStep(mFractals),
        kStep(kFractals),
        srcStride(sourceStride),
        dstStride(destinationStride),
        ifTranspose(transposes),
        sid(stream) {}

  uint32_t mStartPosition = 0;
  uint32_t kStartPosition = 0;
  uint16_t mStep = 0;
  uint16_t kStep = 0;
  int32_t srcStride = 0;
  uint16_t dstStride = 0;
  bool ifTranspose = false;
  uint8_t sid = 0;
};

struct LoadData2dTransposeParams {
  constexpr LoadData2dTransposeParams() = default;
  constexpr LoadData2dTransposeParams(int64_t start, int64_t repeats, int64_t sourceStride,
                                      int64_t destinationGap, int64_t destinationFractalGap,
                                      int64_t descends = 0)
      : startIndex(start),
        repeatTimes(repeats),
        srcStride(sourceStride),
        dstGap(destinationGap),
        dstFracGap(destinationFractalGap),
        addrMode(descends),
        given{{repeats}} {}

  uint16_t startIndex = 0;
  uint8_t repeatTimes = 0;
  uint16_t srcStride = 0;
  uint16_t dstGap = 0;
  uint16_t dstFracGap = 0;
  uint8_t addrMode = 0;
  ascsim::abi::Given<1> given;
};

struct LoadData2dTransposeParamsV2 : LoadData2dTransposeParams {
  constexpr LoadData2dTransposeParamsV2() = default;
  constexpr LoadData2dTransposeParamsV2(int64_t start, int64_t repeats, int64_t sourceStride,
                                        int64_t destinationGap, int64_t destinationFractalGap,
                                        int64_t sourceFractalGap, int64_t descends)
      : LoadData2dTransposeParams(start, repeats, sourceStride, destinationGap,
                                  destinationFractalGap, descends),
        srcFracGap(sourceFractalGap) {}

  uint16_t srcFracGap = 0;
};

enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };

struct IsResetLoad3dConfig {
  bool isSetFMatrix = true;
  bool isSetPadding = true;
};
inline constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG;

template <class T>
struct LoadData3DParamsV2 {
  LoadData3DParamsV2() = default;
  LoadData3DParamsV2(const uint8_t pads[4], int64_t height, int64_t width, int64_t channels,
                     int64_t kLength, int64_t mLength, int64_t kStart, int64_t mStart,
                     int64_t stepW, int64_t stepH, int64_t filterWidth, int64_t filterHeight,
                     int64_t dilationW, int64_t dilationH, bool transposes, bool smallK, T padding,
                     bool longFilterW = false, bool longFilterH = false, bool usesRightMap = false)
      : padList{pads[0], pads[1], pads[2], pads[3]},
        l1H(height),
        l1W(width),
        channelSize(channels),
        kExtension(kLength),
        mExtension(mLength),
        kStartPt(kStart),
        mStartPt(mStart),
        strideW(stepW),
        strideH(stepH),
        filterW(filterWidth),
        filterH(filterHeight),
        dilationFilterW(dilationW),
        dilationFilterH(dilationH),
        enTranspose(transposes),
        enSmallK(smallK),
        padValue(padding),
        filterSizeW(longFilterW),
        filterSizeH(longFilterH),
        fMatrixCtrl(usesRightMap) {}

  uint8_t padList[4] = {};
  uint16_t l1H = 0;
  uint16_t l1W = 0;
  uint16_t channelSize = 0;
  uint16_t kExtension = 0;
  uint16_t mExtension = 0;
  uint16_t kStartPt = 0;
  uint16_t mStartPt = 0;
  uint8_t strideW = 1;
  uint8_t strideH = 1;
  uint8_t filterW = 1;
  uint8_t filterH = 1;
  uint8_t dilationFilterW = 1;
  uint8_t dilationFilterH = 1;
  bool enTranspose = false;
  bool enSmallK = false;
  T padValue{};
  bool filterSizeW = false;
  bool filterSizeH = false;
  bool fMatrixCtrl = false;
};

struct LoadData3DParamsV2Pro {
  constexpr LoadData3DParamsV2Pro() = default;
  constexpr LoadData3DParamsV2Pro(int64_t channels, bool transposes, bool smallK, bool longFilterW,
                                  bool longFilterH, bool usesRightMap, uint64_t extents,
                                  uint64_t filter)
      : channelSize(channels),
        enTranspose(transposes),
        enSmallK(smallK),
        filterSizeW(longFilterW),
        filterSizeH(longFilterH),
        fMatrixCtrl(usesRightMap),
        extConfig(extents),
        filterConfig(filter) {}

  uint16_t channelSize = 0;
  bool enTranspose = false;
  bool enSmallK = false;
  bool filterSizeW = false;
  bool filterSizeH = false;
  bool fMatrixCtrl = false;
  uint64_t extConfig = 0;                 // 16 bits each: kExtension, mExtension and their starts
  uint64_t filterConfig = 0x10101010101;  // a byte each: two strides, sizes and dilations
};

struct LoadDataRepeatParam {
  constexpr LoadDataRepeatParam() = default;
  constexpr LoadDataRepeatParam(int64_t stride, int64_t count, int64_t mode,
                                int64_t destinationStride = 0)
      : repeatStride(stride), repeatTime(count), repeatMode(mode), dstStride(destinationStride) {}

  uint16_t repeatStride = 0;
  uint8_t repeatTime = 1;
  uint8_t repeatMode = 0;
  uint16_t dstStride = 0;
};
using LoadDataRepeatParamWithStride = LoadDataRepeatParam;

// For block scaling, which is not modelled.
struct LoadData2DMxParams {
  constexpr LoadData2DMxParams() = default;
  constexpr LoadData2DMxParams(int64_t xStart, int64_t yStart, int64_t xCount, int64_t yCount,
                               int64_t sourceStride, int64_t destinationStride)
      : xStartPosition(xStart),
        yStartPosition(yStart),
        xStep(xCount),
        yStep(yCount),
        srcStride(sourceStride),
        dstStride(destinationStride) {}

  uint16_t xStartPosition = 0;
  uint16_t yStartPosition = 0;
  uint8_t xStep = 0;
  uint8_t yStep = 0;
  uint16_t srcStride = 0;
  uint16_t dstStride = 0;
};

template <class T>
struct InitConstValueParams {
  InitConstValueParams() = default;
  InitConstValueParams(int64_t repeats, T value) : repeatTimes(repeats), initValue(value) {}
  InitConstValueParams(int64_t repeats, int64_t blocks, int64_t gap, T value)
      : repeatTimes(repeats), blockNum(blocks), dstGap(gap), initValue(value) {}

  uint16_t repeatTimes = 0;
  uint16_t blockNum = 0;
  uint16_t dstGap = 0;
  T initValue{};
};

}  // namespace AscendC
