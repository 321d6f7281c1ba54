// Sum, SoftMax, RmsNorm and Broadcast, which work on rows.
#pragma once

#include "sim/abi/system.h"
#include "sim/abi/vector_high_level.h"
#include "sim/ascendc/kernel_tiling/kernel_tiling.h"
#include "sim/ascendc/vector/operands.h"

namespace AscendC {

struct SumParams {
  uint32_t outter = 1;
  uint32_t inner;
  uint32_t n;
};

template <class T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>
void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src,
         const LocalTensor<uint8_t>& sharedTmpBuffer, const SumParams& params, ASCSIM_SITE) {
  ascsim::abi::sum_rows(ASCSIM_CALL(Sum), dst.ref(), src.ref(), &sharedTmpBuffer.ref(),
                        {params.outter, params.inner, params.n});
}

template <class T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>
void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SumParams& params,
         ASCSIM_SITE) {
  ascsim::abi::sum_rows(ASCSIM_CALL(Sum), dst.ref(), src.ref(), nullptr,
                        {params.outter, params.inner, params.n});
}

enum class SoftmaxMode { SOFTMAX_NORMAL = 0, SOFTMAX_OUTPUT_WITHOUT_BRC };

struct SoftmaxConfig {
  bool isCheckTiling = true;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
  SoftmaxMode mode = SoftmaxMode::SOFTMAX_NORMAL;
};
inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG{};

struct SoftMaxShapeInfo {
  uint32_t srcM = 0;
  uint32_t srcK = 0;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
};

}  // namespace AscendC

namespace ascsim {

// The shape is the argument's, or else the source tensor's own, or else the tiling's.
template <class T>
abi::RowShape softmax_shape(const AscendC::LocalTensor<T>& src, const SoftMaxTiling& tiling,
                            const AscendC::SoftMaxShapeInfo& given) {
  if (given.srcM != 0 && given.srcK != 0) return {given.srcM, given.srcK, given.oriSrcK};
  const AscendC::ShapeInfo info = src.GetShapeInfo();
  if (info.shapeDim == 0) return {tiling.srcM, tiling.srcK, tiling.srcK};
  abi::RowShape shape{1, info.shape[info.shapeDim - 1]};
  for (int axis = 0; axis + 1 < info.shapeDim; ++axis) shape.rows *= info.shape[axis];
  shape.length =
      info.originalShapeDim > 0 ? info.originalShape[info.originalShapeDim - 1] : shape.pitch;
  return shape;
}

template <class T>
void softmax(const AscendC::LocalTensor<T>& dst, const abi::UbRef* sums, const abi::UbRef* maxima,
             const AscendC::LocalTensor<T>& src, const abi::UbRef* scratch,
             const SoftMaxTiling& tiling, const AscendC::SoftMaxShapeInfo& shape, bool in_nz_format,
             Site site) {
  if (in_nz_format) abi::not_modelled("SoftMax on the NZ format", site);
  abi::softmax(ASCSIM_CALL(SoftMax), dst.ref(), sums, maxima, src.ref(), scratch,
               softmax_shape(src, tiling, shape));
}

inline abi::RowShape rms_norm_shape(const RmsNormTiling& tiling) {
  return {int64_t{tiling.bLength} * tiling.sLength, tiling.hLength, tiling.originalHLength};
}

}  // namespace ascsim

namespace AscendC {

template <class T, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, class U>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<U>& sum, const LocalTensor<U>& max,
             const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
             const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}, ASCSIM_SITE) {
  static_assert(std::is_same_v<U, T> || std::is_same_v<U, float>);
  ascsim::softmax(dst, &sum.ref(), &max.ref(), src, &sharedTmpBuffer.ref(), tiling, shape,
                  isDataFormatNZ, site);
}

template <class T, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, class U>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<U>& sum, const LocalTensor<U>& max,
             const LocalTensor<T>& src, const SoftMaxTiling& tiling,
             const SoftMaxShapeInfo& shape = {}, ASCSIM_SITE) {
  static_assert(std::is_same_v<U, T> || std::is_same_v<U, float>);
  ascsim::softmax(dst, &sum.ref(), &max.ref(), src, nullptr, tiling, shape, isDataFormatNZ, site);
}

template <class T, bool isReuseSource = false, bool isBasicBlock = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src,
             const LocalTensor<uint8_t>& sharedTmpBuffer, const SoftMaxTiling& tiling,
             const SoftMaxShapeInfo& shape = {}, ASCSIM_SITE) {
  ascsim::softmax(dst, nullptr, nullptr, src, &sharedTmpBuffer.ref(), tiling, shape, false, site);
}

template <class T, bool isReuseSource = false, bool isBasicBlock = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SoftMaxTiling& tiling,
             const SoftMaxShapeInfo& shape = {}, ASCSIM_SITE) {
  ascsim::softmax(dst, nullptr, nullptr, src, nullptr, tiling, shape, false, site);
}

template <class T, bool isBasicBlock = false>
void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma,
             const LocalTensor<uint8_t>& sharedTmpBuffer, ascsim::Exactly<T> epsilon,
             const RmsNormTiling& tiling, ASCSIM_SITE) {
  ascsim::abi::rms_norm(ASCSIM_CALL(RmsNorm), dst.ref(), src.ref(), gamma.ref(),
                        &sharedTmpBuffer.ref(), epsilon, ascsim::rms_norm_shape(tiling));
}

template <class T, bool isBasicBlock = false>
void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma,
             ascsim::Exactly<T> epsilon, const RmsNormTiling& tiling, ASCSIM_SITE) {
  ascsim::abi::rms_norm(ASCSIM_CALL(RmsNorm), dst.ref(), src.ref(), gamma.ref(), nullptr, epsilon,
                        ascsim::rms_norm_shape(tiling));
}

#define ASCSIM_BROADCAST(Name)                                                              \
  template <class T, int32_t dim, int32_t axis, bool isReuseSource = false>                 \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dstShape, \
            const uint32_t* srcShape, const LocalTensor<uint8_t>& = {}, ASCSIM_SITE) {      \
    static_assert(axis >= 0);                                                               \
    ascsim::abi::broadcast(ASCSIM_CALL_AS(Name, Broadcast), dst.ref(), src.ref(),           \
                           {dim, dstShape, srcShape, axis});                                \
  }
ASCSIM_BROADCAST(Broadcast)
ASCSIM_BROADCAST(BroadCast)
#undef ASCSIM_BROADCAST

struct BroadcastTiling {
  uint32_t rank = 0;
};

template <class T, int constRank = -1, uint32_t* constDstShape = nullptr,
          uint32_t* constSrcShape = nullptr>
void GetBroadcastTilingInfo(uint32_t rank, const uint32_t* /*dstShape*/,
                            const uint32_t* /*srcShape*/, bool srcInnerPad, BroadcastTiling& tiling,
                            ASCSIM_SITE) {
  if (srcInnerPad) ascsim::abi::not_modelled("Broadcast with srcInnerPad", site);
  tiling.rank = rank;
}

template <class T, int constRank = -1, uint32_t* constDstShape = nullptr,
          uint32_t* constSrcShape = nullptr, bool constSrcInnerPad = false>
void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dstShape,
               const uint32_t* srcShape, const BroadcastTiling* tiling, ASCSIM_SITE) {
  ascsim::abi::broadcast(ASCSIM_CALL(Broadcast), dst.ref(), src.ref(),
                         {static_cast<int>(tiling->rank), dstShape, srcShape});
}

}  // namespace AscendC
