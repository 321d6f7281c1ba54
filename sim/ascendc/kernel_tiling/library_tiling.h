// The tiling structs of the calls in sim/ascendc/library. The calls read only the shapes, and plan
// by the scratch space that they are given; the other fields keep the device's layout.
#pragma once

#include <cstdint>

#include "sim/ascendc/register/tilingdata_base.h"

namespace AscendC {
namespace tiling {

// clang-format off
#define ASCSIM_COUNT(name) TILING_DATA_FIELD_DEF(std::uint32_t, name)
#define ASCSIM_INT(name) TILING_DATA_FIELD_DEF(std::int32_t, name)
#define ASCSIM_SHORT(name) TILING_DATA_FIELD_DEF(std::uint16_t, name)
#define ASCSIM_REAL(name) TILING_DATA_FIELD_DEF(float, name)

// DeepNormTiling has the same fields as LayerNormTiling.
#define ASCSIM_LAYER_NORM_FIELDS                                                                   \
  ASCSIM_COUNT(bLength) ASCSIM_COUNT(sLength) ASCSIM_COUNT(hLength) ASCSIM_COUNT(originalHLength)  \
  ASCSIM_COUNT(inputXSize) ASCSIM_COUNT(meanVarSize) ASCSIM_COUNT(numberOfTmpBuf)                  \
  ASCSIM_COUNT(meanTmpTensorPos) ASCSIM_COUNT(meanTmpTensorSize)                                   \
  ASCSIM_COUNT(varianceTmpTensorPos) ASCSIM_COUNT(varianceTmpTensorSize) ASCSIM_COUNT(tmpBufSize)  \
  ASCSIM_COUNT(oneTmpSize) ASCSIM_COUNT(firstTmpStartPos) ASCSIM_COUNT(secondTmpStartPos)          \
  ASCSIM_COUNT(thirdTmpStartPos) ASCSIM_COUNT(loopRound) ASCSIM_COUNT(inputRoundSize)              \
  ASCSIM_COUNT(inputTailSize) ASCSIM_COUNT(inputTailPos) ASCSIM_COUNT(meanVarRoundSize)            \
  ASCSIM_COUNT(meanVarTailSize) ASCSIM_COUNT(meanVarTailPos) ASCSIM_COUNT(bshCurLength)            \
  ASCSIM_COUNT(bsCurLength) ASCSIM_REAL(lastDimValueBack)

BEGIN_TILING_DATA_DEF(LayerNormTiling)
  ASCSIM_LAYER_NORM_FIELDS
END_TILING_DATA_DEF

BEGIN_TILING_DATA_DEF(LayerNormSeparateTiling)
  ASCSIM_COUNT(aLength) ASCSIM_COUNT(rLength) ASCSIM_COUNT(halfAddRepeatTimes)
  ASCSIM_COUNT(rHeadLength) ASCSIM_REAL(k2Rec) ASCSIM_REAL(k2RRec) ASCSIM_COUNT(inputXSize)
  ASCSIM_COUNT(meanVarSize) ASCSIM_COUNT(numberOfTmpBuf) ASCSIM_COUNT(varianceTmpTensorPos)
  ASCSIM_COUNT(varianceTmpTensorSize) ASCSIM_COUNT(tmpBufSize) ASCSIM_COUNT(oneTmpSize)
  ASCSIM_COUNT(firstTmpStartPos) ASCSIM_COUNT(secondTmpStartPos) ASCSIM_COUNT(thirdTmpStartPos)
  ASCSIM_COUNT(loopRound) ASCSIM_COUNT(inputRoundSize) ASCSIM_COUNT(inputTailSize)
  ASCSIM_COUNT(inputTailPos) ASCSIM_COUNT(meanVarRoundSize) ASCSIM_COUNT(meanVarTailSize)
  ASCSIM_COUNT(meanVarTailPos) ASCSIM_COUNT(arCurLength) ASCSIM_COUNT(aCurLength)
  ASCSIM_REAL(rValueBack)
END_TILING_DATA_DEF

BEGIN_TILING_DATA_DEF(LayerNormGradTiling)
  ASCSIM_COUNT(stackBufferSize) ASCSIM_COUNT(bLength) ASCSIM_COUNT(sLength) ASCSIM_COUNT(hLength)
  ASCSIM_COUNT(originalHLength) ASCSIM_COUNT(oneCalSize) ASCSIM_COUNT(nohCalSize)
  ASCSIM_COUNT(loopNum) ASCSIM_COUNT(tailSize) ASCSIM_COUNT(nohTailSize)
  ASCSIM_COUNT(tmpTensorBSHPos) ASCSIM_COUNT(tmpTensorBSHSize) ASCSIM_COUNT(pdVarTensorPos)
  ASCSIM_COUNT(pdVarTensorSize) ASCSIM_COUNT(pdMeanTensorPos) ASCSIM_COUNT(pdMeanTensorSize)
  ASCSIM_COUNT(x1TensorPos) ASCSIM_COUNT(x1TensorSize) ASCSIM_COUNT(x2TensorPos)
  ASCSIM_COUNT(x2TensorSize) ASCSIM_COUNT(x3TensorPos) ASCSIM_COUNT(x3TensorSize)
  ASCSIM_COUNT(tmpTensorPos) ASCSIM_COUNT(tmpTensorSize) ASCSIM_COUNT(tmpTensor1Pos)
  ASCSIM_COUNT(tmpTensor1Size) ASCSIM_COUNT(tmpTensor2Pos) ASCSIM_COUNT(tmpTensor2Size)
  ASCSIM_COUNT(lastDimValueBack) ASCSIM_COUNT(lastDimValueBackMulTwo)
END_TILING_DATA_DEF

BEGIN_TILING_DATA_DEF(LayerNormGradBetaTiling)
  ASCSIM_COUNT(stackBufferSize) ASCSIM_COUNT(bLength) ASCSIM_COUNT(sLength) ASCSIM_COUNT(hLength)
  ASCSIM_COUNT(originalHLength) ASCSIM_COUNT(bshLength) ASCSIM_COUNT(bsLength)
  ASCSIM_COUNT(oneCalSize) ASCSIM_COUNT(numberOfTmpBuf) ASCSIM_COUNT(loopRound)
  ASCSIM_COUNT(inputTailSize) ASCSIM_COUNT(inputTailPos) ASCSIM_COUNT(bsTailSize)
  ASCSIM_COUNT(bshCurLength) ASCSIM_COUNT(bsCurLength) ASCSIM_COUNT(gammaTempTensorPos)
  ASCSIM_COUNT(betaTempTensorPos) ASCSIM_COUNT(inputDyTmpTensorPos)
  ASCSIM_COUNT(resForGammaTmpTensorPos) ASCSIM_COUNT(reserved)
END_TILING_DATA_DEF

BEGIN_TILING_DATA_DEF(DeepNormTiling)
  ASCSIM_LAYER_NORM_FIELDS
END_TILING_DATA_DEF

BEGIN_TILING_DATA_DEF(BatchNormTiling)
  ASCSIM_COUNT(originalBLength) ASCSIM_COUNT(meanVarSize) ASCSIM_COUNT(meanTmpTensorPos)
  ASCSIM_COUNT(varianceTmpTensorPos) ASCSIM_COUNT(tmpBufSize) ASCSIM_COUNT(oneTmpSize)
  ASCSIM_COUNT(firstTmpStartPos) ASCSIM_COUNT(secondTmpStartPos) ASCSIM_COUNT(thirdTmpStartPos)
  ASCSIM_COUNT(loopRound) ASCSIM_COUNT(inputTailSize) ASCSIM_COUNT(inputTailPos)
  ASCSIM_COUNT(meanVarTailSize) ASCSIM_COUNT(meanVarTailPos) ASCSIM_COUNT(bshCurLength)
  ASCSIM_COUNT(shCurLength) ASCSIM_REAL(firstDimValueBack) ASCSIM_COUNT(castHalfRepStride)
  ASCSIM_COUNT(shCurLengthBlockNum) ASCSIM_COUNT(castHalfOutRepStride)
END_TILING_DATA_DEF

BEGIN_TILING_DATA_DEF(GroupNormTiling)
  ASCSIM_COUNT(n) ASCSIM_COUNT(c) ASCSIM_COUNT(hw) ASCSIM_COUNT(g) ASCSIM_COUNT(d)
  ASCSIM_COUNT(hwAlignSize) ASCSIM_COUNT(dhwAlignSize) ASCSIM_COUNT(inputXSize)
  ASCSIM_COUNT(meanVarSize) ASCSIM_COUNT(numberOfTmpBuf) ASCSIM_COUNT(meanTmpTensorPos)
  ASCSIM_COUNT(meanTmpTensorSize) ASCSIM_COUNT(varianceTmpTensorPos)
  ASCSIM_COUNT(varianceTmpTensorSize) ASCSIM_COUNT(tmpBufSize) ASCSIM_COUNT(oneTmpSize)
  ASCSIM_COUNT(firstTmpStartPos) ASCSIM_COUNT(secondTmpStartPos) ASCSIM_COUNT(thirdTmpStartPos)
  ASCSIM_COUNT(loopRound) ASCSIM_COUNT(inputRoundSize) ASCSIM_COUNT(inputTailSize)
  ASCSIM_COUNT(inputTailPos) ASCSIM_COUNT(meanVarRoundSize) ASCSIM_COUNT(meanVarTailSize)
  ASCSIM_COUNT(meanVarTailPos) ASCSIM_COUNT(bshCurLength) ASCSIM_COUNT(bsCurLength)
  ASCSIM_REAL(factor) TILING_DATA_FIELD_DEF(bool, smallShape)
END_TILING_DATA_DEF

BEGIN_TILING_DATA_DEF(TopkTiling)
  ASCSIM_INT(tmpLocalSize) ASCSIM_INT(allDataSize) ASCSIM_INT(innerDataSize)
  ASCSIM_COUNT(sortRepeat) ASCSIM_INT(mrgSortRepeat) ASCSIM_INT(kAlignFourBytes)
  ASCSIM_INT(kAlignTwoBytes) ASCSIM_INT(maskOffset) ASCSIM_INT(maskVreducev2FourBytes)
  ASCSIM_INT(maskVreducev2TwoBytes) ASCSIM_INT(mrgSortSrc1offset) ASCSIM_INT(mrgSortSrc2offset)
  ASCSIM_INT(mrgSortSrc3offset) ASCSIM_INT(mrgSortTwoQueueSrc1Offset)
  ASCSIM_INT(mrgFourQueueTailPara1) ASCSIM_INT(mrgFourQueueTailPara2) ASCSIM_INT(srcIndexOffset)
  ASCSIM_COUNT(copyUbToUbBlockCount) ASCSIM_INT(topkMrgSrc1MaskSizeOffset)
  ASCSIM_INT(topkNSmallSrcIndexOffset) ASCSIM_COUNT(vreduceValMask0) ASCSIM_COUNT(vreduceValMask1)
  ASCSIM_COUNT(vreduceIdxMask0) ASCSIM_COUNT(vreduceIdxMask1) ASCSIM_SHORT(vreducehalfValMask0)
  ASCSIM_SHORT(vreducehalfValMask1) ASCSIM_SHORT(vreducehalfValMask2)
  ASCSIM_SHORT(vreducehalfValMask3) ASCSIM_SHORT(vreducehalfValMask4)
  ASCSIM_SHORT(vreducehalfValMask5) ASCSIM_SHORT(vreducehalfValMask6)
  ASCSIM_SHORT(vreducehalfValMask7)
END_TILING_DATA_DEF

// The fields of the rest are not documented, so these are ours.
BEGIN_TILING_DATA_DEF(LogSoftMaxTiling)
  ASCSIM_COUNT(srcM) ASCSIM_COUNT(srcK)
END_TILING_DATA_DEF

BEGIN_TILING_DATA_DEF(PadTiling)
  ASCSIM_COUNT(srcHeight) ASCSIM_COUNT(srcWidth) ASCSIM_COUNT(srcOriWidth)
END_TILING_DATA_DEF

BEGIN_TILING_DATA_DEF(UnPadTiling)
  ASCSIM_COUNT(srcHeight) ASCSIM_COUNT(srcWidth)
END_TILING_DATA_DEF

BEGIN_TILING_DATA_DEF(ConfusionTransposeTiling)
  ASCSIM_COUNT(param0) ASCSIM_COUNT(param1) ASCSIM_COUNT(param2) ASCSIM_COUNT(param3)
END_TILING_DATA_DEF

#undef ASCSIM_COUNT
#undef ASCSIM_INT
#undef ASCSIM_SHORT
#undef ASCSIM_REAL
#undef ASCSIM_LAYER_NORM_FIELDS
// clang-format on

}  // namespace tiling

using tiling::BatchNormTiling, tiling::ConfusionTransposeTiling, tiling::DeepNormTiling,
    tiling::GroupNormTiling, tiling::LayerNormGradBetaTiling, tiling::LayerNormGradTiling,
    tiling::LayerNormSeparateTiling, tiling::LayerNormTiling, tiling::LogSoftMaxTiling,
    tiling::PadTiling, tiling::TopkTiling, tiling::UnPadTiling;

}  // namespace AscendC
