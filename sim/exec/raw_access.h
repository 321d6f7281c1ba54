// Checks and times a kernel's loads and stores through pointers.
#pragma once

#include <cstdint>

#include "sim/exec/core.h"

namespace ascsim {

struct RawAccess {
  const void* pointer = nullptr;
  std::uint64_t bytes = 0;
  AccessMode mode = AccessMode::read;
  const void* return_address =
      nullptr;                  // of the hook, which tells one access in the code from another
  std::uint32_t alignment = 1;  // that its type needs
  std::uintptr_t origin = 0;    // as in abi::GmRef
};

// The core whose kernel makes this access, unless it is to the kernel's own stack. Otherwise null.
inline Core* core_that_reaches(const void* pointer) {
  Core* core = Core::current();
  return core == nullptr || core->fiber().reserves(pointer) ? nullptr : core;
}

bool is_in_ub_or_gm(Core& core, const void* pointer);

// The kernel itself makes the access when these return. The result is where a read
// should come from: the pointer or, where it runs into padding that the host lacks, a copy.
const void* check_and_time(Core& core, const RawAccess& access, Site site);
// For code that g++ has built, which tells no source line.
const void* check_untimed(Core& core, const RawAccess& access);

}  // namespace ascsim
