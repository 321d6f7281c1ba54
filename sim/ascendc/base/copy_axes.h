// Copies over several axes: NDDMA, slices and the NZ layout.
#pragma once

#include "sim/ascendc/base/copy.h"

namespace AscendC {

struct NdDmaConfig {
  static constexpr uint16_t unsetPad = 0xFFFF;

  bool isNearestValueMode = false;
  uint16_t loopLpSize = unsetPad;  // if set, for every axis
  uint16_t loopRpSize = unsetPad;
  bool ascOptimize = false;
};
inline constexpr NdDmaConfig kDefaultNdDmaConfig;

template <uint8_t dim>
struct NdDmaLoopInfo {
  uint64_t loopSrcStride[dim] = {};
  uint32_t loopDstStride[dim] = {};
  uint32_t loopSize[dim] = {};
  uint8_t loopLpSize[dim] = {};
  uint8_t loopRpSize[dim] = {};
};

template <class T, uint8_t dim>
struct NdDmaParams {
  NdDmaLoopInfo<dim> loopInfo;
  T constantValue{};
};

using MultiCopyConfig = NdDmaConfig;
template <uint8_t dim>
using MultiCopyLoopInfo = NdDmaLoopInfo<dim>;
template <class T, uint8_t dim>
using MultiCopyParams = NdDmaParams<T, dim>;

template <class T, uint8_t dim, const NdDmaConfig& config = kDefaultNdDmaConfig>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
              const NdDmaParams<T, dim>& params, ASCSIM_SITE) {
  const NdDmaLoopInfo<dim>& loops = params.loopInfo;
  const auto pad = [](uint16_t all, uint8_t own) {
    return all == NdDmaConfig::unsetPad ? own : all;
  };
  ascsim::abi::CopyAxis axes[dim];
  for (int axis = 0; axis < dim; ++axis) {
    axes[axis] = {loops.loopSize[axis], static_cast<int64_t>(loops.loopSrcStride[axis]),
                  loops.loopDstStride[axis],
                  pad(ASCSIM_VALUE_OF(config).loopLpSize, loops.loopLpSize[axis]),
                  pad(ASCSIM_VALUE_OF(config).loopRpSize, loops.loopRpSize[axis])};
  }
  ascsim::abi::copy_axes(dst.ref(), src.ref(), axes, dim,
                         ASCSIM_VALUE_OF(config).isNearestValueMode,
                         ascsim::element_bits(params.constantValue), site);
}

// The cache that it empties is not modelled.
inline void NdDmaDci(ASCSIM_SITE) { ascsim::abi::simple_call("NdDmaDci", true, site); }

using SliceInfo = ascsim::abi::Slice;

template <class T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const SliceInfo dstSlices[],
              const SliceInfo srcSlices[], int64_t rank = 1, ASCSIM_SITE) {
  ascsim::abi::copy_slices(dst.ref(), src.ref(), true, dstSlices, srcSlices, rank, site);
}
template <class T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const SliceInfo dstSlices[],
              const SliceInfo srcSlices[], int64_t rank = 1, ASCSIM_SITE) {
  ascsim::abi::copy_slices(src.ref(), dst.ref(), false, dstSlices, srcSlices, rank, site);
}

// These have constructors, so that a braced list of four or five values never matches them.
struct Nd2NzParams {
  Nd2NzParams() = default;
  Nd2NzParams(int64_t matrices, int64_t rows, int64_t columns, int64_t srcMatrixStride,
              int64_t srcRowStride, int64_t dstColumnStride, int64_t dstRowStride,
              int64_t dstMatrixStride)
      : ndNum(matrices),
        nValue(rows),
        dValue(columns),
        srcNdMatrixStride(srcMatrixStride),
        srcDValue(srcRowStride),
        dstNzC0Stride(dstColumnStride),
        dstNzNStride(dstRowStride),
        dstNzMatrixStride(dstMatrixStride),
        given{{srcMatrixStride, srcRowStride, dstMatrixStride}} {}

  uint16_t ndNum = 0;
  uint16_t nValue = 0;
  uint16_t dValue = 0;
  uint16_t srcNdMatrixStride = 0;
  uint16_t srcDValue = 0;
  uint16_t dstNzC0Stride = 0;
  uint16_t dstNzNStride = 0;
  uint16_t dstNzMatrixStride = 0;
  ascsim::abi::Given<3> given;

  // Not part of Ascend C: what the runtime is given.
  ascsim::abi::NdToNz shape() const {
    return {ndNum,
            nValue,
            dValue,
            given.meant(0, srcNdMatrixStride),
            given.meant(1, srcDValue),
            dstNzC0Stride,
            dstNzNStride,
            given.meant(2, dstNzMatrixStride)};
  }
};
struct Nz2NdParamsFull : ascsim::abi::NzToNd {
  Nz2NdParamsFull() = default;
  Nz2NdParamsFull(uint16_t matrices, uint16_t rows, uint16_t columns, uint16_t srcMatrixStride,
                  uint16_t srcColumnStride, uint16_t dstRowStride, uint16_t dstMatrixStride)
      : NzToNd{matrices,        rows,         columns,        srcMatrixStride,
               srcColumnStride, dstRowStride, dstMatrixStride} {}
};

template <class T, bool enableSmallC0 = false>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Nd2NzParams& params,
              ASCSIM_SITE) {
  if (enableSmallC0) ascsim::abi::not_modelled("DataCopy with enableSmallC0", site);
  ascsim::abi::copy_to_fractal(dst.ref(), src.ref(), params.shape(), site);
}
template <class T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Nz2NdParamsFull& params,
              ASCSIM_SITE) {
  ascsim::abi::copy_from_fractal(dst.ref(), src.ref(), params, site);
}

}  // namespace AscendC
