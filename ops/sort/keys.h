// Integer keys that order as Sort32 orders floats: NaN above all, and both zeros equal.
//
// A float's bits are a sign and a magnitude, so the key is the magnitude with that sign. Integers
// leave room below -inf for padding, and Max and Min on them need no rule for NaN.
#pragma once

#include "tile.h"

namespace vector_ops::sorting {

template <typename Signed, typename Unsigned, Signed infinity>
struct FloatBits {
  using Bits = Signed;
  using UnsignedBits = Unsigned;
  static constexpr Signed kMagnitude = static_cast<Unsigned>(-1) >> 1;
  static constexpr Signed kInfinity = infinity;
  static constexpr Signed kMinusInfinity = infinity | ~kMagnitude;
  static constexpr Signed kNanKey = infinity + 1;
};

template <typename T>
struct Format;
template <>
struct Format<half> : FloatBits<int16_t, uint16_t, 0x7C00> {};
template <>
struct Format<bfloat16_t> : FloatBits<int16_t, uint16_t, 0x7F80> {};
template <>
struct Format<float> : FloatBits<int32_t, uint32_t, 0x7F800000> {};

constexpr int32_t kPaddingKey = -INT32_MAX;  // below every other, and safe to negate

// The key of one score, given as its bits.
__aicore__ inline int32_t KeyOf(int32_t score) {
  const int32_t magnitude = score & Format<float>::kMagnitude;
  if (magnitude > Format<float>::kInfinity) {
    return Format<float>::kNanKey;
  }
  return score < 0 ? -magnitude : magnitude;
}

// The keys of `values`, or of their negations. A2 and A3 have no 32-bit And and no integer
// comparison but equality, so this is all shifts and clamps.
template <typename T, typename Bits = typename Format<T>::Bits>
__aicore__ inline void MakeKeys(const LocalTensor<Bits>& keys, const LocalTensor<T>& values,
                                bool negate, const LocalTensor<Bits>& sign,
                                const LocalTensor<Bits>& isNan, uint32_t count) {
  using Unsigned = typename Format<T>::UnsignedBits;
  const LocalTensor<Unsigned> magnitude = keys.template ReinterpretCast<Unsigned>();
  AscendC::ShiftLeft(magnitude, values.template ReinterpretCast<Unsigned>(), Unsigned{1}, count);
  AscendC::Mins(sign, values.template ReinterpretCast<Bits>(), Bits{1}, count);
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::ShiftRight(magnitude, magnitude, Unsigned{1}, count);
  AscendC::Maxs(sign, sign, Bits{-1}, count);
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::Mins(keys, keys, Format<T>::kNanKey, count);
  if (negate) {
    AscendC::Muls(sign, sign, Bits{-1}, count);
  }
  AscendC::PipeBarrier<PIPE_V>();

  // isNan becomes 1 or -1, so that its maximum with the sign makes every NaN positive.
  AscendC::Adds(isNan, keys, Bits{-Format<T>::kInfinity}, count);
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::Maxs(isNan, isNan, Bits{0}, count);
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::Muls(isNan, isNan, Bits{2}, count);
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::Adds(isNan, isNan, Bits{-1}, count);
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::Max(sign, sign, isNan, count);
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::Mul(keys, keys, sign, count);
  AscendC::PipeBarrier<PIPE_V>();
}

}  // namespace vector_ops::sorting
