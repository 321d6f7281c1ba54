// What a launch must know of the calls that order cores by polling slots in GM.
#pragma once

#include "sim/exec/launch_state.h"

namespace ascsim {

// Makes a race into a warning if it lies in the workspace of a software SyncAll. The vendor lets
// every block zero that whole workspace, unordered. Only the end of a launch shows where it is.
void excuse_workspace_zeroing(const LaunchState& launch, Finding& finding);

}  // namespace ascsim
