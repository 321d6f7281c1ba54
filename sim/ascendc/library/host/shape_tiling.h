// The scratch sizes and the tilings of the calls that rearrange a tensor.
#pragma once

#include "sim/ascendc/kernel_tiling/kernel_tiling.h"
#include "sim/ascendc/library/host/sizing.h"

// clang-format off
// An offset for each element of a padded row.
ASCSIM_SIZES(Pad, (const ge::Shape& shape, uint32_t typeSize),
  exactly(4 * round_up(area_of(shape).columns, kBlockBytes / greater(typeSize, 1))))
ASCSIM_HOST(void, PadTilingFunc,
  (const ge::Shape& shape, const ge::Shape& original, uint32_t, uint32_t, PadTiling& tiling),
  tiling.srcHeight = area_of(shape).rows;
  tiling.srcWidth = area_of(shape).columns;
  tiling.srcOriWidth = area_of(original).columns)

ASCSIM_SIZES(UnPad, (const Platform&, const ge::Shape&, uint32_t), ScratchRange{})
ASCSIM_HOST(void, UnPadTilingFunc, (const ge::Shape& shape, uint32_t, uint32_t, UnPadTiling& tiling),
  tiling.srcHeight = area_of(shape).rows;
  tiling.srcWidth = area_of(shape).columns)
// clang-format on
