// The device compiler's intrinsics for vector instructions on pointers into UB.
//
// Each follows the mask register, and is the Ascend C call named beside it. Strides are in blocks:
// first the block strides and then the repeat strides, each starting with the destination's.
#pragma once

#include "sim/ascendc/intrinsics/copy.h"
#include "sim/ascendc/vector/reduce.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types.
#define ASCSIM_AT(T, pointer) tensor_at<T>(__func__, pointer, site)
#define ASCSIM_REPEATS LaneMask(0).times(repeats, false)

namespace ascsim::built_in {

#define ASCSIM_BINARY(name, Id)                                                             \
  template <class T>                                                                        \
  void name(T* dst, const T* src0, const T* src1, int64_t repeats, int64_t dstBlock,        \
            int64_t src0Block, int64_t src1Block, int64_t dstRepeat, int64_t src0Repeat,    \
            int64_t src1Repeat, ASCSIM_SITE) {                                              \
    binary(ASCSIM_CALL_AS(name, Id), ASCSIM_REPEATS, ASCSIM_AT(T, dst), ASCSIM_AT(T, src0), \
           ASCSIM_AT(T, src1),                                                              \
           {dstBlock, src0Block, src1Block, dstRepeat, src0Repeat, src1Repeat});            \
  }
#define ASCSIM_UNARY_OF(name, Id, To, From, mode, ...)                                        \
  template <__VA_ARGS__>                                                                      \
  void name(To* dst, const From* src, int64_t repeats, int64_t dstBlock, int64_t srcBlock,    \
            int64_t dstRepeat, int64_t srcRepeat, ASCSIM_SITE) {                              \
    unary(ASCSIM_CALL_AS(name, Id), ASCSIM_REPEATS, ASCSIM_AT(To, dst), ASCSIM_AT(From, src), \
          {dstBlock, srcBlock, dstRepeat, srcRepeat}, {abi::CastMode::mode});                 \
  }
#define ASCSIM_UNARY(name, Id) ASCSIM_UNARY_OF(name, Id, T, T, none, class T)
#define ASCSIM_WITH_SCALAR(name, Id)                                                            \
  template <class T>                                                                            \
  void name(T* dst, const T* src, Exactly<T> scalar, int64_t repeats, int64_t dstBlock,         \
            int64_t srcBlock, int64_t dstRepeat, int64_t srcRepeat, ASCSIM_SITE) {              \
    with_scalar(ASCSIM_CALL_AS(name, Id), ASCSIM_REPEATS, ASCSIM_AT(T, dst), ASCSIM_AT(T, src), \
                scalar, -1, {dstBlock, srcBlock, dstRepeat, srcRepeat});                        \
  }
// The last letter of a conversion's name gives its rounding.
#define ASCSIM_CONVERT(name, From, To, mode) \
  ASCSIM_UNARY_OF(name, Cast, To, From, mode, class... None)
#define ASCSIM_CONVERT_ROUNDING(name, From, To) \
  ASCSIM_CONVERT(name##r, From, To, rint)       \
  ASCSIM_CONVERT(name##a, From, To, round)      \
  ASCSIM_CONVERT(name##f, From, To, floor)      \
  ASCSIM_CONVERT(name##c, From, To, ceil)       \
  ASCSIM_CONVERT(name##z, From, To, trunc)
#define ASCSIM_REDUCE(name, Id, Type)                                                    \
  template <class T>                                                                     \
  void name(T* dst, const T* src, int64_t repeats, int64_t dstRepeat, int64_t srcBlock,  \
            int64_t srcRepeat, ASCSIM_SITE) {                                            \
    reduce_each(ASCSIM_CALL_AS(name, Id), AscendC::ReduceType::Type, ASCSIM_REPEATS,     \
                ASCSIM_AT(T, dst), ASCSIM_AT(T, src), {dstRepeat, srcBlock, srcRepeat}); \
  }
#define ASCSIM_REDUCE_EXTREME(name, Type)                                                      \
  template <class T>                                                                           \
  void name(T* dst, const T* src, int64_t repeats, int64_t dstRepeat, int64_t srcBlock,        \
            int64_t srcRepeat, Order_t order = VALUE_INDEX, ASCSIM_SITE) {                     \
    reduce_each(ASCSIM_CALL_AS(name, ReduceRepeat), AscendC::ReduceType::Type, ASCSIM_REPEATS, \
                ASCSIM_AT(T, dst), ASCSIM_AT(T, src), {dstRepeat, srcBlock, srcRepeat},        \
                static_cast<AscendC::ReduceOrder>(order));                                     \
  }

enum Order_t : uint8_t { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX };

// clang-format off
ASCSIM_BINARY(vadd, Add)
ASCSIM_BINARY(vsub, Sub)
ASCSIM_BINARY(vmul, Mul)
ASCSIM_BINARY(vdiv, Div)
ASCSIM_BINARY(vmax, Max)
ASCSIM_BINARY(vmin, Min)
ASCSIM_BINARY(vand, And)
ASCSIM_BINARY(vor, Or)
ASCSIM_BINARY(vmla, MulAddDst)
ASCSIM_BINARY(vmadd, FusedMulAdd)

ASCSIM_UNARY(vabs, Abs)
ASCSIM_UNARY(vexp, Exp)
ASCSIM_UNARY(vln, Ln)
ASCSIM_UNARY(vsqrt, Sqrt)
ASCSIM_UNARY(vrsqrt, Rsqrt)
ASCSIM_UNARY(vrec, Reciprocal)
ASCSIM_UNARY(vrelu, Relu)
ASCSIM_UNARY(vnot, Not)

ASCSIM_WITH_SCALAR(vadds, Adds)
ASCSIM_WITH_SCALAR(vmuls, Muls)
ASCSIM_WITH_SCALAR(vmaxs, Maxs)
ASCSIM_WITH_SCALAR(vmins, Mins)
ASCSIM_WITH_SCALAR(vlrelu, LeakyRelu)
ASCSIM_WITH_SCALAR(vaxpy, Axpy)

ASCSIM_CONVERT(vconv_f162f32, half, float, none)
ASCSIM_CONVERT(vconv_bf162f32, bfloat16_t, float, none)
ASCSIM_CONVERT(vconv_f322f16, float, half, none)
ASCSIM_CONVERT(vconv_s322f32, int32_t, float, none)
ASCSIM_CONVERT(vconv_s82f16, int8_t, half, none)
ASCSIM_CONVERT(vconv_f162s8, half, int8_t, none)
ASCSIM_CONVERT_ROUNDING(vconv_f322f16, float, half)
ASCSIM_CONVERT_ROUNDING(vconv_f322bf16, float, bfloat16_t)
ASCSIM_CONVERT_ROUNDING(vconv_f322s32, float, int32_t)

ASCSIM_REDUCE(vcadd, ReduceRepeat, SUM)
ASCSIM_REDUCE(vcgadd, ReduceDataBlock, SUM)
ASCSIM_REDUCE(vcgmax, ReduceDataBlock, MAX)
ASCSIM_REDUCE(vcgmin, ReduceDataBlock, MIN)
ASCSIM_REDUCE(vcpadd, ReducePairElem, SUM)
ASCSIM_REDUCE_EXTREME(vcmax, MAX)
ASCSIM_REDUCE_EXTREME(vcmin, MIN)
// clang-format on

template <class T>
[[gnu::always_inline]] inline void vcadd(T* dst, const T* src, int64_t repeats, int64_t dstRepeat,
                                         int64_t srcBlock, int64_t srcRepeat, bool accumulates,
                                         ASCSIM_SITE) {
  if (accumulates) ASCSIM_NOT_MODELLED("vcadd into the accumulator");
  vcadd(dst, src, repeats, dstRepeat, srcBlock, srcRepeat, site);
}

template <class T>
void vector_dup(T* dst, Exactly<T> scalar, int64_t repeats, int64_t dstBlock, int64_t /*srcBlock*/,
                int64_t dstRepeat, int64_t /*srcRepeat*/, ASCSIM_SITE) {
  abi::elementwise(ASCSIM_CALL_AS(vector_dup, Duplicate), ASCSIM_REPEATS,
                   operand(ASCSIM_AT(T, dst), {dstBlock, dstRepeat}), scalar_operand(scalar));
}

template <class T>
void vbrcb(T* dst, const T* src, int64_t dstBlock, int64_t dstRepeat, int64_t repeats,
           ASCSIM_SITE) {
  abi::broadcast_blocks(ASCSIM_CALL_AS(vbrcb, Brcb),
                        operand(ASCSIM_AT(T, dst), {dstBlock, dstRepeat}), ASCSIM_AT(T, src).ref(),
                        repeats);
}

}  // namespace ascsim::built_in

#undef ASCSIM_AT
#undef ASCSIM_REPEATS
#undef ASCSIM_BINARY
#undef ASCSIM_UNARY_OF
#undef ASCSIM_UNARY
#undef ASCSIM_WITH_SCALAR
#undef ASCSIM_CONVERT
#undef ASCSIM_CONVERT_ROUNDING
#undef ASCSIM_REDUCE
#undef ASCSIM_REDUCE_EXTREME
// NOLINTEND(bugprone-macro-parentheses)
