// The keywords and constants that the device compiler builds in.
#pragma once

#include <cstdint>

#include "sim/abi/system.h"
#include "sim/ascendc/base/core_kind.h"

#ifndef __ASCSIM__
#define __ASCSIM__ 1
#endif
#ifndef __CCE_AICORE__
#if __NPU_ARCH__ == 2201
#define __CCE_AICORE__ 220
#else
#define __CCE_AICORE__ 310
#endif
#endif

#define __global__
#define __aicore__
#define __vector__
#define __cube__
#define __host__
#define __host_aicore__
#define __mix__(...)
#define __schedmode__(...)
#define __simd_vf__
#define __simd_callee__
#define __gm__
#define __ubuf__
#define __local_mem__
#define __ca__
#define __cb__
#define __cc__
#define __cbuf__
#define __fbuf__
#define __ssbuf__
#define __inout_pipe__(...)
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __sync_alias__
#define __sync_noalias__
#define __forceinline__ inline
#define GM_ADDR __gm__ uint8_t*

#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

// Adds to the scalar unit's time, on top of what the kernel's plain C++ is counted to take.
#define ASCSIM_SCALAR_CYCLES(n) ::ascsim::abi::scalar_cycles((n), ::ascsim::Site::here())

// For a constexpr function, which cannot make a finding at run time.
#if __NPU_ARCH__ == 3510
#define ASCSIM_ONLY_ON_950
#else
#define ASCSIM_ONLY_ON_950 [[deprecated("the vendor documents it only for the 950")]]
#endif

// The last parameter of every call: the place in the user's source.
#define ASCSIM_SITE ::ascsim::Site site = ::ascsim::Site::here()

// A copy of a template's reference parameter. A kernel's template may pass its own local `static
// constexpr` config, and clang 14 crashes if generated code, or a variable template, refers to one.
// A local constant is safe, so every call reads its config through this macro.
#define ASCSIM_VALUE_OF(constant)   \
  ([] {                             \
    constexpr auto copy = constant; \
    return copy;                    \
  }())

namespace AscendC {

inline constexpr uint16_t ONE_BLK_SIZE = 32;
inline constexpr uint16_t ONE_REPEAT_BYTE_SIZE = 256;
inline constexpr uint8_t ONE_BYTE_BIT_SIZE = 8;
inline constexpr uint8_t MAX_REPEAT_TIMES = 255;
inline constexpr int32_t DEFAULT_BLK_NUM = 8;
inline constexpr int32_t DEFAULT_BLK_STRIDE = 1;
inline constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8;
inline constexpr uint8_t HALF_DEFAULT_REPEAT_STRIDE = 4;
inline constexpr uint8_t ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;
inline constexpr int32_t DEFAULT_C0_SIZE = 32;
inline constexpr int32_t B16_DATA_NUM_PER_BLOCK = 16;
inline constexpr int32_t B32_DATA_NUM_PER_BLOCK = 8;
inline constexpr int32_t ONE_BLK_HALF_NUM = 16;
inline constexpr int32_t ONE_BLK_FLOAT_NUM = 8;
inline constexpr int32_t B16_DATA_NUM_PER_REPEAT = 128;
inline constexpr int32_t B32_DATA_NUM_PER_REPEAT = 64;
inline constexpr uint32_t TOTAL_UB_SIZE = (__NPU_ARCH__ == 2201 ? 192 : 248) * 1024;

}  // namespace AscendC

// The sizes of a core's memories, in bytes.
inline constexpr uint64_t ASC_UB_SIZE = AscendC::TOTAL_UB_SIZE;
inline constexpr uint64_t ASC_L1_SIZE = 512 << 10;
inline constexpr uint64_t ASC_L0A_SIZE = 64 << 10;
inline constexpr uint64_t ASC_L0B_SIZE = 64 << 10;
inline constexpr uint64_t ASC_L0C_SIZE = (__NPU_ARCH__ == 2201 ? 128 : 256) << 10;
inline constexpr uint64_t ASC_BT_SIZE = (__NPU_ARCH__ == 2201 ? 1 : 4) << 10;
