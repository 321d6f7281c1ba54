// The normalisations and their gradients. All compute in float.
#pragma once

#include "sim/ascendc/library/engine/operators.h"

namespace ascsim::library {

// What a form does not have is absent.
struct NormArrays {
  Array dst;
  Array x;
  Array gamma{};
  Array beta{};
  Array mean{};  // results, unless the formula is told that they are known
  Array variance{};
  Array rstd{};
  double epsilon = 0;
  Array residual{};  // x is scaled by `alpha`, and this is added
  double alpha = 1;
};

inline Term inverse_deviation(const Term& variance, double epsilon) {
  return 1 / square_root(variance + epsilon);
}

ASCSIM_PLANNING void store_normalized(Formula& f, const NormArrays& arrays, const Term& centred,
                                      const Term& rstd) {
  Term y = centred * rstd;
  if (arrays.gamma.given()) y = y * f.floats(arrays.gamma);
  if (arrays.beta.given()) y = y + f.floats(arrays.beta);
  f.store(arrays.dst, y);
  f.store(arrays.rstd, rstd);
}

ASCSIM_PLANNING void record_layer_norm(Formula& f, const NormArrays& arrays) {
  Term x = f.floats(arrays.x);
  if (arrays.residual.given()) {
    x = x * arrays.alpha;
    x = x + f.floats(arrays.residual);
  }
  const Term mean = row_mean(x);
  const Term centred = x - mean;
  const Term variance = row_mean(centred * centred);
  store_normalized(f, arrays, centred, inverse_deviation(variance, arrays.epsilon));
  f.store(arrays.mean, mean);
  f.store(arrays.variance, variance);
}

// With the mean and the variance known.
ASCSIM_PLANNING void record_normalize(Formula& f, const NormArrays& arrays) {
  const Term x = f.floats(arrays.x);
  const Term centred = x - f.floats(arrays.mean);
  store_normalized(f, arrays, centred,
                   inverse_deviation(f.floats(arrays.variance), arrays.epsilon));
}

// One group as one row. It has channels of `length` elements, `pitch` apart, from `first` on.
struct GroupChannels {
  int64_t first;
  int64_t length;
  int64_t pitch;
};
ASCSIM_PLANNING void record_group_norm(Formula& f, const NormArrays& arrays,
                                       GroupChannels channels) {
  const Term position = f.position();
  const Term channel = quotient(position, channels.pitch);
  const bool padded = channels.length < channels.pitch;
  const Term is_data = has_sign(position - channel * channels.pitch - channels.length);
  const auto mean_of = [&](const Term& x) {
    const int64_t count = f.area.columns / channels.pitch * channels.length;
    return row_sum(padded ? x & is_data : x) * (1.0 / static_cast<double>(count));
  };
  const Term offsets = (channel + channels.first) * size_of(arrays.gamma.type());
  const Term x = f.floats(arrays.x);
  const Term mean = mean_of(x);
  const Term centred = x - mean;
  const Term variance = mean_of(centred * centred);
  Term y = centred * inverse_deviation(variance, arrays.epsilon);
  y = y * converted(f.gather(arrays.gamma, offsets), kFloat);
  f.store(arrays.dst, y + converted(f.gather(arrays.beta, offsets), kFloat));
  f.store(arrays.mean, mean);
  f.store(arrays.variance, variance);
}

// `arrays.dst` is the gradient of x, and `normalized` gets x without its mean and deviation.
ASCSIM_PLANNING void record_layer_norm_gradient(Formula& f, const NormArrays& arrays,
                                                const Array& dy, const Array& normalized) {
  const Term given = f.floats(dy);
  const Term scaled = given * f.floats(arrays.gamma);
  const Term x = f.floats(arrays.x);
  const Term centred = x - f.read(arrays.mean);
  const Term rstd = inverse_deviation(f.read(arrays.variance), arrays.epsilon);
  // The gradients of the variance and of the mean, each over the length of a row.
  const Term of_variance = row_mean(scaled * centred) * rstd * rstd * rstd * -0.5;
  const Term drift = of_variance * row_mean(centred) * -2;
  const Term of_mean = drift - row_mean(scaled) * rstd;
  const Term direct = scaled * rstd + of_mean;
  f.store(arrays.dst, multiply_add(centred, of_variance * 2, direct));
  f.store(normalized, centred * rstd);
}

struct WelfordArrays {
  Array mean;
  Array variance;
  Array in_mean;
  Array in_variance;
};

// `share` is 1 over the number of updates so far.
inline void record_welford_update(Formula& f, const WelfordArrays& arrays, const Array& src,
                                  double share) {
  const Term x = f.floats(src);
  const Term before = x - f.read(arrays.in_mean);
  const Term mean = before * share + f.read(arrays.in_mean);
  const Term growth = before * (x - mean);
  f.store(arrays.variance, growth + f.read(arrays.in_variance));
  f.store(arrays.mean, mean);
}

// `counts` is how many elements each lane has seen.
inline void record_welford_finalize(Formula& f, const WelfordArrays& arrays, const Term& counts,
                                    double mean_factor, double variance_factor) {
  const Term means = f.read(arrays.in_mean);
  const Term mean = row_sum(means * counts) * mean_factor;
  const Term gap = means - mean;
  const Term spread = gap * gap * counts;
  f.store(arrays.variance, row_sum(spread + f.read(arrays.in_variance)) * variance_factor);
  f.store(arrays.mean, mean);
}
inline Term head_and_tail(Formula& f, int64_t head_length, double head, double tail) {
  return choose(has_sign(f.position() - head_length), head, tail);
}

}  // namespace ascsim::library
