// The functions whose results are exact: signs, remainders, integer powers and logic.
#pragma once

#include "sim/ascendc/library/engine/operators.h"

namespace ascsim::library {

ASCSIM_PLANNING Term sign(const Term& x) {
  if (!is_float(x.type)) return minimum(maximum(x, -1), 1);
  return minimum(maximum(x * 0x1p126 * 0x1p126, -1), 1) + 0;  // the sum turns -0 into 0
}

// Each round takes up to 24 bits off the quotient, and is exact.
ASCSIM_PLANNING Term remainder(const Term& x, const Term& y, int rounds) {
  const Term divisor = minimum(magnitude(y), kLargestFloat);
  Term rest = magnitude(x);
  for (int round = 0; round < rounds; ++round) {
    Term step = divisor;
    if (rounds > 2) {
      // Where the quotient would overflow, a multiple of the divisor stands for it.
      const Term overflows = is_infinite(rest / divisor);
      step = divisor * choose(overflows, 0x1p127, 1);
    }
    rest = multiply_add(-rounded(rest / step, CastMode::trunc), step, rest);
  }
  return with_sign_of(rest + (is_below(rest, 0).as(kFloat) & divisor), x);
}

// By repeated squaring, modulo 2^32, for exponents of up to `bits` bits. A negative exponent gives
// 0 unless the base is 1 or -1.
ASCSIM_PLANNING Term integer_power(const Term& base, const Term& exponent, int bits) {
  const DataType type = base.type;
  const bool is_signed = is_signed_integer(type);
  const Term x = converted(base, is_signed ? kInt : DataType::u32).as(kInt);
  const Term y = converted(exponent, is_signed ? kInt : DataType::u32).as(kInt);
  Term square = x;
  Term result = 1;
  for (int bit = 0; bit < bits; ++bit) {
    const Term is_set = has_sign(shifted(y, 31 - bit));
    result = result * (((square - 1) & is_set) + 1);
    square = square * square;
  }
  if (is_signed) {
    const Term bounded = minimum(maximum(x, -2), 2);
    result = result & ~(has_sign(y) & has_sign(1 - bounded * bounded));
  }
  const int size = size_of(type);
  if (size == 4) return result.as(type);
  return converted((result & ((1 << 8 * size) - 1)).as(DataType::u32), unsigned_of(size)).as(type);
}

// 1 or 0 in `type`, for a condition.
ASCSIM_PLANNING Term truth_in(DataType type, const Term& condition) {
  if (type != DataType::boolean) return condition.as(kFloat) & 1;
  return converted(condition & 1, DataType::u8).as(type);
}

// A byte that is 1 unless the element is 0 or -0.
ASCSIM_PLANNING Term is_true(const Term& x) {
  const int size = size_of(x.type);
  Term bits = x.formula->tensor(x).as(unsigned_of(size));
  if (is_float(x.type)) bits = shifted(bits, 1);
  bits = minimum(bits, 1);
  if (size == 8) bits = converted(bits.as(DataType::i64), kInt);
  return converted(bits, DataType::u8);
}

inline Term logical_not(const Term& x) { return (1 - is_true(x)).as(DataType::boolean); }
#define ASCSIM_LOGIC(name, symbol)                                                \
  inline Term bitwise_##name(const Term& x, const Term& y) { return x symbol y; } \
  inline Term logical_##name(const Term& x, const Term& y) {                      \
    const Term left = is_true(x);                                                 \
    return (left symbol is_true(y)).as(DataType::boolean);                        \
  }
ASCSIM_LOGIC(and, &)
ASCSIM_LOGIC(or, |)
ASCSIM_LOGIC(xor, ^)
#undef ASCSIM_LOGIC

// `x` where `flag` is not 0, and `y` elsewhere. Only for the 3510, which has every integer cast.
ASCSIM_PLANNING Term where(const Term& flag, const Term& x, const Term& y) {
  const int size = size_of(x.type);
  Term ones = converted(is_true(flag), unsigned_of(lesser(size, 4)));
  if (size == 8) ones = converted(ones.as(kInt), DataType::i64);
  return choose(0 - ones, x, y);
}

}  // namespace ascsim::library
