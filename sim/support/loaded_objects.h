// Where the process's programs and libraries lie.
#pragma once

#include "sim/isa/footprint.h"

namespace ascsim {

// The segment of a loaded object that holds this address: its code, constants or globals. Empty
// for any other memory.
Range loaded_segment_around(const void* address);

}  // namespace ascsim
