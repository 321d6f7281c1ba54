#pragma once

#include <cstdint>

#include "acl/acl.h"

// The softmax of each row of `x`, computed in float. `x` and `out` are [rows, columns] of the type
// that the macro SOFTMAX_TYPE names: float (the default), half or bfloat16_t.
//
// `tile` counts elements. Rows longer than a tile take two launches and a workspace, and then the
// function waits for the stream. common/host.h describes the result and the defaults.
extern "C" const char* Softmax(aclrtStream stream, const void* x, void* out, int64_t rows,
                               int64_t columns, int64_t blocks, int64_t tile, int64_t buffers);
