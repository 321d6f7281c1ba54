// IEEE binary16 and bfloat16 as bit patterns. Narrowing rounds to nearest, ties to even.
#pragma once

#include <cstdint>

namespace ascsim {

constexpr std::uint32_t bits_of(float value) { return __builtin_bit_cast(std::uint32_t, value); }
constexpr float float_from_bits(std::uint32_t bits) { return __builtin_bit_cast(float, bits); }

constexpr float half_to_float(std::uint16_t half) {
  const std::uint32_t sign = (half & 0x8000U) << 16;
  const std::uint32_t magnitude = half & 0x7FFFU;
  if (magnitude > 0x7C00) return float_from_bits(sign | 0x7FC00000 | magnitude << 13);  // quiet NaN
  if (magnitude == 0x7C00) return float_from_bits(sign | 0x7F800000);
  if (magnitude < 0x0400) {
    return float_from_bits(sign | bits_of(static_cast<float>(magnitude) * 0x1p-24F));
  }
  return float_from_bits(sign | ((magnitude << 13) + (112U << 23)));
}

constexpr std::uint16_t float_to_half(float value) {
  const std::uint32_t sign = bits_of(value) >> 16 & 0x8000;
  const std::uint32_t magnitude = bits_of(value) & 0x7FFFFFFF;
  std::uint32_t half = 0;
  if (magnitude > 0x7F800000) {
    half = 0x7E00 | (magnitude >> 13 & 0x3FF);
  } else if (magnitude >= bits_of(65520.0F)) {
    half = 0x7C00;
  } else if (magnitude < bits_of(0x1p-14F)) {
    // Next to 0.5, a float's last place is that of a subnormal half, so the addition rounds.
    half = bits_of(float_from_bits(magnitude) + 0.5F) - bits_of(0.5F);
  } else {
    half = (magnitude - (112U << 23) + 0xFFF + (magnitude >> 13 & 1)) >> 13;
  }
  return static_cast<std::uint16_t>(sign | half);
}

constexpr float bfloat16_to_float(std::uint16_t bfloat16) {
  return float_from_bits(std::uint32_t{bfloat16} << 16);
}

constexpr std::uint16_t float_to_bfloat16(float value) {
  const std::uint32_t bits = bits_of(value);
  if ((bits & 0x7FFFFFFF) > 0x7F800000) return static_cast<std::uint16_t>(bits >> 16 | 0x40);
  return static_cast<std::uint16_t>((bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
}

}  // namespace ascsim
