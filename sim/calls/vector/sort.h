// Sort32 and MrgSort, for use in calls that consist of several instructions. Each issues one
// record.
#pragma once

#include "sim/abi/vector_move.h"
#include "sim/exec/operation.h"

namespace ascsim::vector {

void run_sort32(Operation& op, const abi::LocalRef& dst, const abi::LocalRef& scores,
                const abi::LocalRef& indices, std::int64_t groups);

// Does not check the lengths or the repeat count. A list of length 0 is skipped.
void run_merge(Operation& op, const abi::LocalRef& dst, const abi::Merge& merge);

}  // namespace ascsim::vector
