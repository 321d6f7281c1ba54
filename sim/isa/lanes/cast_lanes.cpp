// Casts: through float with host SIMD where that is exact, and otherwise an element at a time.
#include <algorithm>
#include <bit>
#include <limits>

#include "sim/isa/convert.h"
#include "sim/isa/lanes/float_math.h"
#include "sim/isa/lanes/staging.h"
#include "sim/isa/lanes/table.h"

namespace ascsim::lanes {
namespace {

static_assert(std::endian::native == std::endian::little, "as the device is");

void cast_each(DataType to, DataType from, void* result, const void* source, std::size_t count,
               const LaneMode& mode) {
  const std::size_t from_bits = bit_width_of(from);
  const std::size_t to_bits = bit_width_of(to);
  for (std::size_t i = 0; i < count; ++i) {
    std::uint64_t element = 0;
    std::memcpy(&element, static_cast<const std::byte*>(source) + i * from_bits / 8, size_of(from));
    element = convert(element >> i * from_bits % 8, from, to, mode);
    if (i * to_bits % 8 != 0) element = element << 4 | load_as<std::uint8_t>(result, i / 2);
    std::memcpy(static_cast<std::byte*>(result) + i * to_bits / 8, &element, size_of(to));
  }
}

// Rounds to a float that the 16-bit type holds exactly, or that overflows it where it should.
template <DataType kTo>
ASCSIM_LANE void round_for(void* result, const void* a, const void* b, const void* c,
                           std::size_t count, const LaneMode& mode) {
  constexpr bool kHalf = kTo == DataType::f16;
  constexpr std::uint32_t kDropped = kHalf ? 0x1FFF : 0xFFFF;
  constexpr std::uint32_t kLargest = kHalf ? bits_of(kLargestHalf) : bits_of(kLargestBfloat16);
  const Rounding rounding = mode.rounding;
  const std::uint32_t to_nearest = rounding == Rounding::nearest_away ? kDropped / 2 + 1 : 0;
  const std::uint32_t if_positive = rounding == Rounding::ceil ? kDropped : to_nearest;
  const std::uint32_t if_negative = rounding == Rounding::floor ? kDropped : to_nearest;
  each_lane<float>(result, a, b, c, count, [=](float x) {
    const float size = __builtin_fabsf(x);
    const std::uint32_t carry = x < 0 ? if_negative : if_positive;
    const std::uint32_t cut = (bits_of(size) + carry) & ~kDropped;
    const float normal = float_from_bits(carry == 0 && cut > kLargest ? kLargest : cut);
    const float subnormal = round_to_whole(x * 0x1p24F, rounding) * 0x1p-24F;
    const float finite = kHalf && size < 0x1p-14F ? subnormal : __builtin_copysignf(normal, x);
    return size < kInfinity ? finite : x;
  });
}

bool all_exact_as_floats(const void* integers, std::size_t count) {
  std::uint32_t reach = 0;
  for (std::size_t i = 0; i < count; ++i) reach |= load_as<std::uint32_t>(integers, i) + (1U << 24);
  return reach < 1U << 25;
}

[[gnu::noinline]] void cast_lanes(DataType to, DataType from, HostSimd level, void* result,
                                  const void* source, std::size_t count, const LaneMode& mode) {
  using enum DataType;
  const LaneFunction widen = widener(from, level);
  const LaneFunction narrow = narrower(to, level);
  const bool to_even = mode.rounding == Rounding::nearest_even;
  const bool through_float =
      (widen != nullptr || from == f32) && (narrow != nullptr || to == f32) &&
      mode.rounding != Rounding::odd && (is_float(to) || mode.saturate_integer) &&
      !(from == f16 && to == bf16) &&  // it alone never saturates
      (from != i32 || (to == f32 && to_even) || all_exact_as_floats(source, count));
  if (!through_float) return cast_each(to, from, result, source, count, mode);

  LaneFunction round = nullptr;
  if (to == f16 && !to_even) round = Compiled<round_for<f16>>::at(level);
  if (to == bf16 && !to_even) round = Compiled<round_for<bf16>>::at(level);
  if (round == nullptr && (from == f32 || to == f32)) {
    (to == f32 ? widen : narrow)(result, source, nullptr, nullptr, count, mode);
  } else {
    run_stages({round, 1, to, from, level}, result, source, nullptr, nullptr, count, mode);
  }
}

template <class To, class From>
void cast_integers(void* result, const void* a, const void* b, const void* c, std::size_t count,
                   const LaneMode& mode) {
  using Limits = std::numeric_limits<To>;
  const std::int64_t least = mode.saturate_integer ? Limits::min() : INT64_MIN;
  const std::int64_t most = mode.saturate_integer ? Limits::max() : INT64_MAX;
  each_lane<From>(result, a, b, c, count, [=](From x) {
    return static_cast<To>(std::clamp<std::int64_t>(x, least, most));
  });
}

template <DataType kTo, DataType kFrom, HostSimd kLevel>
void cast_pair(void* result, const void* a, const void* /*b*/, const void* /*c*/, std::size_t count,
               const LaneMode& mode) {
  cast_lanes(kTo, kFrom, kLevel, result, a, count, mode);
}

template <DataType kFrom, DataType... kTo>
void add_casts(Table& table) {
  using enum HostSimd;
  const HostSimd level = table.level();
  (table.add(Opcode::cast, kTo, kFrom,
             level == portable ? cast_pair<kTo, kFrom, portable>
             : level == avx2   ? cast_pair<kTo, kFrom, avx2>
                               : cast_pair<kTo, kFrom, avx512>),
   ...);
}

}  // namespace

void add_cast_lanes(Table& table) {
  using enum DataType;
  add_casts<i4, i16, f16, bf16>(table);
  add_casts<i8, i16, i32, f16>(table);
  add_casts<u8, u16, u32, f16>(table);
  add_casts<i16, i4, i8, u8, i32, u32, f16, f32>(table);
  add_casts<u16, u8, u32>(table);
  add_casts<i32, u8, i16, u16, f16, f32>(table);
  add_casts<u32, u8, i16, u16>(table);
  add_casts<i64, f32, f64>(table);
  add_casts<f4_e2m1, bf16>(table);
  add_casts<f4_e1m2, bf16>(table);
  add_casts<f8_e4m3, f32>(table);
  add_casts<f8_e5m2, f32>(table);
  add_casts<f16, i4, i8, u8, i16, i32, bf16, f32>(table);
  add_casts<bf16, i32, f4_e2m1, f4_e1m2, f16, f32>(table);
  add_casts<f32, i16, i32, i64, f8_e4m3, f8_e5m2, f16, bf16>(table);
  add_casts<f64, i32, i64, bf16, f32>(table);
  table.add(Opcode::cast, i32, i64, cast_integers<std::int32_t, std::int64_t>);
  table.add(Opcode::cast, i64, i32, cast_integers<std::int64_t, std::int32_t>);
  table.add(Opcode::cast, f32, f32, table.find(Opcode::round, f32, f32));
}

}  // namespace ascsim::lanes
