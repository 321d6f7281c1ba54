// Typed values in untyped memory, at any alignment.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace ascsim {

template <class T>
[[gnu::always_inline]] inline T load_as(const void* array, std::size_t lane = 0) {
  T value;
  std::memcpy(&value, static_cast<const std::byte*>(array) + lane * sizeof(T), sizeof(T));
  return value;
}

template <class T>
[[gnu::always_inline]] inline void store_as(void* array, std::size_t lane, T value) {
  std::memcpy(static_cast<std::byte*>(array) + lane * sizeof(T), &value, sizeof(T));
}

// Calls visit with a value of the unsigned type that has `size` bytes: 1, 2, 4 or 8.
template <class Visit>
auto with_unsigned(int size, Visit visit) {
  if (size == 1) return visit(std::uint8_t{});
  if (size == 2) return visit(std::uint16_t{});
  if (size == 4) return visit(std::uint32_t{});
  return visit(std::uint64_t{});
}

}  // namespace ascsim
