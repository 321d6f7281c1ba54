// The mathematical functions.
#pragma once

#include "sim/ascendc/library/calls/lanewise.h"

namespace AscendC {

enum class AtanAlgo { TAYLOR_EXPANSION = 0, POLYNOMIAL_APPROXIMATION };
enum class ErfAlgo { PADE_APPROXIMATION = 0, SUBSECTION_POLYNOMIAL_APPROXIMATION };
enum class TanhAlgo { INTRINSIC = 0, SUBSECTION_COMPENSATION };
enum class PowerAlgo { INTRINSIC = 0, DOUBLE_FLOAT_TECH };
enum class FmodAlgo { NORMAL = 0, ITERATION_COMPENSATION };
inline constexpr uint32_t FMOD_ITERATION_NUM_MAX = 11;

struct AtanConfig {
  AtanAlgo algo = AtanAlgo::TAYLOR_EXPANSION;
};
struct ErfConfig {
  ErfAlgo algo = ErfAlgo::PADE_APPROXIMATION;
};
struct TanhConfig {
  TanhAlgo algo = TanhAlgo::INTRINSIC;
};
struct PowerConfig {
  PowerAlgo algo = PowerAlgo::INTRINSIC;
};
struct FmodConfig {
  FmodAlgo algo = FmodAlgo::NORMAL;
  uint32_t iterationNum = FMOD_ITERATION_NUM_MAX;
};

inline constexpr SinConfig defaultSinConfig{};
inline constexpr CosConfig defaultCosConfig{};
inline constexpr AtanConfig defaultAtanConfig{};
inline constexpr ErfConfig defaultErfConfig{};
inline constexpr PowerConfig defaultPowerConfig{};
inline constexpr TanhConfig DEFAULT_TANH_CONFIG{};
inline constexpr FmodConfig DEFAULT_FMOD_CONFIG{};

}  // namespace AscendC

ASCSIM_PLAIN_CONFIG(SinCos, DEFAULT_SINCOS_CONFIG)
ASCSIM_PLAIN_CONFIG(Fma, DEFAULT_FMA_CONFIG)

namespace ascsim::library {

// Only the formula that is chosen gets compiled.
template <const auto& config, LaneFormula usual, LaneFormula other = usual>
LaneFormula by_algorithm(const LibraryCall& call) {
  chooses(call, ASCSIM_VALUE_OF(config).algo);
  if constexpr (config.algo == decltype(config.algo){}) {
    return usual;
  } else {
    return other;
  }
}

template <class T, const PowerConfig& config, class Base, class Exponent>
void raise(const LibraryCall& call, Ub<T> dst, const Base& base, const Exponent& exponent,
           const CountOrAll& count) {
  const LaneArguments lanes{matrix("dst", dst), tensor_or_scalar<T>("src0", base),
                            tensor_or_scalar<T>("src1", exponent)};
  int64_t elements = 0;
  if constexpr (kIsLocalTensor<Base>) {
    elements = count_or_all(count, base);
  } else {
    elements = count_or_all(count, exponent);
  }
  constexpr ArchTypes kTypes{kFloats | TypeSet(kInt), kAllFloats | kInt8s | kInt16s | kInt32s};
  if constexpr (std::is_integral_v<T>) {
    apply(call, kTypes, integer_power_lanes, lanes, elements);
  } else {
    apply(call, kTypes,
          by_algorithm<config, pair_in_float<power>, pair_in_float<precise_power>>(call), lanes,
          elements);
  }
}

inline void take_remainder(const LibraryCall& call, const FmodConfig& config, LaneArguments lanes,
                           int64_t count) {
  const bool iterates = chooses(call, config.algo);
  if (iterates) {
    abi::require_range(call, "iterationNum", config.iterationNum, 1, FMOD_ITERATION_NUM_MAX);
    lanes.parameter = config.iterationNum;
  }
  apply(call, iterates ? on_3510(TypeSet(kFloat)) : kFloatsOnBoth, remainder_lanes, lanes, count);
}

}  // namespace ascsim::library

// clang-format off
#define ASCSIM_FUNCTION(Name, function)                                                            \
  ASCSIM_UNARY_CALL(Name, ASCSIM_USUAL_TEMPLATE, kFloatsOnBoth, in_float<function>)
ASCSIM_FUNCTION(Tan, tangent)
ASCSIM_FUNCTION(Asin, arcsine)
ASCSIM_FUNCTION(Acos, arccosine)
ASCSIM_FUNCTION(Sinh, hyperbolic_sine)
ASCSIM_FUNCTION(Cosh, hyperbolic_cosine)
ASCSIM_FUNCTION(Asinh, inverse_hyperbolic_sine)
ASCSIM_FUNCTION(Acosh, inverse_hyperbolic_cosine)
ASCSIM_FUNCTION(Atanh, inverse_hyperbolic_tangent)
ASCSIM_FUNCTION(Erfc, complementary_error_function)
ASCSIM_FUNCTION(Lgamma, log_gamma)
ASCSIM_FUNCTION(Digamma, digamma)
ASCSIM_FUNCTION(Log2, binary_logarithm)
#undef ASCSIM_FUNCTION

#define ASCSIM_CONFIGURED(Name, Default, usual, other)                                             \
  ASCSIM_UNARY_CALL(Name,                                                                          \
                    (class T, bool isReuseSource = false, const Name##Config& config = Default),   \
                    kFloatsOnBoth, by_algorithm<config, in_float<usual>, in_float<other>>(call))
ASCSIM_CONFIGURED(Sin, defaultSinConfig, sine, sine_of_any)
ASCSIM_CONFIGURED(Cos, defaultCosConfig, cosine, cosine_of_any)
ASCSIM_CONFIGURED(Atan, defaultAtanConfig, arctangent, arctangent)
ASCSIM_CONFIGURED(Erf, defaultErfConfig, error_function, error_function)
ASCSIM_CONFIGURED(Tanh, DEFAULT_TANH_CONFIG, hyperbolic_tangent, compensated_hyperbolic_tangent)
#undef ASCSIM_CONFIGURED

ASCSIM_UNARY_CALL(Sign, ASCSIM_USUAL_TEMPLATE,
                  (ArchTypes{kFloats, kFloats | TypeSet(DataType::i64)}), sign_lanes)
ASCSIM_BINARY_CALL(Hypot, ASCSIM_USUAL_TEMPLATE, on_3510(kAllFloats), pair_in_float<hypotenuse>)

// These two take no scratch tensor, so they stay in the argument's type.
ASCSIM_DEFINE(Log, ASCSIM_USUAL_TEMPLATE, (Ub<T> dst, Ub<T> src, CountOrAll count = {}),
  apply(call, kFloatsOnBoth, as_given<logarithm>, {matrix("dst", dst), matrix("src", src)},
        count_or_all(count, src)))
ASCSIM_DEFINE(Log10, ASCSIM_USUAL_TEMPLATE, (Ub<T> dst, Ub<T> src, CountOrAll count = {}),
  const int64_t elements = count_or_all(count, src);
  apply(call, kFloatsOnBoth, as_given<logarithm>, {matrix("dst", dst), matrix("src", src)},
        elements);
  CallSteps steps(call, type_of<T>(), kFloatsOnBoth);
  steps.begin();
  steps.lanewise(VectorCall::Muls, {dst.ref()}, {dst.ref()},
                 scalar_view(type_of<T>(), element_bits(T(0.4342944819032518))), {1, elements}))

ASCSIM_DEFINE_BOTH(Exp, (class T, uint8_t taylorExpandLevel, bool isReuseSource = false),
  (Ub<T> dst, Ub<T> src), (ElementCount count),
  apply(call, kFloatsOnBoth, taylorExpandLevel == 0 ? as_given<exponential> : taylor_lanes,
        {matrix("dst", dst), matrix("src", src), {}, {}, taylorExpandLevel}, count))

ASCSIM_DEFINE_BOTH(Power,
  (class T, bool isReuseSource = false, const PowerConfig& config = defaultPowerConfig, class Base,
   class Exponent),
  (Ub<T> dst, const Base& src0, const Exponent& src1), (CountOrAll count = {}),
  raise<T, config>(call, dst, src0, src1, count))

ASCSIM_DEFINE_BOTH(Fmod,
  (class T, bool isReuseSource = false, const FmodConfig& config = DEFAULT_FMOD_CONFIG),
  (Ub<T> dst, Ub<T> src0, Ub<T> src1), (CountOrAll count = {}),
  take_remainder(call, ASCSIM_VALUE_OF(config),
                 {matrix("dst", dst), matrix("src0", src0), matrix("src1", src1)},
                 count_or_all(count, src0)))

ASCSIM_DEFINE_BOTH(SinCos, (const SinCosConfig& config = DEFAULT_SINCOS_CONFIG, class T),
  (Ub<T> dst0, Ub<T> dst1, Ub<T> src), (ElementCount count),
  apply(call, on_3510(kFloats), sine_cosine_lanes,
        {matrix("dst0", dst0), matrix("src", src), {}, matrix("dst1", dst1)}, count))

ASCSIM_DEFINE_BOTH(Fma, (const FmaConfig& config = DEFAULT_FMA_CONFIG, class T),
  (Ub<T> dst, Ub<T> src0, Ub<T> src1, Ub<T> src2), (ElementCount count),
  apply(call, on_3510(kFloats), multiply_add_lanes,
        {matrix("dst", dst), matrix("src0", src0), matrix("src1", src1), matrix("src2", src2)},
        count))

ASCSIM_DEFINE_SCRATCH(Axpy, (class T, class U, bool isReuseSource = false),
  (Ub<T> dst, Ub<U> src, Exactly<U> scalarValue), (ElementCount count),
  abi::require_type(call, type_of<T>(), on_both(TypeSet(type_of<U>(), kFloat)));
  apply(call, kFloatsOnBoth, axpy_lanes,
        {matrix("dst", dst), matrix("src", src), {}, {}, static_cast<float>(scalarValue)}, count))
// clang-format on
