// Welford's running mean and variance, for a row that is too long for UB.
#pragma once

#include "sim/ascendc/library/calls/signature.h"
#include "sim/ascendc/library/formulas/normalization.h"

namespace AscendC {

struct WelfordUpdateConfig {
  bool isInplace = false;
};
struct WelfordFinalizeConfig {
  bool isCorrection = false;
};
inline constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG{};
inline constexpr WelfordFinalizeConfig WFFINALIZE_DEFAULT_CFG{};

struct WelfordUpdateParam {
  uint32_t rnLength;
  uint32_t abLength;
  uint32_t abComputeLength;
  float nRec;
};

struct WelfordFinalizePara {
  uint32_t rnLength;
  uint32_t abLength;
  uint32_t headCount;
  uint32_t headCountLength;
  uint32_t tailCount;
  uint32_t tailCountLength;
  float abRec;
  float rRec;
  float rRecWithCorrection;
};

}  // namespace AscendC

namespace ascsim::library {

inline WelfordArrays welford_arrays(Shaping results, Ub<float> mean, Ub<float> variance,
                                    Ub<float> in_mean, Ub<float> in_variance) {
  return {laid_out(results, "outputMean", mean), laid_out(results, "outputVariance", variance),
          matrix("inputMean", in_mean), matrix("inputVariance", in_variance)};
}

// With `keeps_rest`, the lanes that are not computed get the values that they had.
ASCSIM_PLANNING void update_welford(const LibraryCall& call, const WelfordArrays& arrays,
                                    const Array& x, const WelfordUpdateParam& para,
                                    bool keeps_rest) {
  CallSteps steps(call, x.type(), {kFloats, kAllFloats});
  steps.in_range("rnLength", para.rnLength, 1, 1);
  steps.require_padded(para.abLength, x.type());
  Formula formula({1, steps.in_range("abComputeLength", para.abComputeLength, 1, para.abLength)});
  const int64_t whole = para.abComputeLength / kFloatsPerBlock * kFloatsPerBlock;
  const auto keep = [&](const Array& to, const Array& from) {
    if (!keeps_rest || to.ref.address == from.ref.address) return;
    steps.convert({to.from(whole).ref}, {from.from(whole).ref}, {1, para.abLength - whole});
  };
  keep(arrays.mean, arrays.in_mean);
  keep(arrays.variance, arrays.in_variance);
  record_welford_update(formula, arrays, x, para.nRec);
  evaluate(steps, formula, keeps_rest ? InPlace::allowed : InPlace::not_promised);
}

ASCSIM_PLANNING void finalize_welford(const LibraryCall& call, const WelfordArrays& arrays,
                                      const Array& counts, const WelfordFinalizePara& para,
                                      bool corrects) {
  CallSteps steps(call, kFloat, on_both(TypeSet(kFloat)));
  if (corrects) abi::require_3510(call, "a correction");
  steps.require_padded(steps.in_range("abLength", para.abLength, 1), kFloat);
  Formula formula({1, para.abLength});
  Term seen = para.rnLength;
  double mean_factor = para.rRec;
  if (counts.given()) {
    seen = formula.floats(counts);
  } else if (para.tailCountLength == 0) {
    mean_factor = para.abRec / double(para.rnLength);
  } else {
    steps.require(para.headCountLength + para.tailCountLength == para.abLength,
                  "headCountLength and tailCountLength to add up to abLength");
    if (para.tailCount == 0) abi::require_3510(call, "a tail whose count is 0");
    seen = head_and_tail(formula, para.headCountLength, para.headCount, para.tailCount);
  }
  record_welford_finalize(formula, arrays, seen, mean_factor,
                          corrects ? para.rRecWithCorrection : para.rRec);
  evaluate(steps, formula);
}

}  // namespace ascsim::library

// clang-format off
ASCSIM_DEFINE_BOTH(WelfordUpdate,
  (class T, class U, bool isReuseSource = false,
   const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG),
  (Ub<U> mean, Ub<U> variance, Ub<U> inMean, Ub<U> inVariance, Ub<T> x),
  (const WelfordUpdateParam& para),
  update_welford(call, welford_arrays(Shaping::matrix, mean, variance, inMean, inVariance),
                 matrix("inputX", x), para, ASCSIM_VALUE_OF(config).isInplace))

#define ASCSIM_FINALIZE(counts_array, ...)                                                         \
  ASCSIM_DEFINE_BOTH(WelfordFinalize,                                                              \
    (bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG),    \
    (Ub<float> mean, Ub<float> variance, Ub<float> inMean, __VA_ARGS__),                           \
    (const WelfordFinalizePara& para),                                                             \
    finalize_welford(call, welford_arrays(Shaping::column, mean, variance, inMean, inVariance),    \
                     counts_array, para, ASCSIM_VALUE_OF(config).isCorrection))
ASCSIM_FINALIZE(Array{}, Ub<float> inVariance)
ASCSIM_FINALIZE(matrix("counts", counts), Ub<float> inVariance, Ub<int32_t> counts)
#undef ASCSIM_FINALIZE
// clang-format on
