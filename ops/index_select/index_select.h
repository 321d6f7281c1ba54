#pragma once

#include <cstdint>

#include "acl/acl.h"

// Copies the slices of `src` that `index` names along axis `dim`, each cut to a window, to `out`.
//
// srcShape, srcOffset and readShape are host arrays of `rank` entries; the last two are ignored at
// `dim`. A window that runs past the edge is truncated, and `out` has the truncated shape, with
// `indexCount` at `dim`. An index has 4 or 8 bytes. `tile` counts indices.
// common/host.h describes the result and the defaults.
extern "C" const char* IndexSelect(aclrtStream stream, const void* src, const void* index,
                                   void* out, int64_t elementBytes, int64_t indexBytes,
                                   int64_t indexCount, int64_t rank, int64_t dim,
                                   const int64_t* srcShape, const int64_t* srcOffset,
                                   const int64_t* readShape, int64_t blocks, int64_t tile,
                                   int64_t buffers);
