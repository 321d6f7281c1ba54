// The pairs of types, and the rounding modes, that each converting call has.
#include <array>

#include "sim/calls/vector/table.h"

namespace ascsim::vector {
namespace {

using enum DataType;
using enum abi::VectorCall;
using namespace cast_modes;

constexpr CastModes kLacks = 0;
constexpr CastModes kEvery = kEither | kOdd;

// The call, its source and its result; then the modes on the 2201 and on the 3510.
constexpr ConversionRow kConversionRows[] = {
    {Cast, i4, i16, kLacks, kPlain},
    {Cast, i4, f16, kPlain, kPlain},
    {Cast, i4, bf16, kLacks, kPlain},
    {Cast, i8, i16, kLacks, kPlain},
    {Cast, i8, i32, kLacks, kPlain},
    {Cast, i8, f16, kPlain, kPlain},
    {Cast, u8, u16, kLacks, kPlain},
    {Cast, u8, u32, kLacks, kPlain},
    {Cast, u8, f16, kPlain, kPlain},
    {Cast, i16, i4, kLacks, kPlain},
    {Cast, i16, u8, kLacks, kPlain},
    {Cast, i16, i32, kLacks, kPlain},
    {Cast, i16, u32, kLacks, kPlain},
    {Cast, i16, f16, kEither, kRounds},
    {Cast, i16, f32, kPlain, kPlain},
    {Cast, u16, u8, kLacks, kPlain},
    {Cast, u16, u32, kLacks, kPlain},
    {Cast, i32, u8, kLacks, kPlain},
    {Cast, i32, i16, kPlain, kPlain},
    {Cast, i32, u16, kLacks, kPlain},
    {Cast, i32, i64, kPlain, kPlain},
    {Cast, i32, f16, kEvery, kEvery},  // scaled by SetDeqScale, whatever the mode
    {Cast, i32, f32, kEither, kRounds},
    {Cast, u32, u8, kLacks, kPlain},
    {Cast, u32, i16, kLacks, kPlain},
    {Cast, u32, u16, kLacks, kPlain},
    {Cast, i64, i32, kPlain, kPlain},
    {Cast, i64, f32, kRounds, kRounds},
    {Cast, i64, f64, kLacks, kRounds},
    {Cast, f4_e2m1, bf16, kLacks, kPlain},
    {Cast, f4_e1m2, bf16, kLacks, kPlain},
    {Cast, f8_e4m3, f32, kLacks, kPlain},
    {Cast, f8_e5m2, f32, kLacks, kPlain},
    {Cast, f16, i4, kEither, kRounds},
    {Cast, f16, i8, kEither, kRounds},
    {Cast, f16, u8, kEither, kRounds},
    {Cast, f16, i16, kRounds, kRounds},
    {Cast, f16, i32, kRounds, kRounds},
    {Cast, f16, bf16, kLacks, kRounds},
    {Cast, f16, f32, kPlain, kPlain},
    {Cast, bf16, i32, kRounds, kRounds},
    {Cast, bf16, f4_e2m1, kLacks, kRounds},
    {Cast, bf16, f4_e1m2, kLacks, kRounds},
    {Cast, bf16, f16, kLacks, kRounds},
    {Cast, bf16, f32, kPlain, kPlain},
    {Cast, f32, i16, kRounds, kRounds},
    {Cast, f32, i32, kRounds, kRounds},
    {Cast, f32, i64, kRounds, kRounds},
    {Cast, f32, f8_e4m3, kLacks, kRint},
    {Cast, f32, f8_e5m2, kLacks, kRint},
    {Cast, f32, f16, kEvery, kEvery},
    {Cast, f32, bf16, kRounds, kRounds},
    {Cast, f32, f32, kRounds, kRounds},
    {Cast, f64, i32, kLacks, kTrunc},
    {Cast, f64, i64, kLacks, kTrunc},
    {Cast, f64, bf16, kLacks, kRounds},
    {Cast, f64, f32, kLacks, kRounds},

    {Truncate, f16, f16, kLacks, kRounds},
    {Truncate, bf16, bf16, kLacks, kRounds},
    {Truncate, f32, f32, kLacks, kRounds},
    {CastDequant, i16, i8, kPlain, kPlain},
    {CastDequant, i16, u8, kPlain, kPlain},
    {CastDequant, i32, f16, kPlain, kPlain},
    {AddDeqRelu, i32, f16, kPlain, kPlain},
    {AddReluCast, i16, i8, kPlain, kPlain},
    {AddReluCast, i64, i32, kLacks, kPlain},
    {AddReluCast, i64, f32, kLacks, kPlain},
    {AddReluCast, f16, i8, kPlain, kPlain},
    {AddReluCast, f32, f16, kPlain, kPlain},
    {SubReluCast, i16, i8, kPlain, kPlain},
    {SubReluCast, i64, i32, kLacks, kPlain},
    {SubReluCast, i64, f32, kLacks, kPlain},
    {SubReluCast, f16, i8, kPlain, kPlain},
    {SubReluCast, f32, f16, kPlain, kPlain},
    {MulCast, i64, i32, kLacks, kPlain},
    {MulCast, i64, f32, kLacks, kPlain},
    {MulCast, f16, i8, kPlain, kPlain},
    {MulCast, f16, u8, kPlain, kPlain},
    {MulsCast, f32, f16, kLacks, bit_of(CastMode::round)},
    {ExpSub, f16, f32, kLacks, kPlain},
    {Axpy, f16, f32, kPlain, kPlain},
    {MulAddDst, f16, f32, kPlain, kPlain},
    {ReduceRepeat, i16, i32, kLacks, kPlain},
    {ReduceRepeat, u16, u32, kLacks, kPlain},
};

// Cast is called very often, so its rows are found by an index instead of a search.
constexpr auto kCastRows = [] {
  std::array<std::array<const ConversionRow*, kDataTypeCount>, kDataTypeCount> rows{};
  for (const ConversionRow& row : kConversionRows) {
    if (row.id == Cast) rows[static_cast<int>(row.source)][static_cast<int>(row.result)] = &row;
  }
  return rows;
}();

}  // namespace

std::span<const ConversionRow> conversion_rows() { return kConversionRows; }

const ConversionRow* find_conversion(abi::VectorCall id, DataType result, DataType source) {
  if (id == Cast) return kCastRows[static_cast<int>(source)][static_cast<int>(result)];
  for (const ConversionRow& row : kConversionRows) {
    if (row.id == id && row.source == source && row.result == result) return &row;
  }
  return nullptr;
}

}  // namespace ascsim::vector
