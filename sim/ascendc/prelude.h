// Included ahead of every Ascend C source, usually precompiled.
#pragma once
#pragma GCC system_header  // as is all that it includes, which the rewriter therefore skips

#include "kernel_operator.h"
#include "launch.h"
#include "operator_tiling.h"
#include "reflection.h"
#include "sim/abi/assigned.h"
#include "sim/abi/space_overloads.h"

// g++ leaves these calls unchecked, and makes them for copies of structs too.
#ifndef __clang__
__asm__(
    ".set memcpy, ascsim_memcpy\n"
    ".set memmove, ascsim_memmove\n"
    ".set memset, ascsim_memset");
#endif

// In a kernel, these end the launch and not the process.
__asm__(
    ".set exit, ascsim_exit\n"
    ".set quick_exit, ascsim_quick_exit\n"
    ".set _exit, ascsim_posix_exit\n"
    ".set _Exit, ascsim_c_exit");

// Marks that survive preprocessing, for python/ascsim/_toolchain/rewriting/rewriter.py. It removes
// them, and moves the statement in parentheses to the start of the function's body.
#define ASCSIM_KERNEL_TYPE(...)                           \
  __ascsim_prologue__(::ascsim::abi::declare_kernel_type( \
      {::ascsim::abi::KernelType::Source::qualifier, __VA_ARGS__}))
#undef __vector__
#define __vector__ ASCSIM_KERNEL_TYPE(false)
#undef __cube__
#define __cube__ ASCSIM_KERNEL_TYPE(false, 1, 0)
#undef __mix__
#define __mix__(...) ASCSIM_KERNEL_TYPE(true, __VA_ARGS__)
#undef __global__
#define __global__ __ascsim_kernel__ __aicore__
#undef __simd_vf__
#define __simd_vf__ __ascsim_prologue__(ASCSIM_VECTOR_FUNCTION) __aicore__
#undef __simd_callee__
#define __simd_callee__ __aicore__
#undef __host_aicore__
#define __host_aicore__ __aicore__

// These stand for themselves until python/ascsim/_toolchain/rewriting/qualifiers.py makes
// attributes of them.
#ifdef __clang__
#undef __aicore__
#define __aicore__ __aicore__
#undef __gm__
#define __gm__ __gm__
#undef __ubuf__
#define __ubuf__ __ubuf__
#undef __local_mem__
#define __local_mem__ __ubuf__
#endif
