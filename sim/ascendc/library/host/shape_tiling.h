// The scratch sizes and the tilings of the calls that rearrange a tensor.
#pragma once

#include "sim/ascendc/kernel_tiling/kernel_tiling.h"
#include "sim/ascendc/library/host/sizing.h"
#include "sim/ascendc/library/sequences/transposes.h"

namespace ascsim::library {

inline ConfusionTransposeTiling transpose_tiling(const ge::Shape& shape) {
  const auto from_end = [&](std::size_t axis) {
    return axis < shape.GetDimNum() ? shape.GetDim(shape.GetDimNum() - 1 - axis) : 1;
  };
  ConfusionTransposeTiling tiling;
  tiling.param0 = from_end(3);
  tiling.param1 = from_end(2);
  tiling.param2 = from_end(1);
  tiling.param3 = from_end(0);
  return tiling;
}

inline ScratchRange transpose_range(const ge::Shape& shape, uint32_t size, int scene) {
  const ConfusionTransposeTiling t = transpose_tiling(shape);
  if (scene <= 6)
    return exactly(Heads{scene, t.param0, t.param1, t.param2, t.param3}.scratch_bytes(size));
  if (scene == 7) return {};
  const Permutation order = permutation_for(scene, t.param1, t.param2, t.param3);
  const Array elements = array_of(unsigned_of(size));
  return range_of({1, order.elements()}, [&](Formula& formula) {
    record_permutation(formula, order, elements, elements);
  });
}

}  // namespace ascsim::library

// clang-format off
// An offset for each element of a padded row.
ASCSIM_SIZES(Pad, (const ge::Shape& shape, uint32_t typeSize),
  exactly(4 * round_up(area_of(shape).columns, kBlockBytes / greater(typeSize, 1))))
ASCSIM_HOST(void, PadTilingFunc,
  (const ge::Shape& shape, const ge::Shape& original, uint32_t, uint32_t, PadTiling& tiling),
  tiling.srcHeight = area_of(shape).rows;
  tiling.srcWidth = area_of(shape).columns;
  tiling.srcOriWidth = area_of(original).columns)

ASCSIM_SIZES(UnPad, (const HostPlatform&, const ge::Shape&, uint32_t), ScratchRange{})
ASCSIM_HOST(void, UnPadTilingFunc,
  (const ge::Shape& shape, uint32_t, uint32_t, UnPadTiling& tiling),
  tiling.srcHeight = area_of(shape).rows;
  tiling.srcWidth = area_of(shape).columns)

#define ASCSIM_TRANSPOSE_TILING(Name)                                                              \
  ASCSIM_SIZES(Name, (const ge::Shape& shape, uint32_t size, uint32_t scene),                      \
    transpose_range(shape, size, scene))                                                           \
  ASCSIM_HOST(void, Get##Name##TilingInfo,                                                         \
    (const ge::Shape& shape, uint32_t, uint32_t, uint32_t, ConfusionTransposeTiling& tiling),      \
    tiling = transpose_tiling(shape))
ASCSIM_TRANSPOSE_TILING(Transpose)
ASCSIM_TRANSPOSE_TILING(ConfusionTranspose)
#undef ASCSIM_TRANSPOSE_TILING
ASCSIM_HOST(void, GetConfusionTransposeOnlyTilingInfo,
  (const ge::Shape& shape, uint32_t, uint32_t, ConfusionTransposeTiling& tiling),
  tiling = transpose_tiling(shape))

ASCSIM_HOST(bool, GetTransDataMaxMinTmpSize,
  (const HostPlatform&, const ge::Shape& src, const ge::Shape& dst, ge::DataType type,
   const AscendC::TransDataConfig& config, uint32_t& maxValue, uint32_t& minValue),
  const ge::Shape& planar = config.srcFormat == AscendC::DataFormat::NCDHW ? src : dst;
  const Volume volume{1, 1, 1, planar.GetDim(3) * planar.GetDim(4), false};
  report(exactly(volume.scratch_bytes()), maxValue, minValue);
  return planar.GetDimNum() == 5 && size_of(type_for(type)) == 2)
// clang-format on
