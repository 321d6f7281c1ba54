// The operators and functions that formulas are written with. Most are one instruction.
#pragma once

#include <initializer_list>

#include "sim/ascendc/library/engine/formula.h"

namespace ascsim::library {

inline constexpr double kPi = 3.14159265358979323846;
inline constexpr double kLargestFloat = 0x1.fffffep127;
inline constexpr double kSmallestNormal = 0x1p-126;

// `with_scalar` is the call's form for a scalar, or the same call if it has none.
ASCSIM_PLANNING Value combine(VectorCall call, VectorCall with_scalar, const Value& left,
                              const Value& right) {
  const Value& known = left.formula != nullptr ? left : right;
  Formula& formula = *known.formula;
  Value a = formula.typed(left, known.type);
  Value b = formula.typed(right, known.type).as(a.type);
  if (with_scalar != call && kArithmetic.contains(a.type)) {
    if (formula.is_scalar(b)) return formula.lanewise(with_scalar, a.type, formula.tensor(a), &b);
    if (formula.is_scalar(a)) return formula.lanewise(with_scalar, a.type, b, &a);
  }
  a = formula.tensor(a, formula.nodes[b.node].span);
  b = formula.tensor(b, formula.nodes[a.node].span);
  return formula.lanewise(call, a.type, a, &b);
}

#define ASCSIM_BINARY(name, Call, WithScalar)                       \
  ASCSIM_PLANNING Value name(const Value& a, const Value& b) {      \
    return combine(VectorCall::Call, VectorCall::WithScalar, a, b); \
  }
ASCSIM_BINARY(operator+, Add, Adds)
ASCSIM_BINARY(operator*, Mul, Muls)
ASCSIM_BINARY(operator/, Div, Div)
ASCSIM_BINARY(operator&, And, And)
ASCSIM_BINARY(operator|, Or, Or)
ASCSIM_BINARY(maximum, Max, Maxs)
ASCSIM_BINARY(minimum, Min, Mins)
#undef ASCSIM_BINARY

#define ASCSIM_UNARY(name, Call)                                                \
  ASCSIM_PLANNING Value name(const Value& x) {                                  \
    return x.formula->lanewise(VectorCall::Call, x.type, x.formula->tensor(x)); \
  }
ASCSIM_UNARY(operator~, Not)
ASCSIM_UNARY(magnitude, Abs)
ASCSIM_UNARY(exponential, Exp)
ASCSIM_UNARY(logarithm, Ln)
ASCSIM_UNARY(square_root, Sqrt)
#undef ASCSIM_UNARY

ASCSIM_PLANNING Value operator-(const Value& x) { return x * -1; }

ASCSIM_PLANNING Value operator-(const Value& a, const Value& b) {
  if (b.formula == nullptr) return a + (0 - b.number);  // which makes -0 - 0 positive
  return combine(VectorCall::Sub, VectorCall::Sub, a, b);
}

ASCSIM_PLANNING Value operator^(const Value& a, const Value& b) {
  const Value either = a | b;
  return either & ~(a & b);
}

// Of integers. A negative count shifts to the right, with the sign if the type has one.
ASCSIM_PLANNING Value shifted(const Value& x, int bits) {
  // A signed lane would keep its sign in a shift to the left too.
  const DataType type = bits < 0 ? x.type : unsigned_of(size_of(x.type));
  const Value by = x.formula->constant(type, bits < 0 ? -bits : bits);
  const VectorCall call = bits < 0 ? VectorCall::ShiftRight : VectorCall::ShiftLeft;
  return x.formula->lanewise(call, type, x.formula->tensor(x).as(type), &by).as(x.type);
}

ASCSIM_PLANNING Value multiply_add(const Value& a, const Value& b, const Value& sum) {
  return a.formula->multiply_add(a, a.formula->typed(b, a.type), sum);
}

ASCSIM_PLANNING Value converted(const Value& x, DataType type) { return x.formula->cast(x, type); }
ASCSIM_PLANNING Value rounded(const Value& x, CastMode mode = CastMode::rint) {
  return x.formula->cast(x, kFloat, mode);
}

inline Value row_sum(const Value& x) { return x.formula->reduce(abi::Reduction::sum, x); }
inline Value row_max(const Value& x) { return x.formula->reduce(abi::Reduction::max, x); }
inline Value row_mean(const Value& x) {
  return row_sum(x) * (1.0 / static_cast<double>(x.formula->reduced));
}

// ---- Choices. A condition has all of a lane's bits set, or none. Compare and Select would need
// whole vectors and the top of UB, and would let one never-written lane spoil seven others.

ASCSIM_PLANNING Value has_sign(const Value& x) { return shifted(x.as(kInt), -31); }
// Of floats; false if either is NaN.
ASCSIM_PLANNING Value is_below(const Value& a, const Value& b) { return has_sign(a - b); }

ASCSIM_PLANNING Value choose(const Value& condition, const Value& chosen, const Value& otherwise) {
  const DataType type = chosen.formula != nullptr      ? chosen.type
                        : otherwise.formula != nullptr ? otherwise.type
                                                       : kFloat;
  const Value mask = condition.as(type);
  const Value kept = mask & chosen;
  return kept | (~mask & otherwise);
}

// The first, which is not negative, with the sign of the second.
ASCSIM_PLANNING Value with_sign_of(const Value& positive, const Value& x) {
  return positive | (x & -0.0);
}

inline constexpr double kInfinityBits = 0x7f800000;
ASCSIM_PLANNING Value is_finite(const Value& x) {
  return has_sign(magnitude(x).as(kInt) - kInfinityBits);
}
ASCSIM_PLANNING Value is_nan(const Value& x) {
  return has_sign(kInfinityBits - magnitude(x).as(kInt));
}
ASCSIM_PLANNING Value is_infinite(const Value& x) { return is_below(kLargestFloat, magnitude(x)); }
ASCSIM_PLANNING Value is_zero(const Value& x) { return has_sign(magnitude(x).as(kInt) - 1); }

// By Horner's rule; the highest power's coefficient comes first.
ASCSIM_PLANNING Value polynomial(const Value& x, std::initializer_list<double> coefficients) {
  const double* next = coefficients.begin();
  Value sum = x * *next++;
  for (; next + 1 != coefficients.end(); ++next) sum = (sum + *next) * x;
  return *next == 0 ? sum : sum + *next;
}

}  // namespace ascsim::library
