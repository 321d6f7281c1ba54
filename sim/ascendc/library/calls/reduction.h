// The reductions with a pattern, Mean, ReduceXorSum and CumSum.
#pragma once

#include "sim/ascendc/library/calls/signature.h"
#include "sim/ascendc/library/formulas/sums.h"
#include "sim/ascendc/library/sequences/axis_reduction.h"
#include "sim/ascendc/library/sequences/running_sum.h"

namespace AscendC {

namespace Pattern::Reduce {
struct AR {};
struct RA {};
}  // namespace Pattern::Reduce

struct MeanParams {
  uint32_t outter = 1;
  uint32_t inner;
  uint32_t n;
};

enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE = 0, CUMSUM_ALGORITHM_SKLANSKY };
struct CumSumConfig {
  bool isLastAxis = true;
  bool isReuseSource = false;
  bool outputLastRow = false;
  CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
};
inline constexpr CumSumConfig defaultCumSumConfig{true, false, true};

struct CumSumInfo {
  uint32_t outter = 0;
  uint32_t inner = 0;
};

}  // namespace AscendC

namespace ascsim::library {

template <class Axes>
inline constexpr bool kIsPattern =
    std::is_same_v<Axes, Pattern::Reduce::AR> || std::is_same_v<Axes, Pattern::Reduce::RA>;

struct AxisOptions {
  bool of_rows;
  bool padded;
  bool may_overwrite;
  bool averages;
};

ASCSIM_PLANNING void reduce_axis(const LibraryCall& call, const ArchTypes& types,
                                 VectorCall combine, const LocalRef& dst, const LocalRef& src,
                                 Area area, AxisOptions options) {
  CallSteps steps(call, src.type, types);
  if (area.rows == 0 || area.columns == 0) return;
  if (!options.padded && bytes_in(area.columns, src.type) % kBlockBytes != 0) {
    abi::require_3510(call, "rows that are not padded to 32 bytes");
  }
  steps.in_range("the size of src", lesser(area.rows, INT32_MAX) * area.columns, 1);
  const AxisReduction reduction(combine, src.type, area, options.of_rows, options.padded,
                                options.may_overwrite);
  reduction.run(steps, dst, src);
  if (!options.averages) return;
  const float share = 1 / static_cast<float>(options.of_rows ? area.columns : area.rows);
  steps.lanewise(VectorCall::Muls, {dst}, {dst}, scalar_view(kFloat, bits_of(share)),
                 {1, reduction.results()});
}

template <class T, class Sum>
void average_rows(const LibraryCall& call, Ub<T> dst, Ub<T> src, const MeanParams& params) {
  static_assert(sizeof(Sum) >= sizeof(T), "accType is less precise than the data");
  constexpr DataType kType = type_of<T>();
  CallSteps steps(call, kType, on_both(kFloats));
  steps.require_padded(params.inner, kType);
  const Area area{params.outter, steps.in_range("n", params.n, 1, params.inner)};
  if constexpr (sizeof(Sum) > sizeof(T)) {
    Formula formula(area);
    record_mean(formula, laid_out(Shaping::column, "dst", dst), matrix("src", src, params.inner));
    evaluate(steps, formula);
  } else {
    const UbView rows{src.ref(), bytes_of<T>(params.inner)};
    steps.reads("src", src.ref(), area.rows * rows.pitch);
    steps.writes("dst", dst.ref(), bytes_of<T>(area.rows));
    const int64_t each = CallSteps::partial_bytes(area.columns, sizeof(T));
    const LocalRef space = steps.scratch(each);
    const int64_t most = each == 0 ? area.rows : lesser(area.rows, space.bytes / each);
    steps.keep(space, most * each);
    for (int64_t row = 0; row < area.rows; row += most) {
      steps.reduce_rows(abi::Reduction::sum, dst[row].ref(), rows.from(row),
                        {lesser(most, area.rows - row), area.columns}, space);
    }
    steps.lanewise(VectorCall::Muls, {dst.ref()}, {dst.ref()},
                   scalar_view(kType, element_bits(T(1.0 / params.n))), {1, area.rows});
  }
}

ASCSIM_PLANNING void sum_xor(const LibraryCall& call, const LocalRef& dst, const Array& a,
                             const Array& b, int64_t count) {
  CallSteps steps(call, dst.type, on_both(TypeSet(DataType::i16)));
  Formula formula({1, steps.in_range("count", count, 1)});
  const LocalRef total = retyped(steps.take(xor_sum_bytes(count)), kFloat);
  const LocalRef terms = total.advanced(kBlockBytes);
  record_xor_terms(formula, {"sharedTmpBuffer", terms, Shaping::matrix}, a, b);
  evaluate(steps, formula);
  steps.reduce_rows(abi::Reduction::sum, total, {terms}, formula.area,
                    terms.advanced(whole_blocks(4 * count)));
  steps.convert({dst}, {total}, {1, 1});
}

ASCSIM_PLANNING void running_sum(const LibraryCall& call, const CumSumConfig& config,
                                 const LocalRef& dst, const LocalRef& last_row, const LocalRef& src,
                                 const CumSumInfo& info) {
  CallSteps steps(call, src.type, on_both(kFloats));
  if (config.algorithm != CumSumAlgorithm{}) abi::require_3510(call, "a choice of algorithm");
  const Area area{steps.in_range("outter", info.outter, 1), steps.in_range("inner", info.inner, 1)};
  steps.require_padded(area.columns, src.type);
  const UbView to{dst, bytes_in(area.columns, src.type)};
  steps.reads("src", src, area.rows * to.pitch);
  steps.writes("dst", dst, area.rows * to.pitch, InPlace::allowed);
  const UbView from{src, to.pitch};
  if (config.isLastAxis) {
    return sum_along_rows(steps, to, from, area, config.outputLastRow ? &last_row : nullptr);
  }
  sum_down_columns(steps, to, from, area);
  if (config.outputLastRow) steps.convert({last_row}, to.from(area.rows - 1), {1, area.columns});
}

inline constexpr ArchTypes kOnlyFloat = on_both(TypeSet(kFloat));
inline constexpr ArchTypes kSummedTypes{TypeSet(kFloat), TypeSet(kFloat) | kInt32s | kInt64s};
inline constexpr ArchTypes kOrderedTypes{kFloats, kNumbers};
inline constexpr ArchTypes kFlagTypes = on_both(TypeSet(DataType::u8, kFloat));

}  // namespace ascsim::library

// clang-format off
#define ASCSIM_ALONG_AXIS(Name, Combine, types, averages)                                          \
  ASCSIM_DEFINE_BOTH(Name,                                                                         \
    (class T, class Axes, bool isReuseSource = false, std::enable_if_t<kIsPattern<Axes>,           \
     int> = 0),                                                                                    \
    (Ub<T> dst, Ub<T> src), (const uint32_t* srcShape, bool srcInnerPad),                          \
    reduce_axis(call, types, VectorCall::Combine, dst.ref(), src.ref(),                            \
                {srcShape[0], srcShape[1]},                                                        \
                {std::is_same_v<Axes, Pattern::Reduce::AR>, srcInnerPad, isReuseSource, averages}))
ASCSIM_ALONG_AXIS(ReduceSum, Add, kSummedTypes, false)
ASCSIM_ALONG_AXIS(ReduceMean, Add, kOnlyFloat, true)
ASCSIM_ALONG_AXIS(ReduceProd, Mul, kOnlyFloat, false)
ASCSIM_ALONG_AXIS(ReduceMax, Max, kOrderedTypes, false)
ASCSIM_ALONG_AXIS(ReduceMin, Min, kOrderedTypes, false)
ASCSIM_ALONG_AXIS(ReduceAny, Max, kFlagTypes, false)
ASCSIM_ALONG_AXIS(ReduceAll, Min, kFlagTypes, false)
#undef ASCSIM_ALONG_AXIS

ASCSIM_DEFINE_BOTH(Mean,
  (class T, class accType = T, bool isReuseSource = false, bool isBasicBlock = false,
   int32_t reduceDim = -1),
  (Ub<T> dst, Ub<T> src), (const MeanParams& params),
  average_rows<T, accType>(call, dst, src, params))

ASCSIM_DEFINE_BOTH(ReduceXorSum, (class T, bool isReuseSource = false),
  (Ub<T> dst, Ub<T> src0, Ub<T> src1), (ElementCount count),
  sum_xor(call, dst.ref(), matrix("src0", src0), matrix("src1", src1), count))

ASCSIM_DEFINE_BOTH(CumSum, (class T, const CumSumConfig& config = defaultCumSumConfig),
  (Ub<T> dst, Ub<T> lastRow, Ub<T> src), (const CumSumInfo& info),
  running_sum(call, ASCSIM_VALUE_OF(config), dst.ref(), lastRow.ref(), src.ref(), info))
// clang-format on
