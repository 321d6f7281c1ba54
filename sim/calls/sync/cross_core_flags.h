// Ordering between cores by the hardware's flags.
#pragma once

#include "sim/abi/sync.h"
#include "sim/exec/operation.h"

namespace ascsim {

// The work of SyncAll(). The flag is set on `pipes.from`, and holds back `pipes.to`.
void meet_vector_cores(Operation& op, abi::Event pipes);

}  // namespace ascsim
