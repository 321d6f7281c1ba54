// The sets of element types that the tables of calls share.
#pragma once

#include "sim/isa/data_type.h"

namespace ascsim::type_sets {

using enum DataType;

inline constexpr TypeSet kNone{};
inline constexpr TypeSet kFloats(f16, f32);
inline constexpr TypeSet kInt8(i8, u8);
inline constexpr TypeSet kInt16(i16, u16);
inline constexpr TypeSet kInt32(i32, u32);
inline constexpr TypeSet kInt64(i64, u64);
inline constexpr TypeSet kBfloat(bf16);
inline constexpr TypeSet kTinyFloats(f8_e4m3, f8_e5m2, f4_e2m1, f4_e1m2);
inline constexpr TypeSet kIntegers = kInt8 | kInt16 | kInt32 | kInt64;
inline constexpr TypeSet kNumbers = kIntegers | kFloats | kBfloat;
inline constexpr TypeSet kArithmetic = kFloats | TypeSet(i16, i32);
inline constexpr TypeSet kSigned = kArithmetic | TypeSet(i8, i64);
inline constexpr TypeSet kWithScalar = kArithmetic | kBfloat | kInt64;
inline constexpr TypeSet kWords = kInt16 | kInt32 | kFloats | kBfloat;  // of 16 and 32 bits

}  // namespace ascsim::type_sets
