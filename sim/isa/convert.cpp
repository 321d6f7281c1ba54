#include "sim/isa/convert.h"

#include <algorithm>
#include <bit>

namespace ascsim {
namespace {

// significand * 2^exponent, exactly.
struct DecodedNumber {
  enum class Kind : std::uint8_t { finite, infinite, nan };
  Kind kind = Kind::finite;
  bool negative = false;
  std::uint64_t significand = 0;
  int exponent = 0;
};

constexpr std::uint64_t low_ones(int count) {
  return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

struct FloatFormat {
  int fraction_bits = 0;  // 0 for a type that is no float
  int bias = 0;
  std::uint64_t largest = 0;  // the bits of the largest finite value
  bool has_infinity = false;  // as largest + 1; all other magnitudes beyond are NaN
};

constexpr FloatFormat format_of(DataType type) {
  switch (type) {
    case DataType::f64:
      return {52, 1023, 0x7FEFFFFFFFFFFFFF, true};
    case DataType::f32:
      return {23, 127, 0x7F7FFFFF, true};
    case DataType::bf16:
      return {7, 127, 0x7F7F, true};
    case DataType::f16:
      return {10, 15, 0x7BFF, true};
    case DataType::f8_e5m2:
      return {2, 15, 0x7B, true};
    case DataType::f8_e4m3:
      return {3, 7, 0x7E, false};
    case DataType::f4_e2m1:
      return {1, 1, 0x7, false};
    case DataType::f4_e1m2:
      return {2, 1, 0x7, false};
    default:
      return {};
  }
}

DecodedNumber decode(std::uint64_t element, DataType type) {
  const int width = bit_width_of(type);
  const bool top_bit = (element >> (width - 1) & 1) != 0;
  const FloatFormat format = format_of(type);
  if (format.fraction_bits == 0) {
    const bool negative = top_bit && is_signed_integer(type);
    return {.negative = negative,
            .significand = (negative ? 0 - element : element) & low_ones(width)};
  }
  const std::uint64_t magnitude = element & low_ones(width - 1);
  if (magnitude > format.largest) {
    const bool infinite = format.has_infinity && magnitude == format.largest + 1;
    return {infinite ? DecodedNumber::Kind::infinite : DecodedNumber::Kind::nan, top_bit};
  }
  const int biased = std::max(static_cast<int>(magnitude >> format.fraction_bits), 1);
  return {.negative = top_bit,
          .significand = magnitude - (std::uint64_t(biased - 1) << format.fraction_bits),
          .exponent = biased - format.bias - format.fraction_bits};
}

// The number's magnitude in whole units of 2^place: its low 64 bits, if there are more.
std::uint64_t round_to_place(const DecodedNumber& number, int place, Rounding rounding) {
  const int drop = place - number.exponent;
  if (drop <= 0) return drop > -64 ? number.significand << -drop : 0;
  const std::uint64_t kept = drop < 64 ? number.significand >> drop : 0;
  const bool half = drop <= 64 && (number.significand >> (drop - 1) & 1) != 0;
  const bool rest = (number.significand & low_ones(drop - 1)) != 0;
  switch (rounding) {
    case Rounding::nearest_even:
      return kept + (half && (rest || (kept & 1) != 0) ? 1 : 0);
    case Rounding::nearest_away:
      return kept + (half ? 1 : 0);
    case Rounding::floor:
    case Rounding::ceil:
      return kept + ((half || rest) && number.negative == (rounding == Rounding::floor) ? 1 : 0);
    case Rounding::odd:
      return kept | (half || rest ? 1 : 0);
    default:
      return kept;
  }
}

// The place of the highest bit set.
int top_place(const DecodedNumber& number) {
  return number.exponent + 63 - std::countl_zero(number.significand);
}

std::uint64_t encode_integer(const DecodedNumber& number, DataType type, const LaneMode& mode) {
  if (number.kind == DecodedNumber::Kind::nan) return 0;
  const int width = bit_width_of(type);
  const std::uint64_t limit = is_signed_integer(type)
                                  ? low_ones(width - 1) + (number.negative ? 1 : 0)
                                  : (number.negative ? 0 : low_ones(width));
  std::uint64_t magnitude = round_to_place(number, 0, mode.rounding);
  if (number.kind == DecodedNumber::Kind::infinite ||
      (mode.saturate_integer && (magnitude > limit || top_place(number) >= 64))) {
    magnitude = limit;
  }
  return (number.negative ? 0 - magnitude : magnitude) & low_ones(width);
}

std::uint64_t encode_float(const DecodedNumber& number, DataType type, Rounding rounding,
                           bool saturate) {
  const FloatFormat format = format_of(type);
  const int width = bit_width_of(type);
  const std::uint64_t sign = std::uint64_t{number.negative} << (width - 1);
  const std::uint64_t nan = low_ones(width - 1);
  if (number.kind == DecodedNumber::Kind::nan) return saturate ? 0 : nan;
  const std::uint64_t beyond = format.has_infinity ? sign | (format.largest + 1) : nan;
  if (number.kind == DecodedNumber::Kind::infinite)
    return saturate ? sign | format.largest : beyond;
  if (number.significand == 0) return sign;

  const int biased = std::max(top_place(number) + format.bias, 1);
  const int place = biased - format.bias - format.fraction_bits;
  // The leading bit of the rounded significand carries into the exponent field.
  const std::uint64_t magnitude =
      (std::uint64_t(biased - 1) << format.fraction_bits) + round_to_place(number, place, rounding);
  if (magnitude <= format.largest) return sign | magnitude;
  const bool inward = rounding == Rounding::truncate || rounding == Rounding::odd ||
                      rounding == (number.negative ? Rounding::ceil : Rounding::floor);
  return saturate || inward ? sign | format.largest : beyond;
}

}  // namespace

std::uint64_t convert(std::uint64_t element, DataType from, DataType to, const LaneMode& mode) {
  const DecodedNumber number = decode(element, from);
  if (format_of(to).fraction_bits == 0) return encode_integer(number, to, mode);
  const int width = bit_width_of(to);
  // Every half is within the range of bfloat16_t, and the device then keeps infinity and NaN.
  const bool widens = from == DataType::f16 && to == DataType::bf16;
  const bool keeps_nan =
      width == 8 && mode.fp8_keeps_nan && number.kind == DecodedNumber::Kind::nan;
  const bool saturate =
      width == 4 || (width <= 16 && mode.saturate_float16 && !widens && !keeps_nan);
  return encode_float(number, to, mode.rounding, saturate);
}

}  // namespace ascsim
