// Exact intersection of strided, masked footprints.
#pragma once

#include "sim/isa/footprint.h"

namespace ascsim::check {

// The lowest run of bytes that both touch; empty if there is none.
Range first_overlap(const Footprint& one, const Footprint& two);

constexpr Footprint footprint_of(Range range) {
  return {.address = range.begin, .bytes = range.size()};
}

}  // namespace ascsim::check
