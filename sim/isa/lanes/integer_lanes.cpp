// What each instruction computes on integers, and on the bits of any type.
#include <algorithm>
#include <limits>
#include <type_traits>

#include "sim/isa/lanes/loop.h"
#include "sim/isa/lanes/table.h"

namespace ascsim::lanes {
namespace {

template <class Lane>
constexpr int kIntegerSources = std::is_invocable_v<Lane, int>        ? 1
                                : std::is_invocable_v<Lane, int, int> ? 2
                                                                      : 3;

template <class T, class Lane>
ASCSIM_LANE void integer_loop(void* result, const void* a, const void* b, const void* c,
                              std::size_t count, const LaneMode& /*mode*/) {
  each_lane_of<T, kIntegerSources<Lane>>(result, a, b, c, count,
                                         [](auto... x) { return static_cast<T>(Lane{}(x...)); });
}

// For lanes that can overflow. `Lane` is exact on 128-bit integers; keeping its low bits wraps.
// The 64-bit types are software sequences on the device, and always wrap.
template <class T, class Lane>
ASCSIM_LANE void arithmetic_loop(void* result, const void* a, const void* b, const void* c,
                                 std::size_t count, const LaneMode& mode) {
  __extension__ using Exact = __int128;
  using Limits = std::numeric_limits<T>;
  constexpr int kSources = kIntegerSources<Lane>;
  if constexpr (sizeof(T) < 8) {
    if (mode.saturate_integer) {
      return each_lane_of<T, kSources>(result, a, b, c, count, [](auto... x) {
        return static_cast<T>(std::clamp<Exact>(Lane{}(Exact{x}...), Limits::min(), Limits::max()));
      });
    }
  }
  using Wrapping = std::make_unsigned_t<decltype(+T{})>;
  each_lane_of<T, kSources>(result, a, b, c, count, [](auto... x) {
    return static_cast<T>(Lane{}(static_cast<Wrapping>(x)...));
  });
}

// Only the 32-bit types, which hold indices and sort keys, repay a loop for each level.
template <class T, LaneFunction kLoop>
LaneFunction compiled(HostSimd level) {
  if constexpr (sizeof(T) == 4)
    return Compiled<kLoop>::at(level);
  else
    return Compiled<kLoop>::portable;
}

template <class T>
T shifted_left(T a, T b) {
  using Bits = std::make_unsigned_t<T>;
  constexpr Bits kWidth = 8 * sizeof(T);
  const auto by = static_cast<Bits>(b);
  if (by >= kWidth) return 0;
  // A signed value keeps its sign bit.
  constexpr auto kSign = static_cast<Bits>(std::numeric_limits<T>::min());
  const auto bits = static_cast<Bits>(a);
  return static_cast<T>((bits & kSign) | (static_cast<Bits>(bits << by) & ~kSign));
}

template <class T>
T shifted_right(T a, T b) {
  const auto by = static_cast<std::make_unsigned_t<T>>(b);
  if (by < 8 * sizeof(T)) return static_cast<T>(a >> by);
  return a < T{0} ? T(-1) : T{0};
}

// The device documents no quotient for a zero divisor; ours has every bit set.
template <class T>
T quotient(T a, T b) {
  if (b == 0) return T(-1);
  if (std::is_signed_v<T> && b == T(-1)) return static_cast<T>(0 - static_cast<std::uint64_t>(a));
  return static_cast<T>(a / b);
}

template <class T>
T wrapped_abs(T a) {
  return a < T{0} ? static_cast<T>(0 - static_cast<std::make_unsigned_t<T>>(a)) : a;
}

// `kSecond` has one source: the result of `kFirst`.
template <LaneFunction kFirst, LaneFunction kSecond>
void chained(void* result, const void* a, const void* b, const void* c, std::size_t count,
             const LaneMode& mode) {
  kFirst(result, a, b, c, count, mode);
  kSecond(result, result, b, c, count, mode);
}

template <class T>
void add_integer_type(Table& table, DataType type) {
  using enum Opcode;
  using Bits = std::make_unsigned_t<T>;
  const auto row = [&]<class Lane>(Opcode opcode, Lane) {
    table.add(opcode, type, type, compiled<T, integer_loop<T, Lane>>(table.level()));
  };
  const auto arithmetic = [&]<class Lane>(Opcode opcode, Lane) {
    table.add(opcode, type, type, compiled<T, arithmetic_loop<T, Lane>>(table.level()));
  };
  const auto sum = [](auto a, auto b) { return a + b; };
  const auto difference = [](auto a, auto b) { return a - b; };
  const auto product_sum = [](auto a, auto b, auto c) { return a * b + c; };
  arithmetic(add, sum);
  arithmetic(sub, difference);
  arithmetic(mul, [](auto a, auto b) { return a * b; });
  arithmetic(mul_add, product_sum);
  arithmetic(axpy, product_sum);
  row(div, [](T a, T b) { return quotient(a, b); });
  row(reciprocal, [](T a) { return quotient(T{1}, a); });
  row(max, [](T a, T b) { return a > b ? a : b; });
  row(min, [](T a, T b) { return a < b ? a : b; });
  row(shift_left, [](T a, T b) { return shifted_left(a, b); });
  row(shift_right, [](T a, T b) { return shifted_right(a, b); });
  table.add(compare, DataType::boolean, type, compiled<T, compare_lanes<T>>(table.level()));

  const auto magnitude = [](T a) { return wrapped_abs(a); };
  const auto rectified = [](T a) { return a > 0 ? a : T{0}; };
  row(abs, magnitude);
  row(neg, [](T a) { return Bits{0} - static_cast<Bits>(a); });
  row(relu, rectified);
  const auto chain = [&]<class First, class Second>(Opcode opcode, First, Second) {
    table.add(opcode, type, type,
              chained<Compiled<arithmetic_loop<T, First>>::portable,
                      Compiled<integer_loop<T, Second>>::portable>);
  };
  chain(abs_sub, difference, magnitude);
  chain(add_relu, sum, rectified);
  chain(sub_relu, difference, rectified);
  chain(mul_add_relu, product_sum, rectified);
}

template <class Wide, class T>
void wide_product(void* result, const void* a, const void* b, const void* c, std::size_t count,
                  const LaneMode& /*mode*/) {
  each_lane<T, T>(result, a, b, c, count, [](T x, T y) { return Wide{x} * Wide{y}; });
}

template <class T>
ASCSIM_LANE void select_loop(void* result, const void* a, const void* b, const void* c,
                             std::size_t count, const LaneMode& /*mode*/) {
  each_lane<T, T, std::uint8_t>(result, a, b, c, count,
                                [](T x, T y, std::uint8_t first) { return first != 0 ? x : y; });
}

template <class T>
void move_lanes(void* result, const void* a, const void* /*b*/, const void* /*c*/,
                std::size_t count, const LaneMode& /*mode*/) {
  std::memmove(result, a, count * sizeof(T));
}

// `T` is the unsigned type of the same size.
template <class T>
void add_bit_lanes(Table& table, DataType type) {
  using enum Opcode;
  const auto row = [&]<class Lane>(Opcode opcode, Lane) {
    table.add(opcode, type, type, Compiled<integer_loop<T, Lane>>::portable);
  };
  row(bit_not, [](T a) { return ~a; });
  row(bit_and, [](T a, T b) { return a & b; });
  row(bit_or, [](T a, T b) { return a | b; });
  row(bit_xor, [](T a, T b) { return a ^ b; });
  table.add(move, type, type, move_lanes<T>);
  table.add(select, type, type, Compiled<select_loop<T>>::at(table.level()));
}

}  // namespace

void add_integer_lanes(Table& table) {
  using enum DataType;
  add_integer_type<std::int8_t>(table, i8);
  add_integer_type<std::uint8_t>(table, u8);
  add_integer_type<std::int16_t>(table, i16);
  add_integer_type<std::uint16_t>(table, u16);
  add_integer_type<std::int32_t>(table, i32);
  add_integer_type<std::uint32_t>(table, u32);
  add_integer_type<std::int64_t>(table, i64);
  add_integer_type<std::uint64_t>(table, u64);
  table.add(Opcode::mul_wide, i64, i32, wide_product<std::int64_t, std::int32_t>);
  table.add(Opcode::mul_wide, u64, u32, wide_product<std::uint64_t, std::uint32_t>);

  for (int index = 0; index < static_cast<int>(other); ++index) {
    const auto type = static_cast<DataType>(index);
    if (size_of(type) == 1) add_bit_lanes<std::uint8_t>(table, type);
    if (size_of(type) == 2) add_bit_lanes<std::uint16_t>(table, type);
    if (size_of(type) == 4) add_bit_lanes<std::uint32_t>(table, type);
    if (size_of(type) == 8) add_bit_lanes<std::uint64_t>(table, type);
  }
}

}  // namespace ascsim::lanes
