// Sine, cosine, tangent and their inverses, in float.
#pragma once

#include "sim/ascendc/library/engine/operators.h"

namespace ascsim::library {

// A Taylor series, for |x| up to a little over pi / 2.
ASCSIM_PLANNING Value small_sine(const Value& x) {
  return x * polynomial(x * x, {1 / 6227020800.0, -1 / 39916800.0, 1 / 362880.0, -1 / 5040.0,
                                1 / 120.0, -1 / 6.0, 1});
}

// x - turns * pi, with pi as the sum of three floats.
ASCSIM_PLANNING Value minus_half_turns(Value x, const Value& turns) {
  for (const double part : {0x1.921fb6p+1, -0x1.777a5cp-24, -0x1.ee59dap-49}) {
    x = multiply_add(turns, -part, x);
  }
  return x;
}

// -1 for an odd whole number and 1 for an even one.
ASCSIM_PLANNING Value parity_sign(const Value& whole) {
  return (shifted(converted(whole, kInt), 31) + bits_of(1.0F)).as(kFloat);
}

// These three are for |x| up to 65504.
ASCSIM_PLANNING Value sine(const Value& x) {
  const Value turns = rounded(x * (1 / kPi));
  const Value rest = minus_half_turns(x, turns);
  return small_sine(rest * parity_sign(turns));
}
ASCSIM_PLANNING Value cosine(const Value& x) {
  const Value turns = rounded(x * (1 / kPi), CastMode::floor) + 1;
  const Value rest = minus_half_turns(x, turns - 0.5);
  return small_sine(rest * parity_sign(turns));
}
ASCSIM_PLANNING Value tangent(const Value& x) {
  const Value above = sine(x);
  return above / cosine(x);
}

// An angle of at most 65504 with the sine and the cosine of x. A larger x is multiplied exactly by
// 168 bits of 1 / (2 pi). The fractions of a turn add up in an integer, where whole turns overflow.
ASCSIM_PLANNING Value reduced_angle(const Value& x) {
  // The last four are scaled up by 2^64, since they are too small for a float.
  const double parts[] = {0xa2f983p-26, 0x6e4e44p-50, 0x1529fcp-74, 0x2757d1p-34,
                          0xf534ddp-58, 0xc0db62p-82, 0x95993cp-106};
  Value factor = x;
  Value turn = 0;
  for (const double& part : parts) {
    if (&part == parts + 3) factor = x * 0x1p-64;
    const Value high = factor * part;
    for (const Value& term : {high, multiply_add(factor, part, -high)}) {
      turn = turn + converted((term - rounded(term)) * 0x1p32, kInt);
    }
  }
  const Value angle = converted(turn, kFloat) * (kPi * 0x1p-31);
  return choose(is_below(65504, magnitude(x)), multiply_add(x, 0, angle), x);  // inf gives NaN
}
inline Value sine_of_any(const Value& x) { return sine(reduced_angle(x)); }
inline Value cosine_of_any(const Value& x) { return cosine(reduced_angle(x)); }

// The angle is brought to at most pi / 4 and then halved, for a Taylor series.
ASCSIM_PLANNING Value arctangent(const Value& x) {
  const Value size = magnitude(x);
  const Value slope = minimum(size, 1 / size);
  const Value halved = slope / (square_root(slope * slope + 1) + 1);
  const Value angle =
      halved * polynomial(halved * halved, {2 / 17.0, -2 / 15.0, 2 / 13.0, -2 / 11.0, 2 / 9.0,
                                            -2 / 7.0, 2 / 5.0, -2 / 3.0, 2});
  const Value steep = is_below(1, magnitude(x)).as(kFloat) & (kPi / 2);
  return with_sign_of(magnitude(steep - angle), x);
}
ASCSIM_PLANNING Value arcsine(const Value& x) {
  const Value below = 1 - x;
  return arctangent(x / square_root(below * (x + 1)));
}
ASCSIM_PLANNING Value arccosine(const Value& x) {
  const Value below = 1 - x;
  return arctangent(square_root(below / (x + 1))) * 2;
}

ASCSIM_PLANNING Value hypotenuse(const Value& x, const Value& y) {
  const Value a = magnitude(x);
  const Value b = magnitude(y);
  const Value longer = maximum(a, b);
  const Value ratio = minimum(a, b) / maximum(longer, kSmallestNormal);
  const Value length = longer * square_root(ratio * ratio + 1);
  const Value endless = is_infinite(x);
  return choose(endless | is_infinite(y), __builtin_inf(), length);
}

}  // namespace ascsim::library
