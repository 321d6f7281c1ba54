// Rows in UB, and the element types that the library's calls share.
#pragma once

#include <cstdint>

#include "sim/abi/library.h"
#include "sim/abi/vector.h"
#include "sim/isa/arch.h"

// For the library's larger functions. They only plan instructions, so one small copy of each
// serves a whole source, and their own memory accesses need no checks.
#if defined(__clang__)
#define ASCSIM_PLANNING [[gnu::noinline, gnu::no_sanitize_address, clang::optnone]] inline
#else
#define ASCSIM_PLANNING [[gnu::noinline, gnu::no_sanitize_address, gnu::optimize("O0")]] inline
#endif

// Takes a list of macro arguments out of its parentheses.
#define ASCSIM_UNWRAP(...) __VA_ARGS__

namespace ascsim::library {

using abi::ArchTypes;
using abi::CastMode;
using abi::InPlace;
using abi::LibraryCall;
using abi::LocalRef;
using abi::VectorCall;
using std::int64_t;
using std::uint64_t;

inline constexpr int64_t kMostRepeats = 255;
inline constexpr int64_t kFloatsPerBlock = kBlockBytes / 4;
inline constexpr int64_t kFloatsPerVector = kVectorBytes / 4;

inline constexpr DataType kFloat = DataType::f32;
inline constexpr DataType kHalf = DataType::f16;
inline constexpr DataType kInt = DataType::i32;

inline constexpr TypeSet kNoTypes{};
inline constexpr TypeSet kFloats(kHalf, kFloat);
inline constexpr TypeSet kAllFloats = kFloats | TypeSet(DataType::bf16);
inline constexpr TypeSet kInt8s(DataType::i8, DataType::u8);
inline constexpr TypeSet kInt16s(DataType::i16, DataType::u16);
inline constexpr TypeSet kInt32s(DataType::i32, DataType::u32);
inline constexpr TypeSet kInt64s(DataType::i64, DataType::u64);
inline constexpr TypeSet kIntegers = kInt8s | kInt16s | kInt32s | kInt64s;
inline constexpr TypeSet kNumbers = kIntegers | kAllFloats;
inline constexpr TypeSet kArithmetic = kFloats | TypeSet(DataType::i16, kInt);
inline constexpr TypeSet kWords = kFloats | kInt16s | kInt32s;

constexpr ArchTypes on_both(TypeSet types) { return {types, types}; }
constexpr ArchTypes on_3510(TypeSet types) { return {kNoTypes, types}; }

constexpr int64_t lesser(int64_t a, int64_t b) { return a < b ? a : b; }
constexpr int64_t greater(int64_t a, int64_t b) { return a < b ? b : a; }

constexpr int64_t bytes_in(int64_t elements, DataType type) {
  return elements * bit_width_of(type) / 8;
}
constexpr int64_t whole_blocks(int64_t bytes) { return round_up(bytes, kBlockBytes); }

constexpr DataType unsigned_of(int64_t size) {
  return size == 1   ? DataType::u8
         : size == 2 ? DataType::u16
         : size == 4 ? DataType::u32
                     : DataType::u64;
}

constexpr LocalRef retyped(LocalRef ref, DataType type) {
  ref.type = type;
  return ref;
}

// An operand of a step: rows that are `pitch` bytes from start to start, or a scalar.
struct UbView {
  LocalRef ref{};
  int64_t pitch = 0;         // 0 makes one row stand for all
  bool block_a_row = false;  // each row is one block, which stands for all its columns
  abi::Operand::Kind kind = abi::Operand::Kind::tensor;
  uint64_t bits = 0;  // of a scalar

  // The part that starts at this row and column.
  constexpr UbView from(int64_t row, int64_t column = 0) const {
    UbView part = *this;
    part.ref = ref.advanced(row * pitch + (block_a_row ? 0 : bytes_in(column, ref.type)));
    return part;
  }
  constexpr UbView as(DataType type) const {
    UbView other = *this;
    other.ref.type = type;
    return other;
  }
};

inline constexpr UbView kAbsent{{}, 0, false, abi::Operand::Kind::absent};

constexpr UbView scalar_view(DataType type, uint64_t bits) {
  return {retyped({}, type), 0, false, abi::Operand::Kind::scalar, bits};
}

struct Area {
  int64_t rows = 1;
  int64_t columns = 0;
};

}  // namespace ascsim::library
