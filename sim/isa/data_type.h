// Element types, and sets of them.
#pragma once

#include <cstdint>

namespace ascsim {

// `other` is any type that no instruction computes on; copies still move it.
enum class DataType : std::uint8_t {
  i8,
  u8,
  i16,
  u16,
  i32,
  u32,
  i64,
  u64,
  f16,
  bf16,
  f32,
  f64,
  boolean,
  i4,
  f8_e4m3,
  f8_e5m2,
  f4_e2m1,
  f4_e1m2,
  other
};

inline constexpr int kDataTypeCount = static_cast<int>(DataType::other) + 1;

namespace detail {
struct DataTypeRow {
  const char* name;
  int bytes;
};
inline constexpr DataTypeRow kDataTypes[kDataTypeCount] = {
    {"int8_t", 1},       {"uint8_t", 1},      {"int16_t", 2},      {"uint16_t", 2},
    {"int32_t", 4},      {"uint32_t", 4},     {"int64_t", 8},      {"uint64_t", 8},
    {"half", 2},         {"bfloat16_t", 2},   {"float", 4},        {"double", 8},
    {"bool", 1},         {"int4b_t", 1},      {"fp8_e4m3fn_t", 1}, {"fp8_e5m2_t", 1},
    {"fp4x2_e2m1_t", 1}, {"fp4x2_e1m2_t", 1}, {"this type", 1}};
}  // namespace detail

// As a kernel spells it.
constexpr const char* name_of(DataType type) {
  return detail::kDataTypes[static_cast<int>(type)].name;
}

// For a 4-bit type, the byte that holds two elements.
constexpr int size_of(DataType type) { return detail::kDataTypes[static_cast<int>(type)].bytes; }

constexpr int bit_width_of(DataType type) {
  const bool nibble =
      type == DataType::i4 || type == DataType::f4_e2m1 || type == DataType::f4_e1m2;
  return nibble ? 4 : 8 * size_of(type);
}

// Whether it is a float that arithmetic takes; the 8- and 4-bit ones are only converted.
constexpr bool is_float(DataType type) { return type >= DataType::f16 && type <= DataType::f64; }

class TypeSet {
 public:
  template <class... Types>
  constexpr explicit TypeSet(Types... types) : bits_((0U | ... | bit(types))) {}

  constexpr bool contains(DataType type) const { return (bits_ & bit(type)) != 0; }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr TypeSet operator|(TypeSet other) const {
    other.bits_ |= bits_;
    return other;
  }

 private:
  static constexpr unsigned bit(DataType type) { return 1U << static_cast<unsigned>(type); }
  unsigned bits_;
};

constexpr bool is_signed_integer(DataType type) {
  return TypeSet(DataType::i4, DataType::i8, DataType::i16, DataType::i32, DataType::i64)
      .contains(type);
}

}  // namespace ascsim
