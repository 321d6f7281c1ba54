// The scratch sizes and the tilings of the softmax calls.
#pragma once

#include "sim/abi/vector_high_level.h"
#include "sim/ascendc/kernel_tiling/kernel_tiling.h"
#include "sim/ascendc/library/formulas/softmax.h"
#include "sim/ascendc/library/host/sizing.h"

namespace ascsim::library {

// Rows of 16 elements suit every type and format.
inline Area softmax_area(const ge::Shape& shape) {
  return {area_of(shape).rows, round_up(area_of(shape).columns, 16)};
}

inline SoftmaxArrays softmax_arrays(const Array& rows, const Array& statistic, bool updates) {
  const Array earlier = updates ? statistic : Array{};
  const Array decay = updates ? array_of(rows.type(), statistic.layout) : Array{};
  return {rows, rows, statistic, statistic, earlier, earlier, decay, earlier};
}

// The size functions are not told the format, so the least size suits both. The most is that of
// the ND format. record(formula, rows) writes the formula.
template <class Record>
ScratchRange in_either_format(const ge::Shape& shape, uint32_t size, Record&& record) {
  const auto range = [&](Shaping layout) {
    return range_of(softmax_area(shape),
                    [&](Formula& formula) { record(formula, array_of(float_of(size), layout)); });
  };
  return either(range(Shaping::matrix), exactly(range(Shaping::fractal).least));
}

inline ScratchRange softmax_range(SoftmaxFormula record, const ge::Shape& shape, uint32_t size,
                                  uint32_t statistic_size, bool updates, bool compact = false) {
  const Array statistic =
      array_of(float_of(statistic_size), compact ? Shaping::column : Shaping::blocks);
  return in_either_format(shape, size, [&](Formula& formula, const Array& rows) {
    record(formula, softmax_arrays(rows, statistic, updates));
  });
}

// For SoftMax, whose ND form the runtime sizes, and for SimpleSoftMax.
inline ScratchRange plain_softmax_range(const ge::Shape& shape, uint32_t size) {
  const Area area = softmax_area(shape);
  const auto bytes = [&](int64_t rows) {
    return abi::scratch_bytes(VectorCall::SoftMax, {rows, area.columns, area_of(shape).columns},
                              static_cast<int>(size));
  };
  const ScratchRange others =
      either(softmax_range(record_softmax<SoftmaxResult::shares>, shape, size, size, false),
             softmax_range(record_simple_softmax, shape, size, size, true));
  return either({bytes(1), bytes(area.rows)}, exactly(others.least));
}

inline ScratchRange shifted_softmax_range(const ge::Shape& shape, bool updates) {
  return range_of(softmax_area(shape), [&](Formula& formula) {
    const Array statistic = array_of(kFloat, Shaping::blocks);
    record_shifted_softmax(formula, softmax_arrays(array_of(kHalf), statistic, updates),
                           {statistic, statistic});
  });
}

inline ScratchRange softmax_gradient_range(const ge::Shape& shape, uint32_t size, bool only_sums) {
  return in_either_format(shape, size, [&](Formula& formula, const Array& rows) {
    record_softmax_gradient(formula, only_sums ? array_of(rows.type(), Shaping::blocks) : rows,
                            rows, rows);
  });
}

inline void tile_softmax(const ge::Shape& shape, uint32_t statistic_size, SoftMaxTiling& tiling) {
  tiling = {};
  tiling.srcM = tiling.outMaxM = area_of(shape).rows;
  tiling.srcK = area_of(shape).columns;
  tiling.srcSize = tiling.srcM * tiling.srcK;
  tiling.outMaxK = statistic_size > 0 ? kBlockBytes / statistic_size : 0;
  tiling.outMaxSize = tiling.outMaxM * tiling.outMaxK;
}

}  // namespace ascsim::library

// clang-format off
ASCSIM_EACH_SIZE(SoftMax, (const ge::Shape& shape, uint32_t size, bool),
  plain_softmax_range(shape, size))
ASCSIM_HOST(void, SoftMaxTilingFunc,
  (const ge::Shape& shape, uint32_t size, uint32_t, SoftMaxTiling& tiling),
  tile_softmax(shape, size, tiling))
ASCSIM_HOST(bool, IsBasicBlockInSoftMax, (const SoftMaxTiling& tiling, uint32_t size = 2),
  return tiling.srcK < 2048 && tiling.srcK % 64 == 0 &&
  int64_t{tiling.srcK} * size >= kVectorBytes &&
         tiling.srcM % 8 == 0)

ASCSIM_EACH_SIZE(LogSoftMax, (const ge::Shape& shape, uint32_t size, bool),
  softmax_range(record_softmax<SoftmaxResult::logarithms>, shape, size, size, false))
ASCSIM_HOST(void, LogSoftMaxTilingFunc,
  (const ge::Shape& shape, uint32_t, uint32_t, LogSoftMaxTiling& tiling),
  tiling.srcM = area_of(shape).rows;
  tiling.srcK = area_of(shape).columns)

ASCSIM_EACH_SIZE(SoftMaxFlash, (const ge::Shape& shape, uint32_t size, bool isUpdate, bool),
  softmax_range(record_softmax<SoftmaxResult::shares>, shape, size, size, isUpdate))
ASCSIM_HOST(void, SoftMaxFlashTilingFunc,
  (const ge::Shape& shape, uint32_t size, uint32_t, SoftMaxTiling& tiling, bool = false),
  tile_softmax(shape, size, tiling))

#define ASCSIM_FLASH_PARAMETERS                                                                    \
  (const ge::Shape& shape, uint32_t size, uint32_t statisticSize, bool isUpdate, bool = false,     \
   bool isFlashOutputBrc = false)
ASCSIM_EACH_SIZE(SoftMaxFlashV2, ASCSIM_FLASH_PARAMETERS,
  softmax_range(record_softmax<SoftmaxResult::exponentials>, shape, size, statisticSize, isUpdate,
                isFlashOutputBrc))
#undef ASCSIM_FLASH_PARAMETERS
ASCSIM_HOST(void, SoftMaxFlashV2TilingFunc,
  (const ge::Shape& shape, uint32_t, uint32_t statisticSize, uint32_t, SoftMaxTiling& tiling, bool,
   bool = false, bool = false),
  tile_softmax(shape, statisticSize, tiling))

ASCSIM_HOST(void, GetSoftMaxFlashV3MaxMinTmpSize,
  (const ge::Shape& shape, uint32_t, uint32_t, uint32_t& maxValue, uint32_t& minValue,
   bool isUpdate, bool = false),
  report(shifted_softmax_range(shape, isUpdate), maxValue, minValue))
ASCSIM_HOST(void, SoftMaxFlashV3TilingFunc,
  (const ge::Shape& shape, uint32_t, uint32_t statisticSize, uint32_t, SoftMaxTiling& tiling, bool,
   bool = false),
  tile_softmax(shape, statisticSize, tiling))

ASCSIM_EACH_SIZE(SoftMaxGrad, (const ge::Shape& shape, uint32_t size, bool isFront, bool),
  softmax_gradient_range(shape, size, isFront))
ASCSIM_HOST(void, SoftMaxGradTilingFunc,
  (const ge::Shape& shape, uint32_t size, uint32_t, SoftMaxTiling& tiling, bool = false),
  tile_softmax(shape, size, tiling))
// clang-format on
