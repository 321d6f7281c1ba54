// The scratch sizes of the reductions and of CumSum.
#pragma once

#include "sim/ascendc/library/formulas/sums.h"
#include "sim/ascendc/library/host/sizing.h"
#include "sim/ascendc/library/sequences/axis_reduction.h"
#include "sim/ascendc/library/sequences/running_sum.h"

namespace ascsim::library {

inline ScratchRange mean_range(int64_t count, uint32_t size, uint32_t sum_size) {
  if (sum_size <= size) return exactly(CallSteps::partial_bytes(count, static_cast<int>(size)));
  // The size function does not know the number of rows, so it allows for several.
  const auto record = [](Formula& formula) {
    record_mean(formula, array_of(kHalf, Shaping::column), array_of(kHalf));
  };
  return exactly(range_of({2, count}, record).least);
}

inline ScratchRange xor_sum_range(int64_t count) {
  const ScratchRange range = range_of({1, count}, [](Formula& formula) {
    record_xor_terms(formula, array_of(kFloat), array_of(DataType::i16), array_of(DataType::i16));
  });
  return {range.least + xor_sum_bytes(count), range.most + xor_sum_bytes(count)};
}

}  // namespace ascsim::library

// clang-format off
#define ASCSIM_AXIS_SIZES(Name, Combine)                                                           \
  ASCSIM_SIZES(Name,                                                                               \
    (const ge::Shape& shape, ge::DataType type, AscendC::ReducePattern pattern, bool padded,       \
     bool isReuseSource),                                                                          \
    exactly(AxisReduction(VectorCall::Combine, type_for(type), area_of(shape),                     \
                          pattern == AscendC::ReducePattern::AR, padded, isReuseSource)            \
                .scratch_bytes()))
ASCSIM_AXIS_SIZES(ReduceSum, Add)
ASCSIM_AXIS_SIZES(ReduceMean, Add)
ASCSIM_AXIS_SIZES(ReduceProd, Mul)
ASCSIM_AXIS_SIZES(ReduceMax, Max)
ASCSIM_AXIS_SIZES(ReduceMin, Min)
ASCSIM_AXIS_SIZES(ReduceAny, Max)
ASCSIM_AXIS_SIZES(ReduceAll, Min)
#undef ASCSIM_AXIS_SIZES

ASCSIM_SIZES(Mean, (uint32_t n, uint32_t srcTypeSize, uint32_t accTypeSize, bool),
  mean_range(n, srcTypeSize, accTypeSize))
ASCSIM_FACTOR(Mean, (uint32_t typeSize), typeSize, mean_range(count, typeSize, 4))
ASCSIM_SIZES(ReduceXorSum, (const ge::Shape& shape, uint32_t, bool),
  xor_sum_range(shape.GetShapeSize()))
ASCSIM_SIZES(CumSum, (const ge::Shape& shape, uint32_t typeSize, bool isLastAxis, bool),
  running_sum_scratch(area_of(shape), typeSize, isLastAxis))
// clang-format on
