// Row-wise sort and top-k. The element type is the macro SORT_TYPE: half, bfloat16_t or float.
//
// NaN comes first in either direction, and zeros of either sign tie. Ties keep their index order,
// except under kSortBitonic and kSortHybrid.
#pragma once

#include <cstdint>

#include "acl/acl.h"

enum SortAlgorithm : int64_t {
  kSortBitonic,    // the whole compare-swap network
  kSortHybrid,     // blocks of `block` sorted in hardware, then the network's later phases
  kSortMerge,      // Sort32 and MrgSort
  kSortPacked,     // the network on a 16-bit value and its index in one word
  kSortReduce,     // ReduceMax, for k = 1
  kSortBlockwise,  // the top k of each `block` by the algorithm `inner`, then of those
  kSortAuto,       // the quickest of those that keep ties in index order
};

// Writes the `k` largest or smallest of each row of x[rows][n], best first, to values[rows][k],
// and their columns to indices[rows][k], as int32_t. With k = n it sorts.
//
// `tile` counts elements. `chosen`, on the host or null, gets the algorithm that ran. Where rows
// are cut up, it allocates a workspace and waits for the stream. common/host.h describes the result
// and the defaults.
extern "C" const char* TopK(aclrtStream stream, const void* x, void* values, void* indices,
                            int64_t rows, int64_t n, int64_t k, int64_t largest, int64_t algorithm,
                            int64_t inner, int64_t block, int64_t blocks, int64_t tile,
                            int64_t buffers, int64_t* chosen);

// Runs only the stages [firstStage, endStage) of kSortBitonic or kSortPacked, and writes all that
// the network then holds. The results' rows have n elements rounded up to a power of two; padding
// has indices from n on. A row must fit a tile.
extern "C" const char* SortStages(aclrtStream stream, const void* x, void* values, void* indices,
                                  int64_t rows, int64_t n, int64_t largest, int64_t algorithm,
                                  int64_t firstStage, int64_t endStage, int64_t blocks,
                                  int64_t tile, int64_t buffers);
