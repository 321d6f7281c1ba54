// The scalar operations of MLIR's arith and math dialects, under their own names.
//
// Integers have no sign there: they wrap, and each operation says how it reads them. These
// functions are timed as the plain C++ of the line that calls them.
#pragma once

#include <cstdint>
#include <type_traits>

#include "sim/ascendc/base/types.h"
#include "sim/ascendc/triton/undefined_cases.h"

namespace ascsim::triton::arith {

template <class T>
constexpr auto as_unsigned(T value) {
  if constexpr (std::is_same_v<T, bool>) {
    return uint32_t{value};
  } else {
    using Wide = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;
    return Wide{static_cast<std::make_unsigned_t<T>>(value)};
  }
}
template <class T>
constexpr auto as_signed(T value) {
  using Wide = std::conditional_t<sizeof(T) == 8, int64_t, int32_t>;
  return std::is_same_v<T, bool> ? -static_cast<Wide>(value) : static_cast<Wide>(value);
}
template <class T, class Wide>
constexpr T wrapped(Wide value) {
  return static_cast<T>(std::is_same_v<T, bool> ? value & 1 : value);
}
template <class T>
constexpr unsigned shift_count(T count) {
  return as_unsigned(count) & (8 * sizeof(as_unsigned(count)) - 1);
}
template <class T>
constexpr T quotient(T a, T b) {
  return safe_dividend(a, b) / safe_divisor(b);
}
template <class T>
constexpr T remainder(T a, T b) {
  return safe_dividend(a, b) % safe_divisor(b);
}

#define ASCSIM_INTEGER(name, read, result) \
  template <class T>                       \
  constexpr T name(T first, T second) {    \
    const auto a = read(first);            \
    const auto b = read(second);           \
    return wrapped<T>(result);             \
  }
ASCSIM_INTEGER(addi, as_unsigned, a + b)
ASCSIM_INTEGER(subi, as_unsigned, a - b)
ASCSIM_INTEGER(muli, as_unsigned, (a * b))
ASCSIM_INTEGER(andi, as_unsigned, (a & b))
ASCSIM_INTEGER(ori, as_unsigned, a | b)
ASCSIM_INTEGER(xori, as_unsigned, a ^ b)
ASCSIM_INTEGER(shli, as_unsigned, a << shift_count(b))
ASCSIM_INTEGER(shrui, as_unsigned, a >> shift_count(b))
ASCSIM_INTEGER(shrsi, as_signed, a >> shift_count(b))
ASCSIM_INTEGER(minui, as_unsigned, a < b ? a : b)
ASCSIM_INTEGER(maxui, as_unsigned, a > b ? a : b)
ASCSIM_INTEGER(minsi, as_signed, a < b ? a : b)
ASCSIM_INTEGER(maxsi, as_signed, a > b ? a : b)
ASCSIM_INTEGER(divui, as_unsigned, quotient(a, b))
ASCSIM_INTEGER(remui, as_unsigned, remainder(a, b))
ASCSIM_INTEGER(divsi, as_signed, quotient(a, b))
ASCSIM_INTEGER(remsi, as_signed, remainder(a, b))
ASCSIM_INTEGER(ceildivui, as_unsigned, quotient(a, b) + (remainder(a, b) != 0))
ASCSIM_INTEGER(ceildivsi, as_signed, quotient(a, b) + (remainder(a, b) != 0 && (a ^ b) >= 0))
ASCSIM_INTEGER(floordivsi, as_signed, quotient(a, b) - (remainder(a, b) != 0 && (a ^ b) < 0))
// The upper halves of products.
ASCSIM_INTEGER(mulhisi, as_signed, static_cast<__int128>(a) * b >> 8 * sizeof(T))
ASCSIM_INTEGER(mulhiui, as_unsigned, static_cast<unsigned __int128>(a) * b >> 8 * sizeof(T))
#undef ASCSIM_INTEGER

template <class T>
constexpr T absi(T value) {
  return as_signed(value) < 0 ? subi<T>(0, value) : value;
}

// The scalar unit computes in float, and then rounds to a narrower type.
#define ASCSIM_FLOAT(name, result)      \
  template <class T>                    \
  constexpr T name(T first, T second) { \
    const float a = first;              \
    const float b = second;             \
    return result;                      \
  }
ASCSIM_FLOAT(addf, a + b)
ASCSIM_FLOAT(subf, a - b)
ASCSIM_FLOAT(mulf, (a * b))
ASCSIM_FLOAT(divf, a / b)
ASCSIM_FLOAT(remf, __builtin_fmodf(a, b))
ASCSIM_FLOAT(minnumf, __builtin_fminf(a, b))
ASCSIM_FLOAT(maxnumf, __builtin_fmaxf(a, b))
ASCSIM_FLOAT(minimumf, or_nan(a < b ? a : b, a, b))
ASCSIM_FLOAT(maximumf, or_nan(a > b ? a : b, a, b))
ASCSIM_FLOAT(copysign, __builtin_copysignf(a, b))
#undef ASCSIM_FLOAT

#define ASCSIM_FLOAT(name, function)            \
  template <class T>                            \
  constexpr T name(T value) {                   \
    return function(static_cast<float>(value)); \
  }
ASCSIM_FLOAT(negf, -)
ASCSIM_FLOAT(absf, __builtin_fabsf)
ASCSIM_FLOAT(sqrt, __builtin_sqrtf)
ASCSIM_FLOAT(rsqrt, 1 / __builtin_sqrtf)
ASCSIM_FLOAT(floor, __builtin_floorf)
ASCSIM_FLOAT(ceil, __builtin_ceilf)
ASCSIM_FLOAT(round, __builtin_roundf)
ASCSIM_FLOAT(roundeven, __builtin_rintf)
#undef ASCSIM_FLOAT

#define ASCSIM_CONVERSION(name, result) \
  template <class To, class From>       \
  constexpr To name(From value) {       \
    return result;                      \
  }
ASCSIM_CONVERSION(extsi, wrapped<To>(as_signed(value)))
ASCSIM_CONVERSION(extui, wrapped<To>(as_unsigned(value)))
ASCSIM_CONVERSION(trunci, wrapped<To>(as_unsigned(value)))
ASCSIM_CONVERSION(index_cast, wrapped<To>(as_signed(value)))
ASCSIM_CONVERSION(index_castui, wrapped<To>(as_unsigned(value)))
ASCSIM_CONVERSION(sitofp, static_cast<To>(as_signed(value)))
ASCSIM_CONVERSION(uitofp, static_cast<To>(as_unsigned(value)))
ASCSIM_CONVERSION(fptosi, wrapped<To>(static_cast<decltype(as_signed(To{}))>(
                              within_range<decltype(as_signed(To{}))>(value))))
ASCSIM_CONVERSION(fptoui, wrapped<To>(static_cast<decltype(as_unsigned(To{}))>(
                              within_range<decltype(as_unsigned(To{}))>(value))))
ASCSIM_CONVERSION(extf, static_cast<float>(value))
ASCSIM_CONVERSION(truncf, static_cast<float>(value))
ASCSIM_CONVERSION(bitcast, __builtin_bit_cast(To, value))
#undef ASCSIM_CONVERSION

}  // namespace ascsim::triton::arith
