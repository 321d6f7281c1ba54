// Number formats and rounding from their definitions, on long double. No code is shared with
// the lanes.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "sim/isa/data_type.h"
#include "sim/isa/lane_mode.h"

namespace ascsim::reference {

using enum DataType;
using Real = long double;

struct Format {
  int precision = 0;  // 0 for an integer
  int least_exponent = 0;
  Real largest = 0;
  Real lowest = -largest;
};

inline Format format(DataType type) {
  switch (type) {
    case f64:
      return {53, -1022, 0x1.fffffffffffffp1023};
    case f32:
      return {24, -126, 0x1.fffffep127};
    case bf16:
      return {8, -126, 0x1.fep127};
    case f16:
      return {11, -14, 65504};
    case f8_e5m2:
      return {3, -14, 57344};
    case f8_e4m3:
      return {4, -6, 448};
    case f4_e2m1:
      return {2, 0, 6};
    case f4_e1m2:
      return {3, 0, 1.75};
    default:
      break;
  }
  const Real span = std::ldexp(1.0L, bit_width_of(type));
  if (TypeSet(u8, u16, u32, u64, boolean).contains(type)) return {0, 0, span - 1, 0};
  return {0, 0, span / 2 - 1, -span / 2};
}

inline Real value_of(std::uint64_t bits, DataType type) {
  const Format f = format(type);
  const int width = bit_width_of(type);
  if (f.precision == 0) return bits > f.largest ? bits - std::ldexp(1.0L, width) : bits;
  const std::uint64_t unit = 1ULL << (f.precision - 1);
  const std::uint64_t magnitude = bits & ~(1ULL << (width - 1));
  const int exponent = static_cast<int>(magnitude / unit);
  Real size = std::ldexp(Real(magnitude % unit + (exponent > 0 ? unit : 0)),
                         std::max(exponent - 1, 0) + f.least_exponent - f.precision + 1);
  if (size > f.largest) size = magnitude % unit == 0 ? INFINITY : NAN;
  return magnitude == bits ? size : -size;
}

inline Real whole(Real x, Rounding rounding) {
  switch (rounding) {
    case Rounding::nearest_even:
      return std::nearbyint(x);
    case Rounding::nearest_away:
      return std::round(x);
    case Rounding::floor:
      return std::floor(x);
    case Rounding::ceil:
      return std::ceil(x);
    case Rounding::truncate:
      return std::trunc(x);
    default:
      return std::fmod(std::floor(x), 2) != 0 ? std::floor(x) : std::ceil(x);
  }
}

inline Real ulp(Real x, DataType type) {
  const Format f = format(type);
  return std::ldexp(1.0L, std::max(std::ilogb(x), f.least_exponent) - f.precision + 1);
}

inline Real rounded(Real x, DataType type, Rounding rounding = {}, bool saturate = false) {
  const Format f = format(type);
  if (f.precision == 0) {
    if (std::isnan(x)) return 0;
    x = whole(x, rounding);
    if (saturate || std::isinf(x)) return std::clamp(x, f.lowest, f.largest) + 0.0L;
    const Real span = f.largest - f.lowest + 1;
    x = std::fmod(x, span);
    return x + (x < f.lowest ? span : x > f.largest ? -span : 0);
  }
  saturate = bit_width_of(type) == 4 || (saturate && bit_width_of(type) <= 16);
  if (std::isnan(x)) return saturate ? 0 : x;
  if (std::isfinite(x)) {
    x = whole(x / ulp(x, type), rounding) * ulp(x, type);
    saturate |= rounding == Rounding::truncate || rounding == Rounding::odd ||
                rounding == (x < 0 ? Rounding::ceil : Rounding::floor);
  }
  if (std::abs(x) <= f.largest) return x;
  return std::copysign(saturate ? f.largest : type == f8_e4m3 ? NAN : INFINITY, x);
}

inline bool same(Real a, Real b) {
  return (std::isnan(a) && std::isnan(b)) || (a == b && std::signbit(a) == std::signbit(b));
}

}  // namespace ascsim::reference
