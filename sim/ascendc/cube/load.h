// LoadData, which moves fractals into L0A and L0B, and Fill.
#pragma once

#include "sim/ascendc/base/global_tensor.h"
#include "sim/ascendc/base/local_tensor.h"
#include "sim/ascendc/base/refusal.h"
#include "sim/ascendc/cube/load_params.h"

namespace ascsim {

template <class Params>
constexpr abi::cube::FractalSeries series_of(const Params& params, bool transposes) {
  return {params.startIndex,    params.given.meant(0, params.repeatTimes),
          params.srcStride,     params.dstGap,
          params.addrMode != 0, transposes};
}

template <class T>
void load_image(const char* call, const abi::LocalRef& to, const abi::LocalRef& from,
                const AscendC::LoadData3DParamsV2<T>& params, AscendC::IsResetLoad3dConfig config,
                Site site) {
  const uint8_t* pads = params.padList;
  const abi::cube::FeatureMap map{params.l1H, params.l1W, {pads[0], pads[1], pads[2], pads[3]}};
  const uint64_t padding = element_bits(params.padValue);
  const int pixels = (params.filterW + (params.filterSizeW ? 256 : 0)) *
                     (params.filterH + (params.filterSizeH ? 256 : 0));
  abi::cube::load_image(
      call, to, from,
      {params.channelSize, params.mStartPt, params.kStartPt, params.mExtension, params.kExtension,
       pixels, params.strideW != 1 || params.strideH != 1, params.enTranspose, params.fMatrixCtrl},
      config.isSetFMatrix ? &map : nullptr, config.isSetPadding ? &padding : nullptr, site);
}

}  // namespace ascsim

namespace AscendC {

template <class T, template <class> class From>
void LoadData(const LocalTensor<T>& dst, const From<T>& src, const LoadData2DParams& params,
              ASCSIM_SITE) {
  ascsim::abi::cube::load(dst.ref(), src.ref(), ascsim::series_of(params, params.ifTranspose),
                          site);
}

template <class T, template <class> class From>
void LoadData(const LocalTensor<T>& dst, const From<T>& src, const LoadData2DParamsV2& params,
              ASCSIM_SITE) {
  const ascsim::abi::cube::FractalBlock block{
      params.mStartPosition, params.kStartPosition, params.mStep,      params.kStep,
      params.srcStride,      params.dstStride,      params.ifTranspose};
  ascsim::abi::cube::load(dst.ref(), src.ref(), block, site);
}

template <class T>
void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const LoadData2dTransposeParams& params, ASCSIM_SITE) {
  ascsim::abi::cube::load_squares(dst.ref(), src.ref(), ascsim::series_of(params, true),
                                  {params.dstFracGap}, site);
}
template <class T>
void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const LoadData2dTransposeParamsV2& params, ASCSIM_SITE) {
  ascsim::abi::cube::load_squares(dst.ref(), src.ref(), ascsim::series_of(params, true),
                                  {params.dstFracGap, params.srcFracGap, true}, site);
}

template <class T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG,
          class U = PrimT<T>>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src,
              const LoadData3DParamsV2<U>& params, ASCSIM_SITE) {
  ascsim::load_image("LoadData", dst.ref(), src.ref(), params, ASCSIM_VALUE_OF(config), site);
}
template <class T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG,
          class U = PrimT<T>>
void LoadDataWithStride(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                        const LoadData3DParamsV2<U>& params, ASCSIM_SITE) {
  ascsim::load_image("LoadDataWithStride", dst.ref(), src.ref(), params, ASCSIM_VALUE_OF(config),
                     site);
}
// `Params` is deduced, so that a braced list of eight values always means a LoadData2DParamsV2.
template <class T, class Params,
          std::enable_if_t<std::is_same_v<Params, LoadData3DParamsV2Pro>, int> = 0>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Params& params,
              ASCSIM_SITE) {
  const auto extent = [&](int field) { return uint16_t(params.extConfig >> 16 * field); };
  const auto filter = [&](int field) { return uint8_t(params.filterConfig >> 8 * field); };
  const uint8_t pads[4] = {};
  const LoadData3DParamsV2<uint8_t> fields(
      pads, 0, 0, params.channelSize, extent(0), extent(1), extent(2), extent(3), filter(0),
      filter(1), filter(2), filter(3), 1, 1, params.enTranspose, false, 0, params.filterSizeW,
      params.filterSizeH, params.fMatrixCtrl);
  ascsim::load_image("LoadData", dst.ref(), src.ref(), fields, {false, false}, site);
}

template <class..., class Tensor, class Scales>
[[gnu::always_inline]] inline void LoadData(ascsim::IgnoredArgument /*dst*/, const Tensor& /*src*/,
                                            const Scales& /*scales*/,
                                            const LoadData2DParamsV2& /*params*/,
                                            const LoadData2DMxParams& /*scaling*/, ASCSIM_SITE) {
  ASCSIM_NOT_MODELLED("block scaling (LoadData with LoadData2DMxParams)");
}

inline void SetFmatrix(int64_t height, int64_t width, const uint8_t pads[4], FmatrixMode mode,
                       ASCSIM_SITE) {
  ascsim::abi::cube::set_feature_map({height, width, {pads[0], pads[1], pads[2], pads[3]}},
                                     mode == FmatrixMode::FMATRIX_RIGHT, site);
}
template <class T>
void SetLoadDataPaddingValue(T value, ASCSIM_SITE) {
  ascsim::abi::cube::set_image_padding(ascsim::element_bits(value), site);
}
#define ASCSIM_REPEAT_SETTER(Name)                                                                 \
  inline void Name(const LoadDataRepeatParam& params, ASCSIM_SITE) {                               \
    ascsim::abi::cube::set_image_repeats(                                                          \
        #Name, {params.repeatStride, params.repeatTime, params.repeatMode != 0, params.dstStride}, \
        site);                                                                                     \
  }
ASCSIM_REPEAT_SETTER(SetLoadDataRepeat)
ASCSIM_REPEAT_SETTER(SetLoadDataRepeatWithStride)
#undef ASCSIM_REPEAT_SETTER
inline void SetLoadDataBoundary(int64_t bytes, ASCSIM_SITE) {
  ascsim::abi::cube::set_image_boundary(bytes, site);
}

// InitConstValue is the older name.
#define ASCSIM_CUBE_FILL(Name)                                                               \
  template <class T, class U = PrimT<T>>                                                     \
  void Name(const LocalTensor<T>& dst, const InitConstValueParams<U>& params, ASCSIM_SITE) { \
    ascsim::abi::cube::fill(#Name, dst.ref(),                                                \
                            {ascsim::abi::Bursts::Form::blocks, params.repeatTimes,          \
                             params.blockNum, 0, params.dstGap},                             \
                            ascsim::element_bits(params.initValue), site);                   \
  }
ASCSIM_CUBE_FILL(Fill)
ASCSIM_CUBE_FILL(InitConstValue)
#undef ASCSIM_CUBE_FILL

}  // namespace AscendC
