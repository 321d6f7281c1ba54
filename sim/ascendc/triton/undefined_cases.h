// Gives a value to what C++ leaves undefined, since Triton also computes the lanes that a mask
// then drops. A device's instructions need no such guards, so these take no simulated time.
#pragma once

#include <limits>

namespace ascsim::triton::arith {

template <class T>
constexpr T safe_divisor(T divisor) {
  return divisor == 0 ? 1 : divisor;
}

// The lowest number has no quotient by -1.
template <class T>
constexpr T safe_dividend(T dividend, T divisor) {
  using Limits = std::numeric_limits<T>;
  return Limits::is_signed && divisor == T(-1) && dividend == Limits::min() ? 0 : dividend;
}

// The nearest float that converts to the integer type, or 0 for a NaN.
template <class Integer>
constexpr float within_range(float value) {
  constexpr auto kLowest = static_cast<float>(std::numeric_limits<Integer>::min());
  constexpr float kHighest =
      static_cast<float>(std::numeric_limits<Integer>::max()) * 0x1.fffffep-1F;
  return value >= kLowest ? (value < kHighest ? value : kHighest) : value < kLowest ? kLowest : 0;
}

inline float or_nan(float result, float a, float b) {
  return __builtin_isunordered(a, b) ? std::numeric_limits<float>::quiet_NaN() : result;
}

}  // namespace ascsim::triton::arith
