// Sort32 and MrgSort, for the calls that are made of them. Each issues one record.
#pragma once

#include "sim/abi/vector_move.h"
#include "sim/exec/operation.h"

namespace ascsim::vector {

void run_sort32(Operation& op, const abi::LocalRef& dst, const abi::LocalRef& scores,
                const abi::LocalRef& indices, std::int64_t groups);

// Takes the lengths and the repeats as they are, and leaves out a list of length 0.
void run_merge(Operation& op, const abi::LocalRef& dst, const abi::Merge& merge);

}  // namespace ascsim::vector
