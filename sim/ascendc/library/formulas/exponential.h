// Logarithms, powers and the hyperbolic functions, in float.
#pragma once

#include "sim/ascendc/library/engine/operators.h"

namespace ascsim::library {

inline Value binary_logarithm(const Value& x) { return logarithm(x) * 1.4426950408889634; }

// ln(1 + x) for x >= 0. The second term gives back what rounding 1 + x lost.
ASCSIM_PLANNING Value logarithm_1p(const Value& x) {
  const Value small = minimum(x, 1);
  const Value lost = small - ((small + 1) - 1);
  const Value sum = x + 1;
  const Value correction = lost / sum;
  return logarithm(sum) + correction;
}

// e^floor(x) times a Taylor series in the fraction, up to the power `terms`.
ASCSIM_PLANNING Value taylor_exponential(const Value& x, int terms) {
  if (terms == 0) return exponential(x);
  const Value bounded = minimum(maximum(x, -200), 200);
  const Value whole = rounded(bounded, CastMode::floor);
  const Value fraction = bounded - whole;
  terms = static_cast<int>(lesser(terms, 32));  // later terms are too small for a float
  double coefficient = 1;
  for (int power = 2; power <= terms; ++power) coefficient /= power;
  Value sum = coefficient;
  for (int power = terms; power > 0; --power) {
    coefficient *= power;
    sum = sum * fraction + coefficient;
  }
  return sum * exponential(whole);
}

// e^|x| / 2, which stays finite a little longer than e^|x|.
ASCSIM_PLANNING Value half_exponential(const Value& x) {
  const Value root = exponential(magnitude(x) * 0.5);
  return root * 0.5 * root;
}
ASCSIM_PLANNING Value hyperbolic_cosine(const Value& x) {
  const Value rising = half_exponential(x);
  return rising + 0.25 / rising;
}
ASCSIM_PLANNING Value hyperbolic_sine(const Value& x) {
  const Value rising = half_exponential(x);
  const Value large = with_sign_of(rising - 0.25 / rising, x);
  const Value small = x * polynomial(x * x, {1 / 362880.0, 1 / 5040.0, 1 / 120.0, 1 / 6.0, 1});
  return choose(is_below(magnitude(x), 1), small, large);
}

// The documented formula, whose error near 0 is absolute and not relative.
ASCSIM_PLANNING Value hyperbolic_tangent(const Value& x) {
  const Value growth = exponential(minimum(x, 20) * 2);
  const Value above = growth - 1;
  return above / (growth + 1);
}
ASCSIM_PLANNING Value compensated_hyperbolic_tangent(const Value& x) {
  const Value large = hyperbolic_tangent(x);
  const Value small = x * polynomial(x * x, {21844 / 6081075.0, -1382 / 155925.0, 62 / 2835.0,
                                             -17 / 315.0, 2 / 15.0, -1 / 3.0, 1});
  return choose(is_below(magnitude(x), 0.45), small, large);
}

ASCSIM_PLANNING Value inverse_hyperbolic_sine(const Value& x) {
  const Value square = x * x;
  const Value excess = square / (square_root(square + 1) + 1);
  return with_sign_of(logarithm_1p(excess + magnitude(x)), x);
}
ASCSIM_PLANNING Value inverse_hyperbolic_cosine(const Value& x) {
  const Value excess = x - 1;
  return logarithm_1p(excess + square_root(excess * (x + 1)));
}
ASCSIM_PLANNING Value inverse_hyperbolic_tangent(const Value& x) {
  const Value size = magnitude(x);
  return with_sign_of(logarithm_1p(size / (1 - size) * 2) * 0.5, x);
}

// Turns |x|^y into x^y, with the special cases of C's pow.
ASCSIM_PLANNING Value signed_power(const Value& unsigned_power, const Value& x, const Value& y) {
  const Value bounded = minimum(magnitude(y), 0x1p25);  // from there on, all floats are even
  const Value fractional = is_below(rounded(bounded, CastMode::floor), bounded);
  const Value odd = ~fractional & shifted(converted(bounded, kInt), 31);
  const Value trivial = is_zero(magnitude(x) - 1) & ~(is_nan(y) & has_sign(x));
  Value result = choose(trivial | is_zero(y), 1, unsigned_power);
  result = result | (odd & x);
  const Value negative = is_below(x, 0) & is_finite(x);
  return result | shifted((fractional & negative).as(DataType::u32), -1);  // those bits are a NaN
}

// exp(y ln |x|), as documented. Its error grows with the size of that product.
ASCSIM_PLANNING Value power(const Value& x, const Value& y) {
  return signed_power(exponential(y * logarithm(magnitude(x))), x, y);
}

// The same, with the logarithm and the product each as the sum of two floats.
ASCSIM_PLANNING Value precise_power(const Value& x, const Value& y) {
  // |x| = m * 2^e with m near 1, and ln m = 2 atanh(s) with s = (m - 1) / (m + 1).
  const Value bits = magnitude(x).as(kInt);
  const Value e = shifted(bits - bits_of(0.70710678F), -23);
  const Value m = (bits - shifted(e, 23)).as(kFloat);
  const Value above = m - 1;
  const Value below = m + 1;
  const Value s = above / below;
  const Value below_lost = m - (below - 1);
  const Value s_lost = multiply_add(-s, below_lost, multiply_add(-s, below, above)) / below;
  const Value series = s * polynomial(s * s, {2 / 11.0, 2 / 9.0, 2 / 7.0, 2 / 5.0, 2 / 3.0, 0});
  const Value tail = series + s_lost * 2;
  const Value twos = converted(e, kFloat);
  const Value head = twos * 0x1.62e4p-1;  // exact, and the rest of ln 2 is below
  const Value sum = head + s * 2;
  const Value rest = multiply_add(twos, 0x1.7f7d1cp-20, multiply_add(s, 2, head - sum) + tail);
  const Value high = sum + rest;
  const Value low = (sum - high) + rest;
  const Value product = y * high;
  const Value product_lost = multiply_add(low, y, multiply_add(high, y, -product));
  const Value precise = exponential(product) * (product_lost + 1);
  const Value rough = y * logarithm(magnitude(x));
  const Value moderate = is_below(magnitude(rough), 100);
  return signed_power(choose(moderate, precise, exponential(rough)), x, y);
}

}  // namespace ascsim::library
