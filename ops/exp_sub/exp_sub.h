#pragma once

#include <cstdint>

#include "acl/acl.h"

// out = exp(a - b) in float, or 0 where `mask` is false. `a`, `out` and `mask`, which may be null
// and has a byte for each element, are [rows, columns]. So is `b`, unless `bPerRow` makes it
// [rows]; for a scalar, pass everything as one row.
//
// The types of `a` and `b` are the macros EXP_SUB_A and EXP_SUB_B: float (the default), half or
// bfloat16_t. `fused` asks for the 950's ExpSub instruction. `tile` counts elements.
// common/host.h describes the result and the defaults.
extern "C" const char* ExpSub(aclrtStream stream, const void* a, const void* b, const void* mask,
                              void* out, int64_t rows, int64_t columns, int64_t bPerRow,
                              int64_t fused, int64_t blocks, int64_t tile, int64_t buffers);
