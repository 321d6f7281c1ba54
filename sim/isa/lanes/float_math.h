// Scalar float functions without branches, so that loops over them vectorise. They use only
// operations that IEEE 754 defines exactly, the explicit fused multiply-add among them.
#pragma once

#include <cstdint>
#include <limits>

#include "sim/isa/float16.h"
#include "sim/isa/lanes/loop.h"

namespace ascsim::lanes {

inline constexpr float kInfinity = std::numeric_limits<float>::infinity();
inline constexpr float kLargestHalf = half_to_float(0x7BFF);
inline constexpr float kLargestBfloat16 = bfloat16_to_float(0x7F7F);
inline constexpr std::uint32_t kDeviceNanBits = 0x7FFFFFFF;

// Hosts disagree on the sign and payload of a NaN.
ASCSIM_LANE std::uint32_t device_bits(float x) { return x != x ? kDeviceNanBits : bits_of(x); }

ASCSIM_LANE float flush_below(float x, float least) {
  return __builtin_fabsf(x) < least ? __builtin_copysignf(0.0F, x) : x;
}

// NaN wins, and +0 is greater than -0.
ASCSIM_LANE float maximum(float a, float b) {
  const float ordered = float_from_bits(bits_of(a > b ? a : b) & bits_of(b > a ? b : a));
  return __builtin_isunordered(a, b) ? float_from_bits(kDeviceNanBits) : ordered;
}

ASCSIM_LANE float minimum(float a, float b) {
  const float ordered = float_from_bits(bits_of(a < b ? a : b) | bits_of(b < a ? b : a));
  return __builtin_isunordered(a, b) ? float_from_bits(kDeviceNanBits) : ordered;
}

ASCSIM_LANE float rectify(float x) { return x <= 0 ? 0.0F : x; }

// With x = n ln 2 + r, e^x is 2^n times a Taylor series in r.
struct ExponentialParts {
  float series;
  std::uint32_t n;  // in two's complement
};

ASCSIM_LANE ExponentialParts exponential_parts(float x) {
  constexpr float kShift = 0x1.8p23F;  // adding it leaves the nearest integer in the low bits
  constexpr float kLn2High = 0x1.62E430p-1F;
  constexpr float kLn2Low = -0x1.05C610p-29F;
  const float shifted = __builtin_fmaf(x, 0x1.715476p0F, kShift);
  const float n = shifted - kShift;
  const float r = __builtin_fmaf(n, -kLn2Low, __builtin_fmaf(n, -kLn2High, x));
  float series = __builtin_fmaf(1.0F / 5040, r, 1.0F / 720);
  series = __builtin_fmaf(series, r, 1.0F / 120);
  series = __builtin_fmaf(series, r, 1.0F / 24);
  series = __builtin_fmaf(series, r, 1.0F / 6);
  series = __builtin_fmaf(series, r, 0.5F);
  series = __builtin_fmaf(series, r, 1.0F);
  series = __builtin_fmaf(series, r, 1.0F);
  return {series, bits_of(shifted) - bits_of(kShift)};
}

// Within 1 ULP.
ASCSIM_LANE float exponential(float x) {
  const float capped = x > 89.0F ? 89.0F : x;
  const bool vanishes = capped < -104.0F;
  const ExponentialParts parts = exponential_parts(vanishes ? 0.0F : capped);
  // 2^n goes in as two factors, each a normal number, so that subnormal results come out right.
  const std::uint32_t biased = parts.n + 2 * 127;
  const std::uint32_t first = biased >> 1;
  const float scaled = parts.series * float_from_bits(first << 23);
  return scaled * float_from_bits(vanishes ? 0 : (biased - first) << 23);
}

// The same bits, sooner, for |x| up to this, where every result is a normal number.
inline constexpr float kModerateExponent = 87.0F;
ASCSIM_LANE float moderate_exponential(float x) {
  const ExponentialParts parts = exponential_parts(x);
  return float_from_bits(bits_of(parts.series) + (parts.n << 23));
}

// To about 11 digits. With x = m 2^e, it is e ln 2 + 2 atanh((m - 1) / (m + 1)).
ASCSIM_LANE double logarithm(float x) {
  const bool subnormal = x < 0x1p-126F;
  const std::uint32_t offset = bits_of(x * (subnormal ? 0x1p23F : 1.0F)) - bits_of(0.70710677F);
  const std::int32_t exponent = (static_cast<std::int32_t>(offset) >> 23) - (subnormal ? 23 : 0);
  const double m = float_from_bits((offset & 0x7FFFFF) + bits_of(0.70710677F));
  const double s = (m - 1) / (m + 1);
  const double t = s * s;
  const double series =
      1 + t * (1.0 / 3 + t * (1.0 / 5 + t * (1.0 / 7 + t * (1.0 / 9 + t * (1.0 / 11 + t / 13)))));
  const float if_positive = x < kInfinity ? 0.0F : x;
  const float otherwise = x == 0 ? -kInfinity : float_from_bits(kDeviceNanBits);
  return exponent * 0.6931471805599453 + 2 * s * series + (x > 0 ? if_positive : otherwise);
}

// a * b + c for halves, rounded to odd, so that narrowing it to half rounds only once.
ASCSIM_LANE float half_multiply_add(float a, float b, float c) {
  const float product = a * b;  // exact
  const float sum = product + c;
  const float from_c = sum - product;
  const float error = (product - (sum - from_c)) + (c - from_c);
  const std::uint32_t overshot = (bits_of(error) ^ bits_of(sum)) >> 31;
  return __builtin_fabsf(error) > 0 ? float_from_bits((bits_of(sum) - overshot) | 1) : sum;
}

// The whole number that `rounding` gives, with the sign of x.
ASCSIM_LANE float round_to_whole(float x, Rounding rounding) {
  const float size = __builtin_fabsf(x);
  const float nearest = size < 0x1p23F ? (size + 0x1p23F) - 0x1p23F : size;
  const float below = nearest > size ? nearest - 1 : nearest;
  const float above = nearest < size ? nearest + 1 : nearest;
  float whole = below;
  if (rounding == Rounding::nearest_even) whole = nearest;
  if (rounding == Rounding::nearest_away) whole = size - below >= 0.5F ? above : below;
  if (rounding == Rounding::floor) whole = x < 0 ? above : below;
  if (rounding == Rounding::ceil) whole = x < 0 ? below : above;
  return __builtin_copysignf(whole, x);
}

}  // namespace ascsim::lanes
