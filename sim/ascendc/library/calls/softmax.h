// SoftMax, and its simple, logarithmic, flash and gradient forms.
#pragma once

#include "sim/ascendc/library/calls/softmax_shape.h"
#include "sim/ascendc/library/formulas/softmax.h"

namespace ascsim::library {

template <class Data, class Statistic>
inline constexpr bool kHoldsStatistics =
    std::is_same_v<Statistic, Data> || std::is_same_v<Statistic, float>;

inline void run_softmax(const LibraryCall& call, const SoftmaxFormat& format, SoftmaxFormula record,
                        const SoftmaxArrays& arrays) {
  format.run(call, arrays.src.type(), [&](Formula& formula) { record(formula, arrays); });
}

// The runtime has its own sequence for rows in the ND format.
template <bool in_nz, class T, class U>
void plain_softmax(const LibraryCall& call, Ub<T> dst, Ub<U> sum, Ub<U> max, Ub<T> src,
                   const abi::RowShape& shape) {
  static_assert(kHoldsStatistics<T, U>);
  if constexpr (in_nz) {
    const SoftmaxFormat format{shape, true};
    run_softmax(call, format, record_softmax<SoftmaxResult::shares>,
                {format.rows("dst", dst), format.rows("src", src), format.statistic("sum", sum),
                 format.statistic("max", max)});
  } else {
    abi::softmax({VectorCall::SoftMax, call.name, call.site}, dst.ref(), &sum.ref(), &max.ref(),
                 src.ref(), call.scratch, shape);
  }
}

template <class T, class U>
SoftmaxArrays flash_arrays(const SoftmaxFormat& format, bool updates, Ub<T> dst, Ub<U> sum,
                           Ub<U> max, Ub<T> src, Ub<T> exp_max, Ub<U> in_sum, Ub<U> in_max) {
  static_assert(kHoldsStatistics<T, U>);
  return {format.rows("dst", dst),
          format.rows("src", src),
          format.statistic("sum", sum),
          format.statistic("max", max),
          format.statistic("inSum", in_sum, updates),
          format.statistic("inMax", in_max, updates),
          format.statistic("expMax", exp_max, updates)};
}

constexpr Shaping statistics_in(SoftmaxMode mode) {
  return mode == SoftmaxMode::SOFTMAX_NORMAL ? Shaping::blocks : Shaping::column;
}

template <class T>
void softmax_gradient(const LibraryCall& call, const SoftmaxFormat& format, Ub<T> dst, Ub<T> grad,
                      Ub<T> src, bool only_sums) {
  format.run(call, type_of<T>(), [&](Formula& formula) {
    record_softmax_gradient(formula,
                            only_sums ? format.statistic("dst", dst) : format.rows("dst", dst),
                            format.rows("grad", grad), format.rows("src", src));
  });
}

inline void shifted_softmax(const LibraryCall& call, const SoftmaxFormat& format,
                            const SoftMaxParams& params, const SoftmaxArrays& arrays,
                            const Array& mean, const Array& in_mean) {
  abi::require_type(call, arrays.src.type(), on_both(TypeSet(kHalf)));
  abi::require_type(call, mean.type(), on_both(TypeSet(kFloat)));
  abi::require_rule(call, params.srcK >= 512 && params.srcK % 64 == 0 && params.srcM % 8 == 0,
                    "a multiple of 8 rows, each a multiple of 64 and at least 512 long");
  abi::require_rule(call, params.oriSrcM == params.srcM && params.oriSrcK == params.srcK,
                    "a shape without padding");
  abi::require_range(call, "splitMeanCnt", params.splitMeanCnt, MeanShift::kParts,
                     MeanShift::kParts);
  if (in_mean.given()) abi::require_range(call, "loopCnt", params.loopCnt, 1, INT32_MAX);
  format.run(call, kHalf, [&](Formula& formula) {
    record_shifted_softmax(formula, arrays, {mean, in_mean, double(params.loopCnt), params.alpha});
  });
}

// Sets each row whose maximum has the bits `from` to `to`, and tells whether there was one.
template <class T1, class T2, bool isDataFormatNZ = false, uint8_t stepSizeMode = 0>
bool AdjustSoftMaxRes(Ub<T1> softMaxRes, Ub<T2> max, uint32_t from, Exactly<T1> to,
                      const SoftMaxShapeInfo& shape, ASCSIM_SITE) {
  CallSteps steps({"AdjustSoftMaxRes", site}, type_of<T1>(), on_both(kFloats));
  steps.require_padded(shape.srcK, type_of<T1>());
  steps.order({PIPE_V, PIPE_S});
  const int64_t width = isDataFormatNZ ? kFractalColumns : shape.srcK;
  const uint64_t wanted = sizeof(T2) == 2 ? from & 0xffff : from;
  bool found = false;
  for (int64_t row = 0; row < shape.srcM && width > 0; ++row) {
    const int64_t index = stepSizeMode == 0 ? row * elements_in<T2>(kBlockBytes) : row;
    if (element_bits(max.GetValue(index, site)) != wanted) continue;
    found = true;
    steps.fill({softMaxRes[row * width].ref(), bytes_of<T1>(shape.srcM * width)}, element_bits(to),
               {shape.srcK / width, width});
  }
  return found;
}

}  // namespace ascsim::library

namespace AscendC {
using ascsim::library::AdjustSoftMaxRes;
}

// clang-format off
#define ASCSIM_SHAPE const SoftMaxShapeInfo& shape = {}
#define ASCSIM_OPTIONS                                                                             \
  bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,              \
  const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG

ASCSIM_DEFINE_BOTH(SoftMax, (class T, ASCSIM_OPTIONS, class U),
  (Ub<T> dst, Ub<U> sum, Ub<U> max, Ub<T> src), (const SoftMaxTiling& tiling, ASCSIM_SHAPE),
  constexpr auto options = ASCSIM_VALUE_OF(config);
  plain_softmax<isDataFormatNZ>(call, dst, sum, max, src,
                                softmax_shape(src, tiling, shape, on_2201_only(options))))

ASCSIM_DEFINE_BOTH(SoftMax,
  (class T, bool isReuseSource = false, bool isBasicBlock = false,
   const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG),
  (Ub<T> dst, Ub<T> src), (const SoftMaxTiling& tiling, ASCSIM_SHAPE),
  constexpr auto options = ASCSIM_VALUE_OF(config);
  abi::softmax(ASCSIM_CALL(SoftMax), dst.ref(), nullptr, nullptr, src.ref(), call.scratch,
               softmax_shape(src, tiling, shape, on_2201_only(options))))

ASCSIM_DEFINE_BOTH(SimpleSoftMax, (class T, ASCSIM_OPTIONS, class U),
  (Ub<T> dst, Ub<U> inSum, Ub<U> inMax, Ub<T> src), (const SoftMaxTiling& tiling, ASCSIM_SHAPE),
  constexpr auto options = ASCSIM_VALUE_OF(config);
  static_assert(kHoldsStatistics<T, U>);
  const SoftmaxConfig used = isBasicBlock ? SOFTMAX_DEFAULT_CFG : on_2201_only(options);
  const SoftmaxFormat format{softmax_shape(src, tiling, shape, used), isDataFormatNZ};
  run_softmax(call, format, record_simple_softmax,
              {format.rows("dst", dst), format.rows("src", src), {}, {},
               format.statistic("inSum", inSum), format.statistic("inMax", inMax)}))

ASCSIM_DEFINE_SCRATCH(LogSoftMax,
  (class T, bool isReuseSource = false, bool isDataFormatNZ = false),
  (Ub<T> dst, Ub<T> sum, Ub<T> max, Ub<T> src), (const LogSoftMaxTiling& tiling, ASCSIM_SHAPE),
  const SoftmaxFormat format{softmax_shape(src, tiling, shape), isDataFormatNZ};
  run_softmax(call, format, record_softmax<SoftmaxResult::logarithms>,
              {format.rows("dst", dst), format.rows("src", src), format.statistic("sum", sum),
               format.statistic("max", max)}))

ASCSIM_DEFINE_BOTH(SoftmaxFlash,
  (class T, bool isReuseSource = false, bool isBasicBlock = false, class U),
  (Ub<T> dst, Ub<U> sum, Ub<U> max, Ub<T> src, Ub<T> expMax, Ub<U> inSum, Ub<U> inMax),
  (const SoftMaxTiling& tiling, bool isUpdate = false, ASCSIM_SHAPE),
  const SoftmaxFormat format{softmax_shape(src, tiling, shape)};
  run_softmax(call, format, record_softmax<SoftmaxResult::shares>,
              flash_arrays(format, isUpdate, dst, sum, max, src, expMax, inSum, inMax)))

ASCSIM_DEFINE_BOTH(SoftmaxFlashV2, (class T, bool isUpdate = false, ASCSIM_OPTIONS, class U),
  (Ub<T> dst, Ub<U> sum, Ub<U> max, Ub<T> src, Ub<T> expMax, Ub<U> inSum, Ub<U> inMax),
  (const SoftMaxTiling& tiling, ASCSIM_SHAPE),
  constexpr auto options = ASCSIM_VALUE_OF(config);
  const SoftmaxFormat format{softmax_shape(src, tiling, shape, options), isDataFormatNZ,
                             statistics_in(options.mode)};
  run_softmax(call, format, record_softmax<SoftmaxResult::exponentials>,
              flash_arrays(format, isUpdate, dst, sum, max, src, expMax, inSum, inMax)))

// In the normal mode this form does nothing, as documented.
ASCSIM_DEFINE_BOTH(SoftmaxFlashV2, (class T, bool isUpdate = false, ASCSIM_OPTIONS),
  (Ub<T> dst, Ub<T> reduceMax, Ub<T> sum, Ub<T> max, Ub<T> src, Ub<T> expMax, Ub<T> inSum,
   Ub<T> inMax),
  (const SoftMaxTiling& tiling, ASCSIM_SHAPE),
  constexpr auto options = ASCSIM_VALUE_OF(config);
  if (options.mode == SoftmaxMode::SOFTMAX_NORMAL) return;
  const SoftmaxFormat format{softmax_shape(src, tiling, shape, options), false,
                             Shaping::column};
  SoftmaxArrays arrays = flash_arrays(format, isUpdate, dst, sum, max, src, expMax, inSum, inMax);
  arrays.own_max = format.statistic("reduceMax", reduceMax);
  run_softmax(call, format, record_softmax<SoftmaxResult::exponentials>, arrays))

ASCSIM_DEFINE_BOTH(SoftmaxFlashV3, (class T, class U, bool isUpdate = false, ASCSIM_OPTIONS),
  (Ub<T> dst, Ub<U> mean, Ub<U> sum, Ub<U> max, Ub<T> src, Ub<T> expMax, Ub<U> inMean, Ub<U> inSum,
   Ub<U> inMax),
  (const SoftMaxTiling& /*tiling*/, const SoftMaxParams& params),
  const SoftmaxFormat format{{params.srcM, params.srcK, params.oriSrcK}};
  shifted_softmax(call, format, params,
                  flash_arrays(format, isUpdate, dst, sum, max, src, expMax, inSum, inMax),
                  format.statistic("mean", mean), format.statistic("inMean", inMean, isUpdate)))

ASCSIM_DEFINE_BOTH(SoftmaxGrad, (class T, bool isReuseSource = false, bool isDataFormatNZ = false),
  (Ub<T> dst, Ub<T> grad, Ub<T> src),
  (const SoftMaxTiling& tiling, bool isFront = false, ASCSIM_SHAPE),
  softmax_gradient(call, {softmax_shape(src, tiling, shape), isDataFormatNZ}, dst, grad, src,
                   isFront))

ASCSIM_DEFINE_BOTH(SoftmaxGradFront,
  (class T, bool isBasicBlock = false, bool isDataFormatNZ = false),
  (Ub<T> dst, Ub<T> grad, Ub<T> src), (const SoftMaxTiling& tiling, ASCSIM_SHAPE),
  softmax_gradient(call, {softmax_shape(src, tiling, shape), isDataFormatNZ}, dst, grad, src, true))

#undef ASCSIM_SHAPE
#undef ASCSIM_OPTIONS
// clang-format on
