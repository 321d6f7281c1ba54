// The rule of kSortAuto: the quickest of the algorithms that keep ties in index order. Its limits
// come from simulated times. Blockwise seldom wins, since merge too cuts rows up where that pays.
#pragma once

#include "request.h"

namespace vector_ops::host {

inline bool PackedCanRun(const SortRequest& request) {
  const int64_t tile = request.tiling.tile;
  return request.elementBytes == 2 && request.n <= kMaxPackedLength &&
         (tile == 0 || (tile >= kSmallestNetworkTile && IsPowerOfTwo(tile)));
}

// On A2 and A3, Sort32 is slow, and takes as long for a short row as for 32 elements. A small
// network beats it, given enough rows to make up for its many calls.
inline bool PackedIsQuickest(const SortRequest& request) {
  const int64_t width = PowerOfTwoFrom(request.n);
  if (width <= 16) {
    return request.rows >= width * (request.k == 1 ? 64 : 16);
  }
  const int64_t fewestKept = width == 32 ? 2 : request.n / 2;
  return width <= 64 && request.k >= fewestKept && request.rows >= 2048;
}

inline int64_t QuickestStableAlgorithm(const SortRequest& request, const Platform& platform) {
  if (platform.hasRegisters) {
    // ReduceMax costs less than Sort32 for each element, but more for each row.
    return request.k == 1 && request.n > 128 ? kSortReduce : kSortMerge;
  }
  if (PackedCanRun(request) && PackedIsQuickest(request)) {
    return kSortPacked;
  }
  return request.k == 1 ? kSortReduce : kSortMerge;
}

}  // namespace vector_ops::host
