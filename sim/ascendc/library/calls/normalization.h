// LayerNorm and the other normalisations. RmsNorm is in sim/calls/high_level.
#pragma once

#include "sim/ascendc/kernel_tiling/kernel_tiling.h"
#include "sim/ascendc/library/calls/signature.h"
#include "sim/ascendc/library/sequences/column_statistics.h"

namespace AscendC {

struct LayerNormConfig {
  bool isNoBeta = false;
  bool isNoGamma = false;
  bool isOnlyOutput = false;
  bool isOutputRstd = true;
};
struct NormalizeConfig {
  ReducePattern reducePattern = ReducePattern::AR;
  int32_t aLength = -1;
  bool isNoBeta = false;
  bool isNoGamma = false;
  bool isOnlyOutput = false;
};
inline constexpr LayerNormConfig LNCFG_NORM{};
inline constexpr NormalizeConfig NLCFG_NORM{};

struct LayerNormPara {
  uint32_t aLength;
  uint32_t rLength;
  uint32_t rLengthWithPadding;
};
struct NormalizePara {
  uint32_t aLength;
  uint32_t rLength;
  uint32_t rLengthWithPadding;
};
struct LayerNormGradShapeInfo {
  DataFormat dataFormat = DataFormat::ND;
};

}  // namespace AscendC

namespace ascsim::library {

inline constexpr ArchTypes kNormalizedTypes{kFloats, kAllFloats};

template <class T>
Array row_of(const char* role, Ub<T> tensor, bool given = true) {
  return given ? laid_out(Shaping::row, role, tensor) : Array{};
}
template <class T>
Array column_of(const char* role, Ub<T> tensor, bool given = true) {
  return given ? laid_out(Shaping::column, role, tensor) : Array{};
}

// Of `area`, each row's first `length` elements count. record(Formula&) writes the formula.
template <class Record>
void normalize_rows(const LibraryCall& call, const ArchTypes& types, const Array& x, Area area,
                    int64_t length, InPlace in_place, Record&& record) {
  CallSteps steps(call, x.type(), types);
  steps.require_padded(x.pitch, x.type());
  Formula formula(area, steps.in_range("the length of a row", length, 1, x.pitch));
  record(formula);
  evaluate(steps, formula, in_place);
}

template <class Tiling>
Area area_in(const Tiling& tiling) {
  return {int64_t{tiling.bLength} * tiling.sLength, tiling.hLength};
}

template <class Tiling>
void layer_norm(const LibraryCall& call, const NormArrays& arrays, const Tiling& tiling,
                InPlace in_place) {
  normalize_rows(call, on_both(kFloats), arrays.x, area_in(tiling), tiling.originalHLength,
                 in_place, [&](Formula& formula) { record_layer_norm(formula, arrays); });
}

template <class Para>
void normalize_by(const LibraryCall& call, void (*record)(Formula&, const NormArrays&),
                  const NormArrays& arrays, const Para& para) {
  normalize_rows(call, kNormalizedTypes, arrays.x, {para.aLength, para.rLength}, para.rLength,
                 InPlace::not_promised, [&](Formula& formula) { record(formula, arrays); });
}

ASCSIM_PLANNING void group_norm(const LibraryCall& call, const NormArrays& arrays,
                                const GroupNormTiling& tiling) {
  CallSteps steps(call, arrays.x.type(), on_both(kFloats));
  steps.require_padded(tiling.hwAlignSize, arrays.x.type());
  steps.in_range("H * W", tiling.hw, 1, tiling.hwAlignSize);
  const int64_t width =
      steps.in_range("the size of a group", int64_t{tiling.d} * tiling.hwAlignSize, 1);
  for (int64_t group = 0; group < int64_t{tiling.n} * tiling.g; ++group) {
    NormArrays part = arrays;
    part.dst = arrays.dst.from(group * width);
    part.x = arrays.x.from(group * width);
    part.mean = arrays.mean.from(group);
    part.variance = arrays.variance.from(group);
    Formula formula({1, width});
    record_group_norm(formula, part, {group % tiling.g * tiling.d, tiling.hw, tiling.hwAlignSize});
    evaluate(steps, formula, InPlace::allowed);
  }
}

template <class T, class U>
inline constexpr bool kScales = std::is_same_v<U, T> || std::is_same_v<U, float>;

}  // namespace ascsim::library

// clang-format off
ASCSIM_DEFINE_BOTH(LayerNorm, (class T, bool isReuseSource = false),
  (Ub<T> output, Ub<T> mean, Ub<T> variance, Ub<T> x, Ub<T> gamma, Ub<T> beta),
  (Exactly<T> epsilon, const LayerNormTiling& tiling),
  layer_norm(call,
             {matrix("output", output, tiling.hLength), matrix("inputX", x, tiling.hLength),
              row_of("gamma", gamma), row_of("beta", beta), column_of("outputMean", mean),
              column_of("outputVariance", variance), {}, epsilon},
             tiling, InPlace::allowed))

ASCSIM_DEFINE_BOTH(LayerNorm,
  (class U, class T, bool isReuseSource = false, const LayerNormConfig& config = LNCFG_NORM),
  (Ub<T> output, Ub<float> mean, Ub<float> rstd, Ub<T> x, Ub<U> gamma, Ub<U> beta, float epsilon),
  (const LayerNormPara& para, const LayerNormSeparateTiling& /*tiling*/),
  constexpr auto options = ASCSIM_VALUE_OF(config);
  static_assert(kScales<T, U>, "gamma and beta are less precise than the data");
  if (!options.isOutputRstd) abi::require_3510(call, "the variance as its result");
  const int64_t pitch = para.rLengthWithPadding;
  normalize_by(call, record_layer_norm,
               {matrix("output", output, pitch), matrix("inputX", x, pitch),
                row_of("gamma", gamma, !options.isNoGamma),
                row_of("beta", beta, !options.isNoBeta),
                column_of("outputMean", mean),
                column_of("outputRstd", rstd, !options.isOutputRstd),
                column_of("outputRstd", rstd, options.isOutputRstd), epsilon},
               para))

ASCSIM_DEFINE_BOTH(Normalize,
  (class U, class T, bool isReuseSource = false, const NormalizeConfig& config = NLCFG_NORM),
  (Ub<T> output, Ub<float> rstd, Ub<float> mean, Ub<float> variance, Ub<T> x, Ub<U> gamma,
   Ub<U> beta),
  (float epsilon, const NormalizePara& para),
  constexpr auto options = ASCSIM_VALUE_OF(config);
  static_assert(kScales<T, U>, "gamma and beta are less precise than the data");
  // For a single row, the 3510 reads its statistics at any address.
  const Shaping known =
      __NPU_ARCH__ == 3510 && options.aLength == 1 ? Shaping::element : Shaping::column;
  const int64_t pitch = para.rLengthWithPadding;
  abi::require_rule(call, options.aLength == -1 || options.aLength == int64_t{para.aLength},
                    "the same aLength in its configuration and its parameters");
  normalize_by(call, record_normalize,
               {matrix("output", output, pitch), matrix("inputX", x, pitch),
                row_of("gamma", gamma, !options.isNoGamma),
                row_of("beta", beta, !options.isNoBeta),
                laid_out(known, "inputMean", mean), laid_out(known, "inputVariance", variance),
                column_of("outputRstd", rstd), epsilon},
               para))

// The vendor names the third result rstd, but its example shows the variance there.
ASCSIM_DEFINE_BOTH(DeepNorm, (class T, bool isReuseSrc = false, bool isBasicBlock = false),
  (Ub<T> dst, Ub<T> mean, Ub<T> rstd, Ub<T> src, Ub<T> gx, Ub<T> beta, Ub<T> gamma),
  (Exactly<T> alpha, Exactly<T> epsilon, const DeepNormTiling& tiling),
  abi::require_range(call, "H", tiling.hLength, 1, 2040);
  layer_norm(call,
             {matrix("dst", dst, tiling.hLength), matrix("src", src, tiling.hLength),
              row_of("gamma", gamma), row_of("beta", beta), column_of("mean", mean),
              column_of("rstd", rstd), {}, epsilon, matrix("gx", gx, tiling.hLength), alpha},
             tiling, isReuseSrc ? InPlace::allowed : InPlace::not_promised))

ASCSIM_DEFINE_BOTH(GroupNorm, (class T, bool isReuseSource = false),
  (Ub<T> output, Ub<T> mean, Ub<T> variance, Ub<T> x, Ub<T> gamma, Ub<T> beta),
  (Exactly<T> epsilon, const GroupNormTiling& tiling),
  group_norm(call,
             {matrix("output", output), matrix("inputX", x),
              laid_out(Shaping::table, "gamma", gamma, tiling.c),
              laid_out(Shaping::table, "beta", beta, tiling.c), column_of("outputMean", mean),
              column_of("outputVariance", variance), {}, epsilon},
             tiling))

ASCSIM_DEFINE_BOTH(BatchNorm, (class T, bool isReuseSource = false, bool isBasicBlock = false),
  (Ub<T> output, Ub<T> mean, Ub<T> variance, Ub<T> x, Ub<T> gamma, Ub<T> beta),
  (Exactly<T> epsilon, const BatchNormTiling& tiling),
  CallSteps steps(call, type_of<T>(), on_both(kFloats));
  const Area area{steps.in_range("B", tiling.originalBLength, 1), tiling.meanVarSize};
  steps.require_padded(area.columns, type_of<T>());
  batch_norm(steps,
             {matrix("output", output, area.columns), matrix("inputX", x, area.columns),
              column_of("gamma", gamma), column_of("beta", beta), row_of("outputMean", mean),
              row_of("outputVariance", variance), {}, epsilon},
             area))

ASCSIM_DEFINE_BOTH(LayerNormGrad, (class T, bool isReuseSource = false),
  (Ub<T> pdX, Ub<T> resForGamma, Ub<T> dy, Ub<T> x, Ub<T> variance, Ub<T> mean, Ub<T> gamma),
  (Exactly<T> epsilon, const LayerNormGradTiling& tiling, const LayerNormGradShapeInfo& = {}),
  const int64_t pitch = tiling.hLength;
  const NormArrays arrays{matrix("outputPdX", pdX, pitch), matrix("inputX", x, pitch),
                          row_of("inputGamma", gamma), {}, column_of("inputMean", mean),
                          column_of("inputVariance", variance), {}, epsilon};
  normalize_rows(call, on_both(kFloats), arrays.x, area_in(tiling), tiling.originalHLength,
                 InPlace::allowed, [&](Formula& formula) {
    record_layer_norm_gradient(formula, arrays, matrix("inputDy", dy, pitch),
                               matrix("resForGamma", resForGamma, pitch));
  }))

ASCSIM_DEFINE_BOTH(LayerNormGradBeta, (class T, bool isReuseSource = false),
  (Ub<T> pdGamma, Ub<T> pdBeta, Ub<T> resForGamma, Ub<T> dy),
  (const LayerNormGradBetaTiling& tiling),
  CallSteps steps(call, type_of<T>(), on_both(kFloats));
  const Area area = area_in(tiling);
  steps.in_range("B * S", area.rows, 1);
  steps.require_padded(area.columns, type_of<T>());
  sum_parameter_gradients(steps, row_of("outputPdGamma", pdGamma), row_of("outputPdBeta", pdBeta),
                          matrix("resForGamma", resForGamma, area.columns),
                          matrix("inputDy", dy, area.columns), area))
// clang-format on
