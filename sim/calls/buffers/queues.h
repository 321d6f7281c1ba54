// What the queues offer the other calls.
#pragma once

#include "sim/exec/operation.h"

namespace ascsim {

// Waits for the flags that FreeTensor left on the buffers inside `bytes`.
void drain_queues(Operation& op, Range bytes);

}  // namespace ascsim
