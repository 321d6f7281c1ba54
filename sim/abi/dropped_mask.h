// For accesses to GM whose mask Triton's compiler has dropped, so that they cover every lane.
#pragma once

#include <cstdint>

#include "sim/isa/site.h"

namespace ascsim::abi {

// Bytes, counted from a pointer.
struct GmSpan {
  std::int64_t begin;
  std::int64_t end;
};

// The buffer that `base` points into, or `used` if there is none. It warns if `used` does not lie
// inside that buffer, and takes no simulated time.
GmSpan bounds_of_unmasked(const void* base, GmSpan used, bool writes, Site site);

}  // namespace ascsim::abi
