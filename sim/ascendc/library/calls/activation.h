// The activations that work lane by lane, and the gated units.
#pragma once

#include "sim/ascendc/library/calls/lanewise.h"

namespace ascsim::library {

// x / (1 + exp(-beta x)) without scratch space: `dst` holds the divisor, so it cannot be `src`.
template <class T>
void swish_through_dst(const LibraryCall& call, Ub<T> dst, Ub<T> src, T beta, int64_t count) {
  constexpr DataType kType = type_of<T>();
  CallSteps steps(call, kType, kFloatsOnBoth);
  const Area area{1, steps.in_range("count", count, 0)};
  const UbView result{dst.ref()};
  abi::check_overlap(call, {"dst", dst.ref().address, bytes_of<T>(count)},
                     {"src", src.ref().address, bytes_of<T>(count)}, InPlace::wrong);
  steps.lanewise(VectorCall::Muls, result, {src.ref()}, scalar_view(kType, element_bits(T(-beta))),
                 area);
  steps.lanewise(VectorCall::Exp, result, result, kAbsent, area);
  steps.lanewise(VectorCall::Adds, result, result, scalar_view(kType, element_bits(T(1))), area);
  steps.lanewise(VectorCall::Div, result, {src.ref()}, result, area);
}

}  // namespace ascsim::library

// clang-format off
ASCSIM_DEFINE(Silu, ASCSIM_USUAL_TEMPLATE, (Ub<T> dst, Ub<T> src, ElementCount count),
  swish_through_dst(call, dst, src, T(1), count))
ASCSIM_DEFINE(Swish, ASCSIM_USUAL_TEMPLATE,
  (Ub<T> dst, Ub<T> src, ElementCount count, Exactly<T> beta),
  swish_through_dst(call, dst, src, beta, count))

#define ASCSIM_GELU(Name, function)                                                                \
  ASCSIM_DEFINE_BOTH(Name, (class T, bool highPrecision = false, bool highPerformance = false),    \
    (Ub<T> dst, Ub<T> src), (ElementCount count),                                                  \
    apply(call, kFloatsOnBoth, in_float<function>, {matrix("dst", dst), matrix("src", src)},       \
          count, InPlace::allowed))
ASCSIM_GELU(Gelu, gelu)
ASCSIM_GELU(FasterGelu, faster_gelu)
ASCSIM_GELU(FasterGeluV2, faster_gelu_v2)
#undef ASCSIM_GELU

ASCSIM_BINARY_CALL(GeGLU, ASCSIM_USUAL_TEMPLATE, kFloatsOnBoth, pair_in_float<gelu_gate>)
ASCSIM_BINARY_CALL(ReGlu, ASCSIM_USUAL_TEMPLATE, on_both(kAllFloats), pair_in_float<relu_gate>)
ASCSIM_DEFINE_BOTH(SwiGLU, ASCSIM_USUAL_TEMPLATE, (Ub<T> dst, Ub<T> src0, Ub<T> src1, float beta),
  (CountOrAll count = {}),
  apply(call, kFloatsOnBoth, swish_gate_lanes,
        {matrix("dst", dst), matrix("src0", src0), matrix("src1", src1), {}, beta},
        count_or_all(count, src0)))
// clang-format on
