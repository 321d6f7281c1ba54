// Logarithms, powers and the hyperbolic functions, in float.
#pragma once

#include "sim/ascendc/library/engine/operators.h"

namespace ascsim::library {

inline Term binary_logarithm(const Term& x) { return logarithm(x) * 1.4426950408889634; }

// ln(1 + x) for x >= 0. The second term gives back what rounding 1 + x lost.
ASCSIM_PLANNING Term logarithm_1p(const Term& x) {
  const Term small = minimum(x, 1);
  const Term lost = small - ((small + 1) - 1);
  const Term sum = x + 1;
  const Term correction = lost / sum;
  return logarithm(sum) + correction;
}

// e^floor(x) times a Taylor series in the fraction, up to the power `terms`.
ASCSIM_PLANNING Term taylor_exponential(const Term& x, int terms) {
  if (terms == 0) return exponential(x);
  const Term bounded = minimum(maximum(x, -200), 200);
  const Term whole = rounded(bounded, CastMode::floor);
  const Term fraction = bounded - whole;
  terms = static_cast<int>(lesser(terms, 32));  // later terms are too small for a float
  double coefficient = 1;
  for (int power = 2; power <= terms; ++power) coefficient /= power;
  Term sum = coefficient;
  for (int power = terms; power > 0; --power) {
    coefficient *= power;
    sum = sum * fraction + coefficient;
  }
  return sum * exponential(whole);
}

// e^|x| / 2, which stays finite a little longer than e^|x|.
ASCSIM_PLANNING Term half_exponential(const Term& x) {
  const Term root = exponential(magnitude(x) * 0.5);
  return root * 0.5 * root;
}
ASCSIM_PLANNING Term hyperbolic_cosine(const Term& x) {
  const Term rising = half_exponential(x);
  return rising + 0.25 / rising;
}
ASCSIM_PLANNING Term hyperbolic_sine(const Term& x) {
  const Term rising = half_exponential(x);
  const Term large = with_sign_of(rising - 0.25 / rising, x);
  const Term small = x * polynomial(x * x, {1 / 362880.0, 1 / 5040.0, 1 / 120.0, 1 / 6.0, 1});
  return choose(is_below(magnitude(x), 1), small, large);
}

// The documented formula, whose error near 0 is absolute and not relative.
ASCSIM_PLANNING Term hyperbolic_tangent(const Term& x) {
  const Term growth = exponential(minimum(x, 20) * 2);
  const Term above = growth - 1;
  return above / (growth + 1);
}
ASCSIM_PLANNING Term compensated_hyperbolic_tangent(const Term& x) {
  const Term large = hyperbolic_tangent(x);
  const Term small = x * polynomial(x * x, {21844 / 6081075.0, -1382 / 155925.0, 62 / 2835.0,
                                            -17 / 315.0, 2 / 15.0, -1 / 3.0, 1});
  return choose(is_below(magnitude(x), 0.45), small, large);
}

ASCSIM_PLANNING Term inverse_hyperbolic_sine(const Term& x) {
  const Term square = x * x;
  const Term excess = square / (square_root(square + 1) + 1);
  return with_sign_of(logarithm_1p(excess + magnitude(x)), x);
}
ASCSIM_PLANNING Term inverse_hyperbolic_cosine(const Term& x) {
  const Term excess = x - 1;
  return logarithm_1p(excess + square_root(excess * (x + 1)));
}
ASCSIM_PLANNING Term inverse_hyperbolic_tangent(const Term& x) {
  const Term size = magnitude(x);
  return with_sign_of(logarithm_1p(size / (1 - size) * 2) * 0.5, x);
}

// Turns |x|^y into x^y, with the special cases of C's pow.
ASCSIM_PLANNING Term signed_power(const Term& unsigned_power, const Term& x, const Term& y) {
  const Term bounded = minimum(magnitude(y), 0x1p25);  // from there on, all floats are even
  const Term fractional = is_below(rounded(bounded, CastMode::floor), bounded);
  const Term odd = ~fractional & shifted(converted(bounded, kInt), 31);
  const Term trivial = is_zero(magnitude(x) - 1) & ~(is_nan(y) & has_sign(x));
  Term result = choose(trivial | is_zero(y), 1, unsigned_power);
  result = result | (odd & x);
  const Term negative = is_below(x, 0) & is_finite(x);
  return result | shifted((fractional & negative).as(DataType::u32), -1);  // those bits are a NaN
}

// exp(y ln |x|), as documented. Its error grows with the size of that product.
ASCSIM_PLANNING Term power(const Term& x, const Term& y) {
  return signed_power(exponential(y * logarithm(magnitude(x))), x, y);
}

// The same, with the logarithm and the product each as the sum of two floats.
ASCSIM_PLANNING Term precise_power(const Term& x, const Term& y) {
  // |x| = m * 2^e with m near 1, and ln m = 2 atanh(s) with s = (m - 1) / (m + 1).
  const Term bits = magnitude(x).as(kInt);
  const Term e = shifted(bits - bits_of(0.70710678F), -23);
  const Term m = (bits - shifted(e, 23)).as(kFloat);
  const Term above = m - 1;
  const Term below = m + 1;
  const Term s = above / below;
  const Term below_lost = m - (below - 1);
  const Term s_lost = multiply_add(-s, below_lost, multiply_add(-s, below, above)) / below;
  const Term series = s * polynomial(s * s, {2 / 11.0, 2 / 9.0, 2 / 7.0, 2 / 5.0, 2 / 3.0, 0});
  const Term tail = series + s_lost * 2;
  const Term twos = converted(e, kFloat);
  const Term head = twos * 0x1.62e4p-1;  // exact, and the rest of ln 2 is below
  const Term sum = head + s * 2;
  const Term rest = multiply_add(twos, 0x1.7f7d1cp-20, multiply_add(s, 2, head - sum) + tail);
  const Term high = sum + rest;
  const Term low = (sum - high) + rest;
  const Term product = y * high;
  const Term product_lost = multiply_add(low, y, multiply_add(high, y, -product));
  const Term precise = exponential(product) * (product_lost + 1);
  const Term rough = y * logarithm(magnitude(x));
  const Term moderate = is_below(magnitude(rough), 100);
  return signed_power(choose(moderate, precise, exponential(rough)), x, y);
}

}  // namespace ascsim::library
