// The scratch sizes of the calls that work lane by lane.
#pragma once

#include "sim/ascendc/library/formulas/lanewise.h"
#include "sim/ascendc/library/host/sizing.h"

namespace ascsim::library {

// With every argument a tensor of the type, but those that `scalars` has a bit for: a, b, c.
inline ScratchRange lanes_range(LaneFormula record, int64_t count, DataType type,
                                double parameter = 0, unsigned scalars = 0) {
  const auto source = [&](int which) {
    Array array = array_of(type, (scalars >> which & 1) != 0 ? Shaping::scalar : Shaping::matrix);
    array.bits = (uint64_t{1} << lesser(bit_width_of(type), 32)) - 1;
    return array;
  };
  const LaneArguments lanes{array_of(type), source(0), source(1), source(2), parameter};
  return range_of({1, count}, [&](Formula& formula) { record(formula, lanes); });
}

// For a call whose sources may each be a scalar.
inline ScratchRange any_scalars(LaneFormula record, int64_t count, DataType type) {
  ScratchRange range;
  for (unsigned scalars = 0; scalars < 8; ++scalars) {
    range = either(range, lanes_range(record, count, type, 0, scalars));
  }
  return range;
}

inline ScratchRange power_range(int64_t count, bool of_integers, uint32_t size) {
  if (!of_integers) {
    const ScratchRange usual = any_scalars(pair_in_float<power>, count, float_of(size));
    return either(usual, any_scalars(pair_in_float<precise_power>, count, float_of(size)));
  }
  const DataType type = size == 1 ? DataType::i8 : size == 2 ? DataType::i16 : kInt;
  return any_scalars(integer_power_lanes, count, type);
}

template <LaneFormula record>
void into_bool(Formula& formula, const LaneArguments& lanes) {
  record(formula, {array_of(DataType::boolean), lanes.a, lanes.b});
}

template <Term (*condition)(const Term&)>
ScratchRange test_range(int64_t count, uint32_t size) {
  return either(lanes_range(test_floats<condition>, count, float_of(size)),
                lanes_range(into_bool<test_floats<condition>>, count, float_of(size)));
}

template <Term (*function)(const Term&, const Term&)>
ScratchRange logical_range(int64_t count, uint32_t size) {
  constexpr LaneFormula kRecord = into_bool<pair_as_given<function>>;
  return either(any_scalars(kRecord, count, unsigned_of(size)),
                any_scalars(kRecord, count, float_of(size)));
}

}  // namespace ascsim::library

// clang-format off
// What follows the leading parameters is the range for `count` elements of `typeSize` bytes.
#define ASCSIM_LANE_SIZES_AFTER(Name, Leading, ...)                                                \
  ASCSIM_SIZES(Name, (ASCSIM_UNWRAP Leading const ge::Shape& shape, uint32_t typeSize, bool),      \
               [&](int64_t count) { return __VA_ARGS__; }(shape.GetShapeSize()))                   \
  ASCSIM_FACTOR(Name, (ASCSIM_UNWRAP Leading uint32_t typeSize), typeSize, __VA_ARGS__)
#define ASCSIM_LANE_SIZES(Name, ...) ASCSIM_LANE_SIZES_AFTER(Name, (), __VA_ARGS__)
#define ASCSIM_PLATFORM_SIZES(Name, ...) ASCSIM_LANE_SIZES_AFTER(Name, (const HostPlatform&,),     \
                                                                 __VA_ARGS__)
#define ASCSIM_FLOATS(record) lanes_range(record, count, float_of(typeSize))
#define ASCSIM_BITS(record) lanes_range(record, count, unsigned_of(typeSize))

ASCSIM_LANE_SIZES(Sin, ASCSIM_FLOATS(in_float<sine>))
ASCSIM_LANE_SIZES(Cos, ASCSIM_FLOATS(in_float<cosine>))
ASCSIM_LANE_SIZES_AFTER(Sin, (const AscendC::SinConfig& config,),
  ASCSIM_FLOATS(config.algo == AscendC::SinAlgo{} ? in_float<sine> : in_float<sine_of_any>))
ASCSIM_LANE_SIZES_AFTER(Cos, (const AscendC::CosConfig& config,),
  ASCSIM_FLOATS(config.algo == AscendC::CosAlgo{} ? in_float<cosine> : in_float<cosine_of_any>))
ASCSIM_LANE_SIZES(Tan, ASCSIM_FLOATS(in_float<tangent>))
ASCSIM_LANE_SIZES(Asin, ASCSIM_FLOATS(in_float<arcsine>))
ASCSIM_LANE_SIZES(Acos, ASCSIM_FLOATS(in_float<arccosine>))
ASCSIM_LANE_SIZES(Atan, ASCSIM_FLOATS(in_float<arctangent>))
ASCSIM_LANE_SIZES(Sinh, ASCSIM_FLOATS(in_float<hyperbolic_sine>))
ASCSIM_LANE_SIZES(Cosh, ASCSIM_FLOATS(in_float<hyperbolic_cosine>))
ASCSIM_LANE_SIZES(Tanh, either(ASCSIM_FLOATS(in_float<hyperbolic_tangent>),
                               ASCSIM_FLOATS(in_float<compensated_hyperbolic_tangent>)))
ASCSIM_LANE_SIZES(Asinh, ASCSIM_FLOATS(in_float<inverse_hyperbolic_sine>))
ASCSIM_LANE_SIZES(Acosh, ASCSIM_FLOATS(in_float<inverse_hyperbolic_cosine>))
ASCSIM_LANE_SIZES(Atanh, ASCSIM_FLOATS(in_float<inverse_hyperbolic_tangent>))
ASCSIM_LANE_SIZES(Erf, ASCSIM_FLOATS(in_float<error_function>))
ASCSIM_LANE_SIZES(Erfc, ASCSIM_FLOATS(in_float<complementary_error_function>))
ASCSIM_LANE_SIZES(Lgamma, ASCSIM_FLOATS(in_float<log_gamma>))
ASCSIM_LANE_SIZES(Digamma, ASCSIM_FLOATS(in_float<digamma>))
ASCSIM_LANE_SIZES(Log, ASCSIM_FLOATS(as_given<logarithm>))
ASCSIM_LANE_SIZES(Log10, ASCSIM_FLOATS(as_given<logarithm>))
ASCSIM_LANE_SIZES(Log2, ASCSIM_FLOATS(in_float<binary_logarithm>))
ASCSIM_LANE_SIZES(Hypot, ASCSIM_FLOATS(pair_in_float<hypotenuse>))
ASCSIM_LANE_SIZES(Axpy, ASCSIM_FLOATS(axpy_lanes))
ASCSIM_LANE_SIZES(Sign,
  lanes_range(sign_lanes, count, typeSize == 8 ? DataType::i64 : float_of(typeSize)))
ASCSIM_LANE_SIZES(Fmod, either(ASCSIM_FLOATS(remainder_lanes),
                               lanes_range(remainder_lanes, count, kFloat, 11)))
ASCSIM_LANE_SIZES(Clamp, any_scalars(clamp_lanes, count, unsigned_of(typeSize)))
ASCSIM_LANE_SIZES(Xor, ASCSIM_BITS(pair_as_given<bitwise_xor>))
ASCSIM_LANE_SIZES(GeGLU, ASCSIM_FLOATS(pair_in_float<gelu_gate>))
ASCSIM_LANE_SIZES(ReGlu, ASCSIM_FLOATS(pair_in_float<relu_gate>))

ASCSIM_PLATFORM_SIZES(SinCos, ASCSIM_FLOATS(sine_cosine_lanes))
ASCSIM_PLATFORM_SIZES(Fma, ASCSIM_FLOATS(multiply_add_lanes))
ASCSIM_PLATFORM_SIZES(IsNan, test_range<is_nan>(count, typeSize))
ASCSIM_PLATFORM_SIZES(IsInf, test_range<is_infinite>(count, typeSize))
ASCSIM_PLATFORM_SIZES(BitwiseAnd, ASCSIM_BITS(pair_as_given<bitwise_and>))
ASCSIM_PLATFORM_SIZES(BitwiseOr, ASCSIM_BITS(pair_as_given<bitwise_or>))
ASCSIM_PLATFORM_SIZES(BitwiseXor, ASCSIM_BITS(pair_as_given<bitwise_xor>))
ASCSIM_PLATFORM_SIZES(BitwiseNot, ASCSIM_BITS(as_given<operator~>))
ASCSIM_PLATFORM_SIZES(LogicalAnd, logical_range<logical_and>(count, typeSize))
ASCSIM_PLATFORM_SIZES(LogicalAnds, logical_range<logical_and>(count, typeSize))
ASCSIM_PLATFORM_SIZES(LogicalOr, logical_range<logical_or>(count, typeSize))
ASCSIM_PLATFORM_SIZES(LogicalOrs, logical_range<logical_or>(count, typeSize))
ASCSIM_PLATFORM_SIZES(LogicalXor, logical_range<logical_xor>(count, typeSize))
ASCSIM_PLATFORM_SIZES(LogicalNot, logical_range<logical_xor>(count, typeSize))
ASCSIM_PLATFORM_SIZES(Where, any_scalars(where_lanes, count, unsigned_of(typeSize)))

ASCSIM_HOST(bool, GetExpMaxMinTmpSize,
  (const ge::Shape& shape, uint32_t typeSize, bool, uint32_t& maxValue, uint32_t& minValue),
  report(lanes_range(taylor_lanes, shape.GetShapeSize(), float_of(typeSize), 10), maxValue,
         minValue);
  return typeSize == 2 || typeSize == 4)
ASCSIM_FACTOR(Exp, (uint32_t typeSize), typeSize,
  lanes_range(taylor_lanes, count, float_of(typeSize), 10))

ASCSIM_SIZES(Power,
  (const ge::Shape& base, const ge::Shape& exponent, bool typeIsInt, uint32_t typeSize, bool),
  power_range(greater(base.GetShapeSize(), exponent.GetShapeSize()), typeIsInt, typeSize))
ASCSIM_FACTOR(Power, (bool, bool, bool typeIsInt, uint32_t typeSize), typeSize,
  power_range(count, typeIsInt, typeSize))

ASCSIM_HOST(void, GetSwiGLUMaxMinTmpSize,
  (const ge::Shape& shape, uint32_t typeSize, uint32_t& maxValue, uint32_t& minValue, bool),
  report(lanes_range(swish_gate_lanes, shape.GetShapeSize(), float_of(typeSize)), maxValue,
         minValue))
ASCSIM_FACTOR(SwiGLU, (uint32_t typeSize), typeSize, ASCSIM_FLOATS(swish_gate_lanes))

// One size serves the three of them.
#define ASCSIM_GELUS                                                                               \
  [&](int64_t count) {                                                                             \
    return either(ASCSIM_FLOATS(in_float<gelu>), ASCSIM_FLOATS(in_float<faster_gelu_v2>));         \
  }(shape.GetShapeSize())
ASCSIM_SIZES(Gelu, (const ge::Shape& shape, uint32_t typeSize), ASCSIM_GELUS)
ASCSIM_EACH_SIZE(Gelu, (const ge::Shape& shape, uint32_t typeSize), ASCSIM_GELUS)

// These take no scratch tensor at all.
#define ASCSIM_NO_SCRATCH(Name, ...)                                                               \
  ASCSIM_HOST(void, Name, (__VA_ARGS__ uint32_t& maxValue, uint32_t& minValue),                    \
              maxValue = minValue = 0)
ASCSIM_NO_SCRATCH(GetSiluTmpSize, const ge::Shape&, uint32_t, bool,)
ASCSIM_NO_SCRATCH(GetSwishTmpSize, const ge::Shape&, uint32_t, bool,)
ASCSIM_NO_SCRATCH(GetArangeMaxMinTmpSize,)
ASCSIM_NO_SCRATCH(GetArithProgressionMaxMinTmpSize,)

#undef ASCSIM_LANE_SIZES_AFTER
#undef ASCSIM_LANE_SIZES
#undef ASCSIM_PLATFORM_SIZES
#undef ASCSIM_FLOATS
#undef ASCSIM_BITS
#undef ASCSIM_GELUS
#undef ASCSIM_NO_SCRATCH
// clang-format on
