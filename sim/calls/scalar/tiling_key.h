// The number by which a launch chooses among the branches of its kernel.
#pragma once

#include "sim/exec/launch_state.h"

namespace ascsim {

// After a launch: warns if the kernel has tested its key, and has then done nothing.
void warn_of_idle_tiling_key(LaunchState& launch);

}  // namespace ascsim
