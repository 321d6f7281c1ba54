// Triton's programs often overlap at the ends of their tiles, where they store the same values.
#pragma once

#include "sim/isa/site.h"

namespace ascsim::abi {

// From now on, this block's race with another copy to GM is only a warning if both copies write
// the same values. It takes no simulated time.
void allow_equal_writes(Site site = Site::here());

}  // namespace ascsim::abi
