// The device's own element types, and the runtime's name for each C++ type.
#pragma once

#include <cstdint>
#include <type_traits>

#include "sim/isa/data_type.h"
#include "sim/isa/float16.h"

namespace ascsim {

// Narrows so that a second rounding gives what one rounding from the double would.
constexpr float round_to_odd_float(double value) {
  const auto nearest = static_cast<float>(value);
  if (nearest == value || value != value || (bits_of(nearest) & 1) != 0) return nearest;
  const bool went_outward = value > 0 ? nearest > value : nearest < value;
  return float_from_bits(went_outward ? bits_of(nearest) - 1 : bits_of(nearest) + 1);
}

// half and bfloat16_t. Two of one kind combine into a third; with any other number, one is a float.
template <DataType Type>
class Float16 {
  template <class T>
  using IfSame = std::enable_if_t<std::is_same_v<T, Float16>, Float16>;

 public:
  Float16() = default;
  template <class T, std::enable_if_t<std::is_arithmetic_v<T> || std::is_enum_v<T>, int> = 0>
  constexpr Float16(T value)
      : bits_(narrow(std::is_same_v<T, float> ? static_cast<float>(value)
                                              : round_to_odd_float(static_cast<double>(value)))) {}
  template <DataType Other>
  constexpr explicit Float16(Float16<Other> other) : bits_(narrow(other)) {}

  constexpr operator float() const {
    return Type == DataType::f16 ? half_to_float(bits_) : bfloat16_to_float(bits_);
  }

  constexpr Float16 operator-() const { return -static_cast<float>(*this); }
  constexpr Float16& operator++() { return *this += 1; }
  constexpr Float16& operator--() { return *this -= 1; }
  constexpr Float16 operator++(int) {
    const Float16 old = *this;
    return ++*this, old;
  }
  constexpr Float16 operator--(int) {
    const Float16 old = *this;
    return --*this, old;
  }

#define ASCSIM_ARITHMETIC(op)                                              \
  template <class T>                                                       \
  friend constexpr IfSame<T> operator op(T a, T b) {                       \
    return static_cast<float>(a) op static_cast<float>(b);                 \
  }                                                                        \
  template <class T>                                                       \
  constexpr Float16& operator op##=(T other) {                             \
    return *this = static_cast<float>(*this) op static_cast<float>(other); \
  }
  ASCSIM_ARITHMETIC(+)
  ASCSIM_ARITHMETIC(-)
  ASCSIM_ARITHMETIC(*)
  ASCSIM_ARITHMETIC(/)
#undef ASCSIM_ARITHMETIC

 private:
  static constexpr std::uint16_t narrow(float value) {
    return Type == DataType::f16 ? float_to_half(value) : float_to_bfloat16(value);
  }

  std::uint16_t bits_;
};

// A type that scalar code can only move.
template <class Tag, class Storage = std::uint8_t>
struct Opaque {
  Storage bits;
};

template <class T>
struct Complex {
  Complex() = default;
  template <class Real, class Imaginary = int,
            std::enable_if_t<std::is_convertible_v<Real, float>, int> = 0>
  constexpr Complex(Real realPart, Imaginary imaginaryPart = 0)
      : real(static_cast<T>(realPart)), imag(static_cast<T>(imaginaryPart)) {}

  T real;
  T imag;
};

// The element type that T stands for. base/layout.h specialises it for TensorTrait.
template <class T>
struct Primitive {
  using type = T;
};

}  // namespace ascsim

using half = ascsim::Float16<ascsim::DataType::f16>;
using float16_t = half;
using bfloat16_t = ascsim::Float16<ascsim::DataType::bf16>;
using float32_t = float;
using hifloat8_t = ascsim::Opaque<struct AscsimHiFloat8>;
using fp8_e4m3fn_t = ascsim::Opaque<struct AscsimFloat8E4M3>;
using fp8_e5m2_t = ascsim::Opaque<struct AscsimFloat8E5M2>;
using fp8_e8m0_t = ascsim::Opaque<struct AscsimFloat8E8M0>;
using fp4x2_e2m1_t = ascsim::Opaque<struct AscsimFloat4E2M1>;
using fp4x2_e1m2_t = ascsim::Opaque<struct AscsimFloat4E1M2>;

namespace AscendC {

using int4b_t = ascsim::Opaque<struct AscsimInt4>;

template <class T>
using PrimT = typename ascsim::Primitive<T>::type;

}  // namespace AscendC

using complex32 = ascsim::Complex<half>;
using complex64 = ascsim::Complex<float>;
using AscendC::int4b_t;
using int4x2_t = int4b_t;

namespace ascsim {

template <class Element>
constexpr DataType type_of() {
  using T = std::remove_cv_t<AscendC::PrimT<Element>>;
  if constexpr (std::is_same_v<T, bool>) return DataType::boolean;
  if constexpr (std::is_same_v<T, half>) return DataType::f16;
  if constexpr (std::is_same_v<T, bfloat16_t>) return DataType::bf16;
  if constexpr (std::is_same_v<T, float>) return DataType::f32;
  if constexpr (std::is_same_v<T, double>) return DataType::f64;
  if constexpr (std::is_same_v<T, int4b_t>) return DataType::i4;
  if constexpr (std::is_same_v<T, fp8_e4m3fn_t>) return DataType::f8_e4m3;
  if constexpr (std::is_same_v<T, fp8_e5m2_t>) return DataType::f8_e5m2;
  if constexpr (std::is_same_v<T, fp4x2_e2m1_t>) return DataType::f4_e2m1;
  if constexpr (std::is_same_v<T, fp4x2_e1m2_t>) return DataType::f4_e1m2;
  if constexpr (std::is_integral_v<T>) {
    return static_cast<DataType>(2 * __builtin_ctz(sizeof(T)) + (std::is_signed_v<T> ? 0 : 1));
  }
  return DataType::other;
}

// A count too large for any memory is clamped, so that no later sum overflows.
template <class T>
constexpr std::int64_t bytes_of(std::int64_t elements) {
  constexpr std::int64_t kLimit = std::int64_t{1} << 48;
  elements = elements < -kLimit ? -kLimit : elements > kLimit ? kLimit : elements;
  return type_of<T>() == DataType::i4 ? elements / 2
                                      : elements * std::int64_t{sizeof(AscendC::PrimT<T>)};
}

template <class T>
constexpr std::int64_t elements_in(std::int64_t bytes) {
  return type_of<T>() == DataType::i4 ? bytes * 2 : bytes / std::int64_t{sizeof(AscendC::PrimT<T>)};
}

// An element in the low bytes of a word.
template <class T>
std::uint64_t element_bits(const T& value) {
  std::uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof(T) < sizeof bits ? sizeof(T) : sizeof bits);
  return bits;
}

}  // namespace ascsim
