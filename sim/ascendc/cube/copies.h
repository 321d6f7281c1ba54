// The forms of DataCopy that only the cube's memories have. base/copy.h has those that UB shares.
#pragma once

#include "sim/abi/cube_loads.h"
#include "sim/ascendc/base/buffers.h"
#include "sim/ascendc/base/copy_axes.h"
#include "sim/ascendc/base/refusal.h"

namespace AscendC {

// From L1 to BT, where a bias of 16 bits becomes a float.
template <class T, class U, std::enable_if_t<!std::is_same_v<T, U>, int> = 0>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyParams& params,
              ASCSIM_SITE) {
  ascsim::abi::copy(dst.ref(), src.ref(), ascsim::bursts_of(ascsim::CopyForm::blocks, params),
                    site);
}

template <class T, uint8_t subBlockId = 0>
void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count,
                    ASCSIM_SITE) {
  ascsim::abi::cube::copy_to_ub(dst.ref(), src.ref(), ascsim::bursts_of<T>(count), subBlockId,
                                site);
}
template <class T, uint8_t subBlockId = 0>
void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                    const DataCopyParams& params, ASCSIM_SITE) {
  ascsim::abi::cube::copy_to_ub(
      dst.ref(), src.ref(), ascsim::bursts_of(ascsim::CopyForm::blocks, params), subBlockId, site);
}

// The matrix in GM is stored column by column.
struct Dn2NzParams {
  constexpr Dn2NzParams() = default;
  constexpr Dn2NzParams(int64_t matrices, int64_t rows, int64_t columns, int64_t srcMatrixStride,
                        int64_t srcColumnStride, int64_t dstColumnStride, int64_t dstRowStride,
                        int64_t dstMatrixStride)
      : dnNum(matrices),
        nValue(rows),
        dValue(columns),
        srcDnMatrixStride(srcMatrixStride),
        srcDValue(srcColumnStride),
        dstNzC0Stride(dstColumnStride),
        dstNzNStride(dstRowStride),
        dstNzMatrixStride(dstMatrixStride) {}

  uint16_t dnNum = 0;
  uint16_t nValue = 0;
  uint32_t dValue = 0;
  uint64_t srcDnMatrixStride = 0;
  uint64_t srcDValue = 0;
  uint16_t dstNzC0Stride = 0;
  uint16_t dstNzNStride = 0;
  uint32_t dstNzMatrixStride = 0;
};

// `Params` is deduced, so that a braced list always means an Nd2NzParams.
template <class T, bool enableSmallC0 = false, class Params,
          std::enable_if_t<std::is_same_v<Params, Dn2NzParams>, int> = 0>
[[gnu::always_inline]] inline void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                                            const Params& params, ASCSIM_SITE) {
  if constexpr (enableSmallC0) ASCSIM_NOT_MODELLED("DataCopy with enableSmallC0");
  ascsim::abi::copy_to_fractal(
      dst.ref(), src.ref(),
      {params.dnNum, params.nValue, params.dValue, static_cast<int64_t>(params.srcDnMatrixStride),
       static_cast<int64_t>(params.srcDValue), params.dstNzC0Stride, params.dstNzNStride,
       params.dstNzMatrixStride, true},
      site);
}

// From UB to L1.
template <class T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src,
              std::enable_if_t<sizeof(T) != 0, const Nd2NzParams&> params, ASCSIM_SITE) {
  ascsim::abi::copy_to_fractal(dst.ref(), src.ref(), params.shape(), site);
}
template <class T>
[[gnu::always_inline]] inline void DataCopyPad(const LocalTensor<T>& /*dst*/,
                                               const LocalTensor<T>& /*src*/,
                                               const DataCopyExtParams& /*params*/,
                                               const Nd2NzParams& /*shape*/, ASCSIM_SITE) {
  ASCSIM_NOT_MODELLED("DataCopyPad from UB to L1, which goes through the Matmul server");
}

enum class BlockMode : uint8_t {
  BLOCK_MODE_NORMAL,
  BLOCK_MODE_MATRIX,
  BLOCK_MODE_VECTOR,
  BLOCK_MODE_SMALL_CHANNEL,
  BLOCK_MODE_DEPTHWISE
};
enum class DeqScale : uint8_t { DEQ_NONE, DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16 };

// On these chips the fields have no effect, and the copy is a plain one.
struct DataCopyEnhancedParams {
  DataCopyEnhancedParams() = default;
  template <class... Values>
  DataCopyEnhancedParams(ascsim::IgnoredArgument /*first*/, const Values&... /*rest*/) {}

  BlockMode blockMode = BlockMode::BLOCK_MODE_NORMAL;
  DeqScale deqScale = DeqScale::DEQ_NONE;
  uint64_t deqValue = 0;
  uint64_t deqTensorAddr = 0;
  uint8_t sidStoreMode = 0;
  uint8_t padMode = 0;
  bool isRelu = false;
};

template <class T, class U, template <class> class To, template <class> class From>
void DataCopy(const To<T>& dst, const From<U>& src, const DataCopyParams& params,
              const DataCopyEnhancedParams& /*enhanced*/, ASCSIM_SITE) {
  if constexpr (std::is_same_v<T, U>) {
    DataCopy(dst, src, params, site);
  } else {
    ascsim::abi::retired_call("DataCopy that converts by DataCopyEnhancedParams", site);
  }
}

template <TPosition position, int32_t depth = 1, auto mask = 0>
using TSCM = TQueBind<position, TPosition::TSCM, depth, mask>;

}  // namespace AscendC
