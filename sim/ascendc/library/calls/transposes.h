// The high-level Transpose, whose scenes are numbered as in TransposeType, and TransData.
#pragma once

#include <tuple>

#include "sim/ascendc/kernel_tiling/kernel_tiling.h"
#include "sim/ascendc/library/calls/signature.h"
#include "sim/ascendc/library/sequences/transposes.h"
#include "sim/ascendc/vector/layout.h"

namespace AscendC {

template <class Source, class Result>
struct TransDataParams {
  Source srcLayout;
  Result dstLayout;
};

}  // namespace AscendC

namespace ascsim::library {

// The tiling has the source's extents, with 1 for those that it lacks at the front.
ASCSIM_PLANNING void transpose_scene(const LibraryCall& call, LocalRef dst, LocalRef src, int scene,
                                     const ConfusionTransposeTiling& tiling) {
  abi::require_rule(call, (scene >= 1 && scene <= 7) || (scene >= 13 && scene <= 16),
                    "a transposeType from 1 to 7 or from 13 to 16");
  if (scene >= 13) abi::require_3510(call, "this transposeType");
  const TypeSet types = scene <= 7 ? kWords : scene == 16 ? kInt8s : kWords | kAllFloats | kInt8s;
  CallSteps steps(call, src.type, on_both(types));
  const int64_t n = tiling.param1;
  const int64_t h = tiling.param2;
  int64_t w = tiling.param3;
  const int64_t bytes = bytes_in(tiling.param0 * n * h * w, src.type);
  steps.in_range("the size in the tiling", bytes, 1);
  steps.reads("src", src, bytes);
  steps.writes("dst", dst, bytes);
  if (scene <= 6) return move_heads(steps, {scene, tiling.param0, n, h, w}, dst, src);
  if (scene == 16) {
    // Pairs of bytes move together.
    steps.require(h % 16 == 0 && w % 2 == 0, "an H that is a multiple of 16, and an even W");
    dst.type = src.type = DataType::u16;
    w /= 2;
  }
  const int64_t size = size_of(src.type);
  const bool in_squares = h % kTransposeSide == 0 && w % kTransposeSide == 0 && size > 1;
  steps.require(in_squares || scene != 7, "an H and a W that are multiples of 16");
  if (scene == 14 && w * size % kBlockBytes == 0) {
    for (int64_t i = 0; i < n; ++i) {
      steps.convert({dst.advanced(i * w * size), n * w * size}, UbView{src, w * size}.from(i * h),
                    {h, w});
    }
  } else if (in_squares && scene != 14 && scene != 15) {
    for (int64_t i = 0; i < n; ++i) {
      transpose(steps, UbView{dst, h * size}.from(i * w), UbView{src, w * size}.from(i * h),
                {h, w});
    }
  } else {
    const Permutation order = permutation_for(scene, n, h, w);
    Formula formula({1, order.elements()});
    record_permutation(formula, order, {"dst", dst, Shaping::matrix},
                       {"src", src, Shaping::table, order.elements()});
    evaluate(steps, formula, InPlace::wrong);
  }
}

template <const TransDataConfig& config, class Params>
void trans_data(const LibraryCall& call, const LocalRef& dst, const LocalRef& src,
                const Params& params) {
  constexpr bool kToGroups = config.srcFormat == DataFormat::NCDHW;
  constexpr DataFormat kGrouped = kToGroups ? config.dstFormat : config.srcFormat;
  static_assert((kToGroups || config.dstFormat == DataFormat::NCDHW) &&
                    (kGrouped == DataFormat::NDC1HWC0 || kGrouped == DataFormat::FRACTAL_Z_3D),
                "TransData goes between NCDHW and either NDC1HWC0 or FRACTAL_Z_3D");
  const auto planar = std::get < kToGroups ? 0 : 1 > (std::tie(params.srcLayout, params.dstLayout));
  const Volume shape = std::apply(
      [](int64_t n, int64_t c, int64_t d, int64_t h, int64_t w) {
        return Volume{n, c, d, h * w, kGrouped == DataFormat::FRACTAL_Z_3D};
      },
      planar.GetShape());
  CallSteps steps(call, src.type, on_both(kInt16s | TypeSet(kHalf, DataType::bf16)));
  const int64_t bytes = 2 * shape.n * shape.c * shape.d * shape.plane;
  steps.reads("src", src, steps.in_range("the size of the shape", bytes, 1));
  steps.writes("dst", dst, bytes);
  regroup_channels(steps, shape, kToGroups ? src : dst, kToGroups ? dst : src, kToGroups);
}

}  // namespace ascsim::library

// clang-format off
#define ASCSIM_TRANSPOSE(Name)                                                                     \
  ASCSIM_DEFINE_BOTH(Name, (class T), (Ub<T> dst, Ub<T> src),                                      \
    (TransposeType transposeType, const ConfusionTransposeTiling& tiling),                         \
    transpose_scene(call, dst.ref(), src.ref(), static_cast<int>(transposeType), tiling))
ASCSIM_TRANSPOSE(Transpose)
ASCSIM_TRANSPOSE(ConfusionTranspose)
#undef ASCSIM_TRANSPOSE

ASCSIM_DEFINE_BOTH(TransData, (const TransDataConfig& config, class T, class Source, class Result),
  (Ub<T> dst, Ub<T> src), (const TransDataParams<Source, Result>& params),
  trans_data<config>(call, dst.ref(), src.ref(), params))
// clang-format on
