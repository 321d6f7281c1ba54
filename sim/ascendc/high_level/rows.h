// Sum, RmsNorm and Broadcast, which work on rows.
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

}  // namespace AscendC

namespace ascsim {

inline abi::RowShape rms_norm_shape(const RmsNormTiling& tiling) {
  return {int64_t{tiling.bLength} * tiling.sLength, tiling.hLength, tiling.originalHLength};
}

}  // namespace ascsim

namespace AscendC {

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
