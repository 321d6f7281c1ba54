// Asks the host's cache for memory that will soon be used.
#pragma once

#include <cstdint>

namespace ascsim {

// The bytes need not exist.
[[gnu::always_inline]] inline void prefetch(const void* base, std::int64_t offset,
                                            std::int64_t bytes) {
  constexpr std::uintptr_t kHostLineBytes = 64;
  const std::uintptr_t begin = reinterpret_cast<std::uintptr_t>(base) + offset;
  for (std::uintptr_t line = begin & -kHostLineBytes; line < begin + bytes;
       line += kHostLineBytes) {
    __builtin_prefetch(reinterpret_cast<const void*>(line));
  }
}

}  // namespace ascsim
