// The forms of softmax and its gradient. All compute in float.
#pragma once

#include "sim/ascendc/library/engine/operators.h"

namespace ascsim::library {

// The statistics that a form does not have are absent.
struct SoftmaxArrays {
  Array dst;
  Array src;
  Array sum{};
  Array max{};
  Array in_sum{};  // given when the statistics of earlier columns are to be updated
  Array in_max{};
  Array exp_max{};
  Array own_max{};  // the largest of these columns alone
};
using SoftmaxFormula = void (*)(Formula&, const SoftmaxArrays&);

// Keeps an intermediate value in the result where that has room, which saves scratch space.
inline Term through(const Array& dst, const Term& value) {
  if (dst.layout == Shaping::matrix && dst.type() == kFloat) value.formula->store(dst, value);
  return value;
}
inline Term exponentials(const Array& dst, const Term& x, const Term& max) {
  return through(dst, exponential(through(dst, x - max)));
}

enum class SoftmaxResult : std::uint8_t { exponentials, shares, logarithms };

template <SoftmaxResult result>
void record_softmax(Formula& f, const SoftmaxArrays& arrays) {
  const bool updates = arrays.in_max.given();
  const Term x = f.floats(arrays.src);
  const Term own_max = row_max(x);
  const Term max = updates ? maximum(own_max, f.read(arrays.in_max)) : own_max;
  Term y = exponentials(arrays.dst, x, max);
  Term sum = row_sum(y);
  Term decay = 1;
  if (updates) {
    decay = exponential(f.read(arrays.in_max) - max);
    const Term earlier = decay * f.read(arrays.in_sum);
    sum = sum + earlier;
    if (result == SoftmaxResult::shares) decay = earlier / sum;
  }
  if (result != SoftmaxResult::exponentials) y = through(arrays.dst, y / sum);
  // The documented logarithm is to base 10.
  if (result == SoftmaxResult::logarithms) {
    y = through(arrays.dst, through(arrays.dst, logarithm(y)) * 0.4342944819032518);
  }
  f.store(arrays.dst, y);
  f.store(arrays.sum, sum);
  f.store(arrays.max, max);
  if (!updates) return;
  f.store(arrays.exp_max, decay);
  f.store(arrays.own_max, own_max);
}

inline void record_simple_softmax(Formula& f, const SoftmaxArrays& arrays) {
  const Term x = f.floats(arrays.src);
  const Term y = exponentials(arrays.dst, x, f.read(arrays.in_max));
  f.store(arrays.dst, y / f.read(arrays.in_sum));
}

// A result in blocks gets only the sum of the products.
inline void record_softmax_gradient(Formula& f, const Array& dst, const Array& grad,
                                    const Array& src) {
  const Term g = f.floats(grad);
  const Term y = f.floats(src);
  const Term sum = row_sum(g * y);
  f.store(dst, dst.layout == Shaping::blocks ? sum : (g - sum) * y);
}

// What SoftmaxFlashV3 adds: it shifts each of eight parts of a row by that part's mean.
struct MeanShift {
  static constexpr int kParts = 8;

  Array mean;
  Array in_mean;
  double round = 1;  // counts the calls from 1
  double alpha = 0;
};

ASCSIM_PLANNING void record_shifted_softmax(Formula& f, const SoftmaxArrays& arrays,
                                            const MeanShift& shift) {
  const double weight = shift.alpha / (1 - shift.alpha);
  const int64_t lanes_in_part = f.area.columns / MeanShift::kParts;
  const auto width = static_cast<double>(lanes_in_part);
  Term x = f.floats(arrays.src);
  const Term own_mean = row_mean(x);
  const Term part_of_lane = quotient(f.position(), lanes_in_part);
  for (int part = 0; part < MeanShift::kParts; ++part) {
    const Term inside = is_zero(converted(part_of_lane - part, kFloat)).as(kFloat);
    const Term part_mean = row_sum(x & inside) * (1 / width);
    x = x - (inside & (own_mean - part_mean) * weight);
  }
  const bool updates = arrays.in_max.given();
  Term mean = own_mean;
  Term max = row_max(x);
  Term subtracted = max;
  Term decay = 1;
  if (updates) {
    const Term in_mean = f.read(shift.in_mean);
    mean = (own_mean + in_mean * (shift.round - 1)) * (1 / shift.round);
    const Term earlier = (in_mean - mean) * weight + f.read(arrays.in_max);
    const Term present = (own_mean - mean) * weight;
    max = maximum(present + max, earlier);
    subtracted = max - present;
    decay = exponential(earlier - max);
  }
  const Term y = exponential(x - subtracted);
  Term sum = row_sum(y);
  if (updates) sum = sum + decay * f.read(arrays.in_sum);
  f.store(arrays.dst, y);
  f.store(shift.mean, mean);
  f.store(arrays.sum, sum);
  f.store(arrays.max, max);
  if (updates) f.store(arrays.exp_max, decay);
}

}  // namespace ascsim::library
