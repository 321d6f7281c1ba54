// The error functions, the gamma functions and the activations, in float.
#pragma once

#include "sim/ascendc/library/formulas/trigonometric.h"

namespace ascsim::library {

// A rational function, fitted for the least relative error up to where erf rounds to 1.
ASCSIM_PLANNING Term error_function(const Term& x) {
  const Term bounded = minimum(maximum(x, -3.92), 3.92);
  const Term square = bounded * bounded;
  const Term above = bounded * polynomial(square, {2.05007942e-06, 0.000284884244, 0.00376567504,
                                                   0.0527489005, 0.190407792, 1.12837915});
  const Term below =
      polynomial(square, {3.8091714e-05, 0.00116255005, 0.0149693318, 0.114109662, 0.502077253, 1});
  return minimum(maximum(above / below, -1), 1);
}

// With a = |x|, the polynomial is a least-squares fit of (1 + 2a) exp(a^2) erfc(a).
ASCSIM_PLANNING Term complementary_error_function(const Term& x) {
  const Term a = minimum(magnitude(x), 10.1);
  const Term above = a - 2;
  const Term fitted =
      polynomial(above / (a + 2),
                 {-0.000409168022, -0.00124074487, 0.00132073479, 0.00864240503, -0.00806187832,
                  -0.0542076821, 0.164055589, -0.166031081, -0.0927639931, 1.27697839});
  const Term scaled = fitted / (a * 2 + 1);
  const Term exponent = -a * a;
  const Term lost = multiply_add(a, a, exponent);
  const Term corrected = scaled - scaled * lost;
  const Term tail = corrected * exponential(exponent);
  return magnitude((has_sign(x).as(kFloat) & 2) - tail);
}

// Stirling's series. A small argument is first raised by 4, and a negative one is reflected.
ASCSIM_PLANNING Term log_gamma(const Term& x) {
  const Term size = magnitude(x);
  const Term small = is_below(size, 4).as(kFloat);
  Term product = size;
  for (int step = 1; step < 4; ++step) product = product * (size + step);
  const Term lowered = small & logarithm(product);
  const Term z = size + (small & 4);
  const Term inverse = 1 / z;
  const Term series =
      inverse * polynomial(inverse * inverse, {-1 / 1680.0, 1 / 1260.0, -1 / 360.0, 1 / 12.0});
  const Term rest = series + 0.4189385332046727 - lowered;  // (ln(2 pi) - 1) / 2
  const Term factor = z - 0.5;
  const Term positive = multiply_add(factor, logarithm(z) - 1, rest);
  const Term wave = logarithm(magnitude(small_sine((x - rounded(x)) * kPi)) * (1 / kPi));
  const Term reflected = -(wave + logarithm(magnitude(x)) + positive);
  return choose(is_below(x, 0), reflected, positive);
}

// The asymptotic series at the argument plus 4. A negative argument is reflected.
ASCSIM_PLANNING Term digamma(const Term& x) {
  const Term y = magnitude((is_below(x, 0).as(kFloat) & 1) - x);
  Term sum = 1 / y;
  for (int step = 1; step < 4; ++step) sum = sum + 1 / (y + step);
  const Term z = y + 4;
  const Term inverse = 1 / z;
  sum = multiply_add(inverse, 0.5, sum);
  sum = sum + polynomial(inverse * inverse, {-1 / 240.0, 1 / 252.0, -1 / 120.0, 1 / 12.0, 0});
  const Term positive = logarithm(z) - sum;
  const Term fraction = x - rounded(x);
  const Term across = small_sine((0.5 - magnitude(fraction)) * kPi);
  const Term cotangent = across / small_sine(fraction * kPi);
  const Term reflection = multiply_add(cotangent, 0, cotangent * kPi);  // NaN at a pole
  return positive - (is_below(x, 0).as(kFloat) & reflection);
}

// ---- Activations, by their documented formulas.

ASCSIM_PLANNING Term swish(const Term& x, double beta) { return x / (exponential(x * -beta) + 1); }
ASCSIM_PLANNING Term gelu(const Term& x) {
  constexpr double kScale = -1.5957691216057308;  // -2 sqrt(2 / pi)
  return x / (exponential(x * polynomial(x * x, {kScale * 0.044715, kScale})) + 1);
}
inline Term faster_gelu(const Term& x) { return swish(x, 1.702); }
ASCSIM_PLANNING Term faster_gelu_v2(const Term& x) {
  const Term gap = minimum(magnitude(x) * 0.7071, 1.769) - 1.769;
  return x * (with_sign_of(gap * gap * -0.1444 + 0.5, x) + 0.5);
}

inline Term gelu_gate(const Term& x, const Term& gate) { return x * gelu(gate); }
inline Term relu_gate(const Term& x, const Term& gate) { return x * maximum(gate, 0); }

}  // namespace ascsim::library
