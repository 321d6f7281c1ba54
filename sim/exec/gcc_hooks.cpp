// With -fsanitize=kernel-address, g++ calls these hooks before a load or a store through a pointer.
// It leaves out a store that follows a load of the same address.
#include <cstring>

#include "sim/exec/raw_access.h"

namespace ascsim {
namespace {

[[gnu::always_inline]] inline void on_raw_access(const void* pointer, std::size_t bytes,
                                                 AccessMode mode, std::uint32_t alignment) {
  if (Core* core = core_that_reaches(pointer)) {
    check_untimed(*core, {pointer, bytes, mode, __builtin_return_address(0), alignment});
  }
}

// A launch copies its arguments from host memory in this way too, so a read is checked only in
// UB and GM.
[[gnu::always_inline]] inline const void* on_bulk_access(const void* pointer, std::size_t bytes,
                                                         AccessMode mode) {
  Core* core = core_that_reaches(pointer);
  if (core != nullptr && (mode == AccessMode::write || is_in_ub_or_gm(*core, pointer))) {
    return check_untimed(*core, {pointer, bytes, mode, __builtin_return_address(0)});
  }
  return pointer;
}

}  // namespace

// sim/ascendc/prelude.h sends the C library's functions here.
#define ASCSIM_COPY_HOOK(name)                                                    \
  extern "C" void* ascsim_##name(void* to, const void* from, std::size_t bytes) { \
    from = on_bulk_access(from, bytes, AccessMode::read);                         \
    on_bulk_access(to, bytes, AccessMode::write);                                 \
    return std::name(to, from, bytes);                                            \
  }
ASCSIM_COPY_HOOK(memcpy)
ASCSIM_COPY_HOOK(memmove)
extern "C" void* ascsim_memset(void* to, int value, std::size_t bytes) {
  on_bulk_access(to, bytes, AccessMode::write);
  return std::memset(to, value, bytes);
}

// The real sanitizer's library has these names too. Ours serve if this library is loaded first.
#define ASCSIM_HOOKS(suffix, bytes, alignment, ...)                      \
  void __asan_load##suffix##_noabort(const void* pointer __VA_ARGS__) {  \
    on_raw_access(pointer, bytes, AccessMode::read, alignment);          \
  }                                                                      \
  void __asan_store##suffix##_noabort(const void* pointer __VA_ARGS__) { \
    on_raw_access(pointer, bytes, AccessMode::write, alignment);         \
  }
extern "C" {
ASCSIM_HOOKS(1, 1, 1)
ASCSIM_HOOKS(2, 2, 2)
ASCSIM_HOOKS(4, 4, 4)
ASCSIM_HOOKS(8, 8, 8)
ASCSIM_HOOKS(16, 16, 8)
ASCSIM_HOOKS(N, size, 1, , std::size_t size)
#ifndef __SANITIZE_ADDRESS__  // a sanitized library needs the real ones itself
void __asan_handle_no_return() {}
// g++ calls these around the constructors of globals.
void __asan_before_dynamic_init(const char* /*module*/) {}
void __asan_after_dynamic_init() {}
#endif
}

}  // namespace ascsim
