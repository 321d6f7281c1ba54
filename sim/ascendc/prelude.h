// Included ahead of every Ascend C source, usually precompiled.
#pragma once
#pragma GCC system_header  // as is all that it includes, which the rewriter therefore skips

#include "kernel_operator.h"
#include "launch.h"
#include "operator_tiling.h"
#include "reflection.h"
#include "sim/abi/assigned.h"

// The host compiler leaves these calls unchecked, and makes them for copies of structs too.
__asm__(
    ".set memcpy, ascsim_memcpy\n"
    ".set memmove, ascsim_memmove\n"
    ".set memset, ascsim_memset");

// Marks that survive preprocessing, for python/ascsim/_toolchain/rewriter.py. It removes them, and
// moves the statement in parentheses to the start of the function's body.
#undef __global__
#define __global__ __ascsim_kernel__
#undef __simd_vf__
#define __simd_vf__ __ascsim_prologue__(ASCSIM_VECTOR_FUNCTION)
