// The operators and functions that formulas are written with. Most are one instruction.
#pragma once

#include <initializer_list>

#include "sim/ascendc/library/engine/formula.h"

namespace ascsim::library {

inline constexpr double kPi = 3.14159265358979323846;
inline constexpr double kLargestFloat = 0x1.fffffep127;
inline constexpr double kSmallestNormal = 0x1p-126;

// `with_scalar` is the call's form for a scalar, or the same call if it has none.
ASCSIM_PLANNING Term combine(VectorCall call, VectorCall with_scalar, const Term& left,
                             const Term& right) {
  const Term& known = left.formula != nullptr ? left : right;
  Formula& formula = *known.formula;
  Term a = formula.typed(left, known.type);
  Term b = formula.typed(right, known.type).as(a.type);
  if (with_scalar != call && kArithmetic.contains(a.type)) {
    if (formula.is_scalar(b)) return formula.lanewise(with_scalar, a.type, formula.tensor(a), &b);
    if (formula.is_scalar(a)) return formula.lanewise(with_scalar, a.type, b, &a);
  }
  a = formula.tensor(a, formula.nodes[b.node].span);
  b = formula.tensor(b, formula.nodes[a.node].span);
  return formula.lanewise(call, a.type, a, &b);
}

#define ASCSIM_BINARY(name, Call, WithScalar)                       \
  ASCSIM_PLANNING Term name(const Term& a, const Term& b) {         \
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
  ASCSIM_PLANNING Term name(const Term& x) {                                    \
    return x.formula->lanewise(VectorCall::Call, x.type, x.formula->tensor(x)); \
  }
ASCSIM_UNARY(operator~, Not)
ASCSIM_UNARY(magnitude, Abs)
ASCSIM_UNARY(exponential, Exp)
ASCSIM_UNARY(logarithm, Ln)
ASCSIM_UNARY(square_root, Sqrt)
#undef ASCSIM_UNARY

ASCSIM_PLANNING Term operator-(const Term& x) { return x * -1; }

ASCSIM_PLANNING Term operator-(const Term& a, const Term& b) {
  if (b.formula == nullptr) return a + (0 - b.number);  // which makes -0 - 0 positive
  return combine(VectorCall::Sub, VectorCall::Sub, a, b);
}

ASCSIM_PLANNING Term operator^(const Term& a, const Term& b) {
  const Term either = a | b;
  return either & ~(a & b);
}

// Of integers. A negative count shifts to the right, with the sign if the type has one.
ASCSIM_PLANNING Term shifted(const Term& x, int bits) {
  // A signed lane would keep its sign in a shift to the left too.
  const DataType type = bits < 0 ? x.type : unsigned_of(size_of(x.type));
  const Term by = x.formula->constant(type, bits < 0 ? -bits : bits);
  const VectorCall call = bits < 0 ? VectorCall::ShiftRight : VectorCall::ShiftLeft;
  return x.formula->lanewise(call, type, x.formula->tensor(x).as(type), &by).as(x.type);
}

ASCSIM_PLANNING Term multiply_add(const Term& a, const Term& b, const Term& sum) {
  return a.formula->multiply_add(a, a.formula->typed(b, a.type), sum);
}

ASCSIM_PLANNING Term converted(const Term& x, DataType type) { return x.formula->cast(x, type); }
ASCSIM_PLANNING Term rounded(const Term& x, CastMode mode = CastMode::rint) {
  return x.formula->cast(x, kFloat, mode);
}

// Of an integer from 0 to 2^20, rounded down.
ASCSIM_PLANNING Term quotient(const Term& x, int64_t divisor) {
  const Term real = (converted(x, kFloat) + 0.5) * (1 / static_cast<double>(divisor));
  return x.formula->cast(real, kInt, CastMode::floor);
}

inline Term row_sum(const Term& x) { return x.formula->reduce(abi::Reduction::sum, x); }
inline Term row_max(const Term& x) { return x.formula->reduce(abi::Reduction::max, x); }
inline Term row_mean(const Term& x) {
  return row_sum(x) * (1.0 / static_cast<double>(x.formula->reduced));
}

// ---- Choices. A condition has all of a lane's bits set, or none. Compare and Select would need
// whole vectors and the top of UB, and one never-written lane would make seven others
// count as never written.

ASCSIM_PLANNING Term has_sign(const Term& x) { return shifted(x.as(kInt), -31); }
// Of floats; false if either is NaN.
ASCSIM_PLANNING Term is_below(const Term& a, const Term& b) { return has_sign(a - b); }

ASCSIM_PLANNING Term choose(const Term& condition, const Term& chosen, const Term& otherwise) {
  const DataType type = chosen.formula != nullptr      ? chosen.type
                        : otherwise.formula != nullptr ? otherwise.type
                                                       : kFloat;
  const Term mask = condition.as(type);
  const Term kept = mask & chosen;
  return kept | (~mask & otherwise);
}

// The first, which is not negative, with the sign of the second.
ASCSIM_PLANNING Term with_sign_of(const Term& positive, const Term& x) {
  return positive | (x & -0.0);
}

inline constexpr double kInfinityBits = 0x7f800000;
ASCSIM_PLANNING Term is_finite(const Term& x) {
  return has_sign(magnitude(x).as(kInt) - kInfinityBits);
}
ASCSIM_PLANNING Term is_nan(const Term& x) {
  return has_sign(kInfinityBits - magnitude(x).as(kInt));
}
ASCSIM_PLANNING Term is_infinite(const Term& x) { return is_below(kLargestFloat, magnitude(x)); }
ASCSIM_PLANNING Term is_zero(const Term& x) { return has_sign(magnitude(x).as(kInt) - 1); }

// By Horner's rule; the highest power's coefficient comes first.
ASCSIM_PLANNING Term polynomial(const Term& x, std::initializer_list<double> coefficients) {
  const double* next = coefficients.begin();
  Term sum = x * *next++;
  for (; next + 1 != coefficients.end(); ++next) sum = (sum + *next) * x;
  return *next == 0 ? sum : sum + *next;
}

}  // namespace ascsim::library
