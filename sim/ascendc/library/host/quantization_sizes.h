// The scratch sizes of the quantisation calls.
#pragma once

#include "sim/ascendc/library/formulas/quantization.h"
#include "sim/ascendc/library/host/sizing.h"

namespace ascsim::library {

// The size functions are not told the policy, so the range covers every one.
inline ScratchRange scaling_range(Area area, DataType dst, DataType src) {
  ScratchRange range;
  const Factors all[] = {{array_of(kHalf, Shaping::row)},
                         {array_of(kHalf, Shaping::column)},
                         {array_of(kHalf, Shaping::table), 0, 0, 32},
                         {array_of(DataType::u8, Shaping::table), 0, 0, 32}};
  // With a group for each row, the formula can have more rows than the tensor.
  area.rows = greater(area.rows, 2);
  for (const Factors& factors : all) {
    const Scaling scaling{array_of(dst), array_of(src), factors, factors};
    range = either(range, range_of(area, [&](Formula& f) { record_scaling(f, scaling); }));
  }
  return range;
}

inline ScratchRange quantizing_range(Area area) { return scaling_range(area, DataType::i8, kHalf); }
inline ScratchRange dequantizing_range(Area area) { return scaling_range(area, kHalf, kInt); }
inline ScratchRange antiquantizing_range(Area area) {
  return scaling_range(area, kHalf, DataType::i8);
}

}  // namespace ascsim::library

// clang-format off
#define ASCSIM_SCALING_SIZES(Name, range)                                                          \
  ASCSIM_SIZES(Name, (const ge::Shape& shape, uint32_t), range(area_of(shape)))
ASCSIM_SCALING_SIZES(AscendQuant, quantizing_range)
ASCSIM_SCALING_SIZES(Quantize, quantizing_range)
ASCSIM_SCALING_SIZES(AscendDequant, dequantizing_range)
ASCSIM_SCALING_SIZES(Dequantize, dequantizing_range)
#undef ASCSIM_SCALING_SIZES

#define ASCSIM_QUANT_FACTOR(Name)                                                                  \
  ASCSIM_HOST(void, Get##Name##TmpBufferFactorSize,                                                \
              (uint32_t& maxLiveNodeCount, uint32_t& extraBuf),                                    \
    report_factor([](int64_t count) { return quantizing_range({2, count / 2}); }, 2,               \
                  maxLiveNodeCount, extraBuf))
ASCSIM_QUANT_FACTOR(AscendQuant)
ASCSIM_QUANT_FACTOR(Quantize)
#undef ASCSIM_QUANT_FACTOR
ASCSIM_FACTOR(AscendDequant, (const ge::Shape&), 4, dequantizing_range({2, count / 2}))
ASCSIM_FACTOR(Dequantize, (const ge::Shape&), 4, dequantizing_range({2, count / 2}))

#define ASCSIM_PARAMETERS (const ge::Shape& shape, const ge::Shape&, bool, ge::DataType,           \
                           ge::DataType)
ASCSIM_SIZES(AscendAntiQuant, ASCSIM_PARAMETERS, antiquantizing_range(area_of(shape)))
ASCSIM_EACH_SIZE(AscendAntiQuant, ASCSIM_PARAMETERS, antiquantizing_range(area_of(shape)))
ASCSIM_SIZES(AntiQuantize, ASCSIM_PARAMETERS, antiquantizing_range(area_of(shape)))
#undef ASCSIM_PARAMETERS
ASCSIM_FACTOR(AscendAntiQuant,
  (const ge::Shape&, const ge::Shape&, bool, ge::DataType, ge::DataType),
  1, antiquantizing_range({2, count / 2}))
ASCSIM_FACTOR(AntiQuantize, (const ge::Shape&, const ge::Shape&, ge::DataType, ge::DataType),
  1, antiquantizing_range({2, count / 2}))
// clang-format on
