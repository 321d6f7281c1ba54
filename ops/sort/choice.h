// The rule of kSortAuto: the quickest of the algorithms that keep ties in index order. Its limits
// come from simulated times. Blockwise seldom wins, since merge too cuts rows up where that pays.
#pragma once

#include "request.h"

namespace vector_ops::host {

// ReduceMax costs less than Sort32 for each element, but more for each row.
inline int64_t QuickestStableAlgorithm(const SortRequest& request) {
  return request.k == 1 && request.n > 128 ? kSortReduce : kSortMerge;
}

}  // namespace vector_ops::host
