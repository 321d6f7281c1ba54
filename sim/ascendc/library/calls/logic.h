// Bitwise and logical operations, tests of floats, clamps and Where.
#pragma once

#include "sim/ascendc/library/calls/lanewise.h"

namespace AscendC {

struct LogicalAndsConfig {
  bool isReuseSource;
  int8_t scalarTensorIndex;
};
struct LogicalOrsConfig {
  bool isReuseSource;
  int8_t scalarTensorIndex;
};
inline constexpr LogicalAndsConfig DEFAULT_LOGICAL_ANDS_CONFIG{false, 1};
inline constexpr LogicalOrsConfig DEFAULT_LOGICAL_ORS_CONFIG{false, 1};

}  // namespace AscendC

namespace ascsim::library {

inline constexpr ArchTypes kLogicalTypes = on_3510(kNumbers | TypeSet(DataType::boolean));

// Of two tensors, the first element of the one at `element_at` stands for a scalar.
template <class Left, class Right>
LaneArguments with_one_scalar(Ub<bool> dst, const Left& left, const Right& right, int element_at) {
  using T = ElementOf<Left, Right>;
  const auto layout = [&](int place) {
    const bool both = kIsLocalTensor<Left> && kIsLocalTensor<Right>;
    return both && place == element_at ? Shaping::element : Shaping::matrix;
  };
  return {matrix("dst", dst), tensor_or_scalar<T>("src0", left, layout(0)),
          tensor_or_scalar<T>("src1", right, layout(1))};
}

template <class Result, class Source>
LaneArguments test_lanes(Ub<Result> dst, Ub<Source> src) {
  static_assert(std::is_same_v<Result, bool> || std::is_same_v<Result, Source>,
                "the result is bool or has the source's type");
  return {matrix("dst", dst), matrix("src", src)};
}

}  // namespace ascsim::library

// clang-format off
#define ASCSIM_LOGIC(Name, NAME, name)                                                             \
  ASCSIM_PLAIN_CONFIG(Bitwise##Name, DEFAULT_BITWISE_##NAME##_CONFIG)                              \
  ASCSIM_PLAIN_CONFIG(Logical##Name, DEFAULT_LOGICAL_##NAME##_CONFIG)                              \
  ASCSIM_DEFINE(Bitwise##Name,                                                                     \
    (const Bitwise##Name##Config& config = DEFAULT_BITWISE_##NAME##_CONFIG, class T),              \
    (Ub<T> dst, Ub<T> src0, Ub<T> src1, ElementCount count),                                       \
    apply(call, on_3510(kIntegers), pair_as_given<bitwise##name>,                                  \
          {matrix("dst", dst), matrix("src0", src0), matrix("src1", src1)}, count))                \
  ASCSIM_DEFINE(Logical##Name,                                                                     \
    (const Logical##Name##Config& config = DEFAULT_LOGICAL_##NAME##_CONFIG, class T, class U),     \
    (Ub<T> dst, Ub<U> src0, Ub<U> src1, ElementCount count),                                       \
    apply(call, kLogicalTypes, pair_as_given<logical##name>,                                       \
          {matrix<bool>("dst", dst), matrix("src0", src0), matrix("src1", src1)}, count))
ASCSIM_LOGIC(And, AND, _and)
ASCSIM_LOGIC(Or, OR, _or)
ASCSIM_LOGIC(Xor, XOR, _xor)
#undef ASCSIM_LOGIC

#define ASCSIM_LOGIC_WITH_SCALAR(Name, Default, function)                                          \
  ASCSIM_DEFINE(Name, (const Name##Config& config = Default, class T, class Left, class Right),    \
    (Ub<T> dst, const Left& src0, const Right& src1, ElementCount count),                          \
    apply(call, kLogicalTypes, pair_as_given<function>,                                            \
          with_one_scalar(dst, src0, src1, ASCSIM_VALUE_OF(config).scalarTensorIndex), count))
ASCSIM_LOGIC_WITH_SCALAR(LogicalAnds, DEFAULT_LOGICAL_ANDS_CONFIG, logical_and)
ASCSIM_LOGIC_WITH_SCALAR(LogicalOrs, DEFAULT_LOGICAL_ORS_CONFIG, logical_or)
#undef ASCSIM_LOGIC_WITH_SCALAR

ASCSIM_PLAIN_CONFIG(BitwiseNot, DEFAULT_BITWISE_NOT_CONFIG)
ASCSIM_DEFINE(BitwiseNot, (const BitwiseNotConfig& config = DEFAULT_BITWISE_NOT_CONFIG, class T),
  (Ub<T> dst, Ub<T> src, ElementCount count),
  apply(call, on_3510(kIntegers), as_given<operator~>, {matrix("dst", dst), matrix("src", src)},
        count))

ASCSIM_PLAIN_CONFIG(LogicalNot, DEFAULT_LOGICAL_NOT_CONFIG)
ASCSIM_DEFINE(LogicalNot,
  (const LogicalNotConfig& config = DEFAULT_LOGICAL_NOT_CONFIG, class T, class U),
  (Ub<T> dst, Ub<U> src, ElementCount count),
  apply(call, kLogicalTypes, as_given<logical_not>, {matrix<bool>("dst", dst), matrix("src", src)},
        count))

ASCSIM_BINARY_CALL(Xor, ASCSIM_USUAL_TEMPLATE, on_both(kInt16s), pair_as_given<bitwise_xor>)

#define ASCSIM_TEST(Name, Default, condition)                                                      \
  ASCSIM_PLAIN_CONFIG(Name, Default)                                                               \
  ASCSIM_DEFINE_BOTH(Name, (const Name##Config& config = Default, class T, class U),               \
    (Ub<T> dst, Ub<U> src), (ElementCount count),                                                  \
    apply(call, on_3510(kFloats), test_floats<condition>, test_lanes(dst, src), count))
ASCSIM_TEST(IsNan, DEFAULT_IS_NAN_CONFIG, is_nan)
ASCSIM_TEST(IsInf, DEFAULT_IS_INF_CONFIG, is_infinite)
#undef ASCSIM_TEST
ASCSIM_DEFINE(IsFinite, (class T, class U), (Ub<U> dst, Ub<T> src, ElementCount count),
  apply(call, on_3510(kAllFloats), test_floats<is_finite>, test_lanes(dst, src), count))

#define ASCSIM_CLAMP(Name, function)                                                               \
  ASCSIM_DEFINE_BOTH(Name, ASCSIM_USUAL_TEMPLATE, (Ub<T> dst, Ub<T> src),                          \
    (Exactly<T> scalar, ElementCount count),                                                       \
    apply(call, kFloatsOnBoth, pair_as_given<function>,                                            \
          {matrix("dst", dst), matrix("src", src), tensor_or_scalar<T>("scalar", scalar)}, count))
ASCSIM_CLAMP(ClampMax, minimum)
ASCSIM_CLAMP(ClampMin, maximum)
#undef ASCSIM_CLAMP

ASCSIM_PLAIN_CONFIG(Clamp, DEFAULT_CLAMP_CONFIG)
ASCSIM_DEFINE(Clamp,
  (const ClampConfig& config = DEFAULT_CLAMP_CONFIG, class T, class Low, class High),
  (Ub<T> dst, Ub<T> src, const Low& min, const High& max, ElementCount count),
  apply(call, on_3510(kNumbers), clamp_lanes,
        {matrix("dst", dst), matrix("src", src), tensor_or_scalar<T>("min", min),
         tensor_or_scalar<T>("max", max)}, count))

ASCSIM_DEFINE(Where, (class T, class Left, class Right, class V),
  (Ub<T> dst, const Left& src0, const Right& src1, Ub<V> condition, ElementCount count),
  apply(call, kLogicalTypes, where_lanes,
        {matrix("dst", dst), tensor_or_scalar<T>("src0", src0), tensor_or_scalar<T>("src1", src1),
         matrix<bool>("condition", condition)}, count))
// clang-format on
