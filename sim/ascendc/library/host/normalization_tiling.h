// The scratch sizes and the tilings of the normalisations.
#pragma once

#include "sim/ascendc/kernel_tiling/kernel_tiling.h"
#include "sim/ascendc/library/host/sizing.h"
#include "sim/ascendc/library/sequences/column_statistics.h"

namespace ascsim::library {

// From {B, S, H}, or from {B, S, H, H without its padding}.
inline Area norm_area(const ge::Shape& shape) {
  if (shape.GetDimNum() != 4) return area_of(shape);
  return {shape.GetDim(0) * shape.GetDim(1), shape.GetDim(2)};
}

template <class Tiling>
void tile_norm(const ge::Shape& shape, const ge::Shape& original, Tiling& tiling) {
  const Area area = norm_area(shape);
  tiling = {};
  tiling.bLength = shape.GetDimNum() > 1 ? shape.GetDim(0) : 1;
  tiling.sLength = area.rows / greater(tiling.bLength, 1);
  tiling.hLength = area.columns;
  tiling.originalHLength = area_of(original).columns;
}

inline NormArrays norm_arrays(uint32_t size, uint32_t scale_size, uint32_t statistic_size) {
  const Array rows = array_of(float_of(size));
  const Array scale = array_of(float_of(scale_size), Shaping::row);
  const Array statistic = array_of(float_of(statistic_size), Shaping::column);
  return {rows, rows, scale, scale, statistic, statistic, statistic};
}

inline ScratchRange norm_range(void (*record)(Formula&, const NormArrays&), Area area,
                               const NormArrays& arrays) {
  return range_of(area, [&](Formula& formula) { record(formula, arrays); });
}

inline ScratchRange deep_norm_range(const ge::Shape& shape, uint32_t size) {
  NormArrays arrays = norm_arrays(size, size, size);
  arrays.residual = arrays.x;
  return norm_range(record_layer_norm, norm_area(shape), arrays);
}
inline bool suits_deep_norm(Area area, bool basic_block) {
  return area.columns > 0 && area.columns <= 2040 &&
         (!basic_block || (area.columns % 64 == 0 && area.rows % 8 == 0));
}

inline ScratchRange layer_norm_gradient_range(const ge::Shape& shape, uint32_t size) {
  const NormArrays arrays = norm_arrays(size, size, size);
  return range_of(norm_area(shape), [&](Formula& formula) {
    record_layer_norm_gradient(formula, arrays, arrays.x, arrays.x);
  });
}

inline Area batch_area(const ge::Shape& shape, const ge::Shape& original) {
  return {original.GetDim(0), shape.GetShapeSize() / greater(shape.GetDim(0), 1)};
}
inline ScratchRange batch_norm_range(Area area, uint32_t size) {
  return ColumnSums::range(area, batch_norm_formulas(area, float_of(size)));
}
inline bool suits_batch_norm(Area area, uint32_t size, bool basic_block) {
  return area.rows > 0 && area.columns * size % kBlockBytes == 0 &&
         (!basic_block || (area.rows % 8 == 0 && area.columns % 64 == 0 && area.columns < 2048));
}

inline GroupNormTiling group_norm_tiling(const ge::Shape& shape, uint32_t size, uint32_t groups) {
  GroupNormTiling tiling;
  tiling.n = shape.GetDim(0);
  tiling.c = shape.GetDim(1);
  tiling.hw = shape.GetShapeSize() / greater(int64_t{tiling.n} * tiling.c, 1);
  tiling.g = groups;
  tiling.d = tiling.c / greater(groups, 1);
  tiling.hwAlignSize = round_up(tiling.hw, kBlockBytes / size_of(float_of(size)));
  tiling.dhwAlignSize = tiling.d * tiling.hwAlignSize;
  return tiling;
}
inline ScratchRange group_norm_range(const GroupNormTiling& tiling, uint32_t size) {
  if (tiling.dhwAlignSize == 0) return {};
  return range_of({1, tiling.dhwAlignSize}, [&](Formula& formula) {
    record_group_norm(formula, norm_arrays(size, size, size), {0, tiling.hw, tiling.hwAlignSize});
  });
}

inline ScratchRange welford_range(int64_t length, uint32_t size) {
  const Array floats = array_of(kFloat);
  return range_of({1, length}, [&](Formula& formula) {
    record_welford_update(formula, {floats, floats, floats, floats}, array_of(float_of(size)), 1);
  });
}
inline ScratchRange welford_total_range(int64_t length) {
  const Array total = array_of(kFloat, Shaping::column);
  const WelfordArrays arrays{total, total, array_of(kFloat), array_of(kFloat)};
  const auto range = [&](bool counted) {
    return range_of({1, length}, [&](Formula& f) {
      const Term counts = counted ? f.floats(array_of(kInt)) : head_and_tail(f, 0, 1, 1);
      record_welford_finalize(f, arrays, counts, 1, 1);
    });
  };
  return either(range(true), range(false));
}

}  // namespace ascsim::library

// clang-format off
#define ASCSIM_NORM_TILING(Name, Tiling)                                                           \
  ASCSIM_HOST(void, Name, (const ge::Shape& shape, uint32_t, uint32_t, bool, Tiling& tiling),      \
    tile_norm(shape, shape, tiling))
ASCSIM_NORM_TILING(GetLayerNormNDTilingInfo, LayerNormTiling)
ASCSIM_NORM_TILING(GetLayerNormNDTillingInfo, LayerNormTiling)
ASCSIM_NORM_TILING(GetLayerNormGradNDTilingInfo, LayerNormGradTiling)
ASCSIM_NORM_TILING(GetLayerNormGradBetaNDTilingInfo, LayerNormGradBetaTiling)
#undef ASCSIM_NORM_TILING

ASCSIM_SIZES(LayerNorm, (const ge::Shape& shape, uint32_t size, bool),
  norm_range(record_layer_norm, norm_area(shape), norm_arrays(size, size, size)))
ASCSIM_SIZES(LayerNorm, (const ge::Shape& shape, uint32_t size, bool, bool, bool),
  norm_range(record_layer_norm, area_of(shape), norm_arrays(size, size, 4)))
ASCSIM_HOST(void, GetLayerNormNDTilingInfo,
  (const ge::Shape& shape, uint32_t, uint32_t, bool, bool, LayerNormSeparateTiling& tiling),
  tiling = {};
  tiling.aLength = area_of(shape).rows;
  tiling.rLength = area_of(shape).columns)

ASCSIM_SIZES(Normalize,
  (const ge::Shape& shape, uint32_t scaleSize, uint32_t size, bool, bool, bool),
  either(norm_range(record_normalize, area_of(shape), norm_arrays(size, scaleSize, 4)),
         exactly(4 * kVectorBytes)))  // what a single row takes when it is read at any address
ASCSIM_SIZES(LayerNormGrad, (const ge::Shape& shape, uint32_t size, bool),
  layer_norm_gradient_range(shape, size))
ASCSIM_SIZES(LayerNormGradBeta, (const ge::Shape& shape, uint32_t size, bool),
  ColumnSums::range(norm_area(shape), product_formula(norm_area(shape), float_of(size))))

ASCSIM_HOST(bool, GetDeepNormMaxMinTmpSize,
  (const ge::Shape& shape, uint32_t size, bool, bool isBasicBlock, uint32_t& maxValue,
   uint32_t& minValue),
  report(deep_norm_range(shape, size), maxValue, minValue);
  return suits_deep_norm(norm_area(shape), isBasicBlock))
ASCSIM_HOST(bool, GetDeepNormTilingInfo,
  (const ge::Shape& shape, const ge::Shape& original, uint32_t scratchBytes, uint32_t size, bool,
   bool isBasicBlock, DeepNormTiling& tiling),
  tile_norm(shape, original, tiling);
  return suits_deep_norm(norm_area(shape), isBasicBlock) &&
         scratchBytes >= deep_norm_range(shape, size).least)

ASCSIM_HOST(bool, GetBatchNormMaxMinTmpSize,
  (const ge::Shape& shape, const ge::Shape& original, uint32_t size, bool, uint32_t& maxValue,
   uint32_t& minValue, bool isBasicBlock = false),
  report(batch_norm_range(batch_area(shape, original), size), maxValue, minValue);
  return suits_batch_norm(batch_area(shape, original), size, isBasicBlock))
ASCSIM_HOST(bool, GetBatchNormNDTilingInfo,
  (const ge::Shape& shape, const ge::Shape& original, uint32_t scratchBytes, uint32_t size, bool,
   BatchNormTiling& tiling, bool isBasicBlock = false),
  const Area area = batch_area(shape, original);
  tiling = {};
  tiling.originalBLength = area.rows;
  tiling.meanVarSize = area.columns;
  return suits_batch_norm(area, size, isBasicBlock) &&
         scratchBytes >= batch_norm_range(area, size).least)

ASCSIM_SIZES(GroupNorm, (const ge::Shape& shape, uint32_t size, bool, uint32_t groupNum),
  group_norm_range(group_norm_tiling(shape, size, groupNum), size))
ASCSIM_HOST(void, GetGroupNormNDTilingInfo,
  (const ge::Shape& shape, uint32_t, uint32_t size, bool, uint32_t groupNum,
   GroupNormTiling& tiling),
  tiling = group_norm_tiling(shape, size, groupNum))

ASCSIM_SIZES(WelfordUpdate, (const ge::Shape& shape, uint32_t size, uint32_t, bool, bool),
  welford_range(area_of(shape).columns, size))
ASCSIM_SIZES(WelfordFinalize, (const ge::Shape& shape, uint32_t, bool),
  welford_total_range(area_of(shape).columns))
// clang-format on
