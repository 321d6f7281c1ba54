// AscendC::Std, the device's small standard library, and the older type traits.
#pragma once

#include <tuple>
#include <type_traits>
#include <utility>

#include "sim/ascendc/base/types.h"

namespace AscendC {
namespace Std {

// NOLINTBEGIN(misc-unused-using-decls)
using std::add_const, std::add_const_t, std::add_cv, std::add_cv_t, std::add_lvalue_reference,
    std::add_lvalue_reference_t, std::add_pointer, std::add_pointer_t, std::add_rvalue_reference,
    std::add_rvalue_reference_t, std::add_volatile, std::add_volatile_t, std::bool_constant,
    std::conditional, std::conditional_t, std::decay, std::decay_t, std::declval, std::enable_if,
    std::enable_if_t, std::false_type, std::forward, std::forward_as_tuple, std::get,
    std::index_sequence, std::integer_sequence, std::integral_constant, std::is_array,
    std::is_array_v, std::is_base_of, std::is_base_of_v, std::is_const, std::is_const_v,
    std::is_convertible, std::is_convertible_v, std::is_integral, std::is_integral_v,
    std::is_pointer, std::is_pointer_v, std::is_reference, std::is_reference_v, std::is_same,
    std::is_same_v, std::is_void, std::is_void_v, std::make_index_sequence,
    std::make_integer_sequence, std::make_tuple, std::move, std::remove_const, std::remove_const_t,
    std::remove_cv, std::remove_cv_t, std::remove_pointer, std::remove_pointer_t,
    std::remove_reference, std::remove_reference_t, std::remove_volatile, std::remove_volatile_t,
    std::tie, std::true_type, std::tuple, std::tuple_element, std::tuple_size, std::tuple_size_v;
// NOLINTEND(misc-unused-using-decls)

template <class T>
using remove_cvref_t = remove_cv_t<remove_reference_t<T>>;
template <std::size_t value>
using Int = integral_constant<std::size_t, value>;

template <class T, class... Choices>
inline constexpr bool is_one_of_v = (is_same_v<T, Choices> || ...);
template <class T, class... Choices>
struct is_one_of : bool_constant<is_one_of_v<T, Choices...>> {};

template <class T>
inline constexpr bool is_floating_point_v =
    is_one_of_v<remove_cv_t<T>, half, bfloat16_t, float, double, long double>;
template <class T>
struct is_floating_point : bool_constant<is_floating_point_v<T>> {};

template <class T>
constexpr T min(T a, T b) {
  return b < a ? b : a;
}
template <class T>
constexpr T max(T a, T b) {
  return a < b ? b : a;
}
template <class T>
constexpr T abs(T value) {
  return value < T(0) ? T(-value) : value;
}
template <class T>
T sqrt(T value) {
  return static_cast<T>(__builtin_sqrt(static_cast<double>(value)));
}
template <class T, class U>
constexpr auto ceil_div(T value, U divisor) {
  return (value + divisor - 1) / divisor;
}
template <class T, class U>
constexpr auto ceil_align(T value, U multiple) {
  return ceil_div(value, multiple) * multiple;
}

}  // namespace Std

template <class T, class U>
struct IsSameType : std::is_same<T, U> {};
template <bool condition, class T, class U>
struct Conditional : std::conditional<condition, T, U> {};
template <class T, class... Choices>
constexpr bool SupportType() {
  return Std::is_one_of_v<T, Choices...>;
}

}  // namespace AscendC
