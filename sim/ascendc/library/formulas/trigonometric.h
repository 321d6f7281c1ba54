// Sine, cosine, tangent and their inverses, in float.
#pragma once

#include "sim/ascendc/library/engine/operators.h"

namespace ascsim::library {

// A Taylor series, for |x| up to a little over pi / 2.
ASCSIM_PLANNING Term small_sine(const Term& x) {
  return x * polynomial(x * x, {1 / 6227020800.0, -1 / 39916800.0, 1 / 362880.0, -1 / 5040.0,
                                1 / 120.0, -1 / 6.0, 1});
}

// x - turns * pi, with pi as the sum of three floats.
ASCSIM_PLANNING Term minus_half_turns(Term x, const Term& turns) {
  for (const double part : {0x1.921fb6p+1, -0x1.777a5cp-24, -0x1.ee59dap-49}) {
    x = multiply_add(turns, -part, x);
  }
  return x;
}

// -1 for an odd whole number and 1 for an even one.
ASCSIM_PLANNING Term parity_sign(const Term& whole) {
  return (shifted(converted(whole, kInt), 31) + bits_of(1.0F)).as(kFloat);
}

// These three are for |x| up to 65504.
ASCSIM_PLANNING Term sine(const Term& x) {
  const Term turns = rounded(x * (1 / kPi));
  const Term rest = minus_half_turns(x, turns);
  return small_sine(rest * parity_sign(turns));
}
ASCSIM_PLANNING Term cosine(const Term& x) {
  const Term turns = rounded(x * (1 / kPi), CastMode::floor) + 1;
  const Term rest = minus_half_turns(x, turns - 0.5);
  return small_sine(rest * parity_sign(turns));
}
ASCSIM_PLANNING Term tangent(const Term& x) {
  const Term above = sine(x);
  return above / cosine(x);
}

// An angle of at most 65504 with the sine and the cosine of x. A larger x is multiplied exactly by
// 168 bits of 1 / (2 pi). The fractions of a turn add up in an integer, where whole turns overflow.
ASCSIM_PLANNING Term reduced_angle(const Term& x) {
  // The last four are scaled up by 2^64, since they are too small for a float.
  const double parts[] = {0xa2f983p-26, 0x6e4e44p-50, 0x1529fcp-74, 0x2757d1p-34,
                          0xf534ddp-58, 0xc0db62p-82, 0x95993cp-106};
  Term factor = x;
  Term turn = 0;
  for (const double& part : parts) {
    if (&part == parts + 3) factor = x * 0x1p-64;
    const Term high = factor * part;
    for (const Term& term : {high, multiply_add(factor, part, -high)}) {
      turn = turn + converted((term - rounded(term)) * 0x1p32, kInt);
    }
  }
  const Term angle = converted(turn, kFloat) * (kPi * 0x1p-31);
  return choose(is_below(65504, magnitude(x)), multiply_add(x, 0, angle), x);  // inf gives NaN
}
inline Term sine_of_any(const Term& x) { return sine(reduced_angle(x)); }
inline Term cosine_of_any(const Term& x) { return cosine(reduced_angle(x)); }

// The angle is brought to at most pi / 4 and then halved, for a Taylor series.
ASCSIM_PLANNING Term arctangent(const Term& x) {
  const Term size = magnitude(x);
  const Term slope = minimum(size, 1 / size);
  const Term halved = slope / (square_root(slope * slope + 1) + 1);
  const Term angle =
      halved * polynomial(halved * halved, {2 / 17.0, -2 / 15.0, 2 / 13.0, -2 / 11.0, 2 / 9.0,
                                            -2 / 7.0, 2 / 5.0, -2 / 3.0, 2});
  const Term steep = is_below(1, magnitude(x)).as(kFloat) & (kPi / 2);
  return with_sign_of(magnitude(steep - angle), x);
}
ASCSIM_PLANNING Term arcsine(const Term& x) {
  const Term below = 1 - x;
  return arctangent(x / square_root(below * (x + 1)));
}
ASCSIM_PLANNING Term arccosine(const Term& x) {
  const Term below = 1 - x;
  return arctangent(square_root(below / (x + 1))) * 2;
}

ASCSIM_PLANNING Term hypotenuse(const Term& x, const Term& y) {
  const Term a = magnitude(x);
  const Term b = magnitude(y);
  const Term longer = maximum(a, b);
  const Term ratio = minimum(a, b) / maximum(longer, kSmallestNormal);
  const Term length = longer * square_root(ratio * ratio + 1);
  const Term endless = is_infinite(x);
  return choose(endless | is_infinite(y), __builtin_inf(), length);
}

}  // namespace ascsim::library
