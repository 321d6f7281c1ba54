// Arithmetic and logic, lane by lane. A call is one line under the macro that gives its forms.
#pragma once

#include "sim/ascendc/vector/operands.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and template parameters.
namespace AscendC {

// In these, `U` is the sources' type, and what follows `Options` adds template parameters.
#define ASCSIM_UNARY_COUNT(Name, Id, U, Options, ...)                                           \
  template <class T __VA_ARGS__>                                                                \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, int64_t count, ASCSIM_SITE) { \
    ascsim::unary(ASCSIM_CALL_AS(Name, Id), ascsim::first_lanes(count), dst, src, {}, Options); \
  }
#define ASCSIM_UNARY_REPEAT(Name, Options, ...)                                           \
  template <class T, bool isSetMask = true __VA_ARGS__>                                   \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, ascsim::LaneMask mask,  \
            int64_t repeatTime, const UnaryRepeatParams& params, ASCSIM_SITE) {           \
    ascsim::unary(ASCSIM_CALL(Name), mask.times(repeatTime, isSetMask), dst, src, params, \
                  Options);                                                               \
  }
#define ASCSIM_BINARY_COUNT(Name, Id, U, Options, ...)                                         \
  template <class T __VA_ARGS__>                                                               \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, \
            int64_t count, ASCSIM_SITE) {                                                      \
    ascsim::binary(ASCSIM_CALL_AS(Name, Id), ascsim::first_lanes(count), dst, src0, src1, {},  \
                   Options);                                                                   \
  }
#define ASCSIM_BINARY_REPEAT(Name, Id, U, Options, ...)                                          \
  template <class T __VA_ARGS__>                                                                 \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,   \
            ascsim::LaneMask mask, int64_t repeatTime, const BinaryRepeatParams& params,         \
            ASCSIM_SITE) {                                                                       \
    ascsim::binary(ASCSIM_CALL_AS(Name, Id), mask.times(repeatTime, isSetMask), dst, src0, src1, \
                   params, Options);                                                             \
  }

#define ASCSIM_UNARY(Name) ASCSIM_UNARY_COUNT(Name, Name, T, {}, ) ASCSIM_UNARY_REPEAT(Name, {}, )
#define ASCSIM_CONFIGURED_UNARY(Name, Default)                                       \
  ASCSIM_UNARY_COUNT(Name, Name, T, ascsim::lane_options(ASCSIM_VALUE_OF(config)), , \
                     const Name##Config& config = Default)                           \
  ASCSIM_UNARY_REPEAT(Name, ascsim::lane_options(ASCSIM_VALUE_OF(config)), ,         \
                      const Name##Config& config = Default)
#define ASCSIM_BINARY_AS(Name, Id)       \
  ASCSIM_BINARY_COUNT(Name, Id, T, {}, ) \
  ASCSIM_BINARY_REPEAT(Name, Id, T, {}, , bool isSetMask = true)
#define ASCSIM_BINARY(Name) ASCSIM_BINARY_AS(Name, Name)
#define ASCSIM_CONVERTING_BINARY(Name)              \
  ASCSIM_BINARY_COUNT(Name, Name, U, {}, , class U) \
  ASCSIM_BINARY_REPEAT(Name, Name, U, {}, , class U, bool isSetMask = true)

// `At` says which of two tensors stands for the scalar; the rest are the template parameters.
#define ASCSIM_SCALAR_FORMS(Name, At, ...)                                                         \
  template <__VA_ARGS__, class D, class Left, class Right>                                         \
  void Name(const LocalTensor<D>& dst, const Left& src0, const Right& src1, int64_t count,         \
            ASCSIM_SITE) {                                                                         \
    ascsim::with_scalar(ASCSIM_CALL(Name), ascsim::first_lanes(count, isSetMask), dst, src0, src1, \
                        At);                                                                       \
  }                                                                                                \
  template <__VA_ARGS__, class D, class Left, class Right>                                         \
  void Name(const LocalTensor<D>& dst, const Left& src0, const Right& src1, ascsim::LaneMask mask, \
            int64_t repeatTime, const UnaryRepeatParams& params, ASCSIM_SITE) {                    \
    ascsim::with_scalar(ASCSIM_CALL(Name), mask.times(repeatTime, isSetMask), dst, src0, src1, At, \
                        params);                                                                   \
  }
#define ASCSIM_WITH_SCALAR_AT(Name, At)                                             \
  ASCSIM_SCALAR_FORMS(Name, At, class T = BinaryDefaultType, bool isSetMask = true, \
                      const BinaryConfig& config = DEFAULT_BINARY_CONFIG)           \
  ASCSIM_SCALAR_FORMS(Name, At, class T, class U, bool isSetMask = true,            \
                      const BinaryConfig& config = DEFAULT_BINARY_CONFIG)
#define ASCSIM_WITH_SCALAR(Name) \
  ASCSIM_WITH_SCALAR_AT(Name, ASCSIM_VALUE_OF(config).scalarTensorIndex)

#define ASCSIM_UNARY_BY_COUNT(Name) ASCSIM_UNARY_COUNT(Name, Name, T, {}, )
#define ASCSIM_BINARY_BY_COUNT(Name) ASCSIM_BINARY_COUNT(Name, Name, T, {}, )
#define ASCSIM_OPCODES_FORMS(opcode, unit, Name, forms, ...) ASCSIM_##forms(Name)

// clang-format off
// Abs, Add and the other calls that stand beside their opcodes in sim/isa/opcode_table.h.
ASCSIM_OPCODE_TABLE(ASCSIM_SKIP_ROW, ASCSIM_OPCODES_FORMS)

ASCSIM_UNARY_COUNT(Truncate, Truncate, T, ascsim::lane_options(roundMode), , RoundMode roundMode)
ASCSIM_CONFIGURED_UNARY(Exp, DEFAULT_EXP_CONFIG)
ASCSIM_CONFIGURED_UNARY(Ln, DEFAULT_LN_CONFIG)
ASCSIM_CONFIGURED_UNARY(Sqrt, DEFAULT_SQRT_CONFIG)
ASCSIM_CONFIGURED_UNARY(Rsqrt, DEFAULT_RSQRT_CONFIG)
ASCSIM_CONFIGURED_UNARY(Reciprocal, DEFAULT_RECIPROCAL_CONFIG)

ASCSIM_BINARY(FusedMulAdd)
ASCSIM_BINARY(MulAddRelu)
ASCSIM_BINARY_AS(FusedMulAddRelu, MulAddRelu)
ASCSIM_BINARY_COUNT(AbsSub, AbsSub, T, {}, )
ASCSIM_BINARY_COUNT(FusedAbsSub, AbsSub, T, {}, )
ASCSIM_BINARY_COUNT(ExpSub, ExpSub, U, {}, , class U)
ASCSIM_BINARY_COUNT(FusedExpSub, ExpSub, U, {}, , class U)
ASCSIM_BINARY_COUNT(Div, Div, T, ascsim::lane_options(ASCSIM_VALUE_OF(config)),
                    , const DivConfig& config = DEFAULT_DIV_CONFIG)
ASCSIM_BINARY_REPEAT(Div, Div, T, ascsim::lane_options(ASCSIM_VALUE_OF(config)),
                     , bool isSetMask = true, const DivConfig& config = DEFAULT_DIV_CONFIG)
ASCSIM_CONVERTING_BINARY(MulAddDst)
ASCSIM_CONVERTING_BINARY(AddReluCast)
ASCSIM_CONVERTING_BINARY(SubReluCast)
ASCSIM_CONVERTING_BINARY(MulCast)
ASCSIM_CONVERTING_BINARY(AddDeqRelu)

ASCSIM_WITH_SCALAR(Adds)
ASCSIM_WITH_SCALAR(Subs)
ASCSIM_WITH_SCALAR(Muls)
ASCSIM_WITH_SCALAR(Divs)
ASCSIM_WITH_SCALAR(Maxs)
ASCSIM_WITH_SCALAR(Mins)
ASCSIM_WITH_SCALAR(Ands)
ASCSIM_WITH_SCALAR(Ors)
ASCSIM_WITH_SCALAR(LeakyRelu)
ASCSIM_WITH_SCALAR(Axpy)
ASCSIM_WITH_SCALAR_AT(ShiftLeft, -1)
ASCSIM_WITH_SCALAR_AT(ShiftRight, -1)
// clang-format on

#undef ASCSIM_OPCODES_FORMS
#undef ASCSIM_UNARY_BY_COUNT
#undef ASCSIM_BINARY_BY_COUNT
#undef ASCSIM_UNARY_COUNT
#undef ASCSIM_UNARY_REPEAT
#undef ASCSIM_BINARY_COUNT
#undef ASCSIM_BINARY_REPEAT
#undef ASCSIM_UNARY
#undef ASCSIM_CONFIGURED_UNARY
#undef ASCSIM_BINARY_AS
#undef ASCSIM_BINARY
#undef ASCSIM_CONVERTING_BINARY
#undef ASCSIM_SCALAR_FORMS
#undef ASCSIM_WITH_SCALAR_AT
#undef ASCSIM_WITH_SCALAR

template <class T, bool isSetMask = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                ascsim::Exactly<T> scalarValue, ascsim::LaneMask mask, int64_t repeatTime,
                const UnaryRepeatParams& params, bool roundEn, ASCSIM_SITE) {
  ascsim::abi::LaneOptions options;
  options.rounds_shift = roundEn;
  ascsim::with_scalar(ASCSIM_CALL(ShiftRight), mask.times(repeatTime, isSetMask), dst, src,
                      scalarValue, -1, params, options);
}
template <class T, class U, bool isSetMask = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                ascsim::Exactly<U> scalarValue, ascsim::LaneMask mask, int64_t repeatTime,
                const UnaryRepeatParams& params, bool roundEn, ASCSIM_SITE) {
  ShiftRight<T, isSetMask>(dst, src, scalarValue, mask, repeatTime, params, roundEn, site);
}

template <bool isSetMask>
void AddDeqRelu(const LocalTensor<half>& dst, const LocalTensor<int32_t>& src0,
                const LocalTensor<int32_t>& src1, ascsim::LaneMask mask, int64_t repeatTime,
                const BinaryRepeatParams& params, ASCSIM_SITE) {
  AddDeqRelu<half, int32_t, isSetMask>(dst, src0, src1, mask, repeatTime, params, site);
}

#define ASCSIM_MULS_CAST(Name)                                                                    \
  template <class T = BinaryDefaultType, class U = BinaryDefaultType,                             \
            const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class D, class Left, class Right> \
  void Name(const LocalTensor<D>& dst, const Left& src0, const Right& src1, int64_t count,        \
            ASCSIM_SITE) {                                                                        \
    ascsim::with_scalar(ASCSIM_CALL_AS(Name, MulsCast), ascsim::first_lanes(count), dst, src0,    \
                        src1, ASCSIM_VALUE_OF(config).scalarTensorIndex, {},                      \
                        ascsim::lane_options(RoundMode::CAST_ROUND));                             \
  }
ASCSIM_MULS_CAST(MulsCast)
ASCSIM_MULS_CAST(FusedMulsCast)
#undef ASCSIM_MULS_CAST

template <class T>
void Mull(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,
          const LocalTensor<T>& src1, int64_t count, ASCSIM_SITE) {
  ascsim::abi::multiply_wide(ASCSIM_CALL(Mull), count, dst0.ref(), dst1.ref(), src0.ref(),
                             src1.ref());
}

}  // namespace AscendC
// NOLINTEND(bugprone-macro-parentheses)
