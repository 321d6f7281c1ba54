// The scalar Cast from the 950's floats of 8 and 4 bits.
#include <bit>
#include <cmath>
#include <limits>

#include "sim/abi/utilities.h"
#include "sim/exec/operation.h"
#include "sim/isa/convert.h"

namespace ascsim::abi {
namespace {

// After the sign comes a prefix that gives the exponent's width, and then the exponent as a sign
// and a magnitude whose leading 1 is left out. The mantissa takes the remaining bits.
float decode_hifloat8(unsigned bits) {
  const unsigned body = bits & 0x7F;
  const float sign = bits == body ? 1 : -1;
  if (body == 0) return bits == 0 ? 0 : std::numeric_limits<float>::quiet_NaN();
  if (body == 0x6F) return sign * std::numeric_limits<float>::infinity();
  if (body < 0x08) return std::ldexp(sign, static_cast<int>(body) - 23);
  const int exponent_bits = body < 0x10 ? 0 : static_cast<int>(body >> 5) + 1;
  const int mantissa_bits = std::min(3, 5 - exponent_bits);
  int exponent = 0;
  if (exponent_bits > 0) {
    const unsigned top = 1U << (exponent_bits - 1);
    const unsigned field = body >> mantissa_bits;
    const auto magnitude = static_cast<int>(top | (field & (top - 1)));
    exponent = (field & top) != 0 ? -magnitude : magnitude;
  }
  const unsigned one = 1U << mantissa_bits;
  return std::ldexp(sign * static_cast<float>(one | (body & (one - 1))), exponent - mantissa_bits);
}

}  // namespace

float small_float_value(std::uint8_t bits, DataType type, Site site) {
  return perform("Cast", site, [&](Operation& op) {
    op.require(Arch::dav_3510);
    op.issue_scalar();
    const bool is_pair = type == DataType::f4_e2m1 || type == DataType::f4_e1m2;
    const std::uint64_t wide = convert(is_pair ? bits & 0xF : bits, type, DataType::f32, {});
    return std::bit_cast<float>(static_cast<std::uint32_t>(wide));
  });
}

float hifloat8_value(std::uint8_t bits, Site site) {
  return perform("Cast", site, [&](Operation& op) {
    op.require(Arch::dav_3510);
    op.issue_scalar();
    return decode_hifloat8(bits);
  });
}

}  // namespace ascsim::abi
