// All that a source can tell about the kind of core for which it is built.
//
// The device's compiler builds a source once for the vector cores and once for the cube cores.
// ASCSIM_CUBE_CORE selects the second of those builds.
#pragma once

#include <cstdint>

#ifndef __NPU_ARCH__
#error "__NPU_ARCH__ must be 2201 or 3510; build with ascsim-cc or ascsim.compile"
#endif

#if __NPU_ARCH__ == 3510
#define __DAV_C310__ 1
#endif

#ifdef ASCSIM_CUBE_CORE
#define __DAV_CUBE__ 1
#if __NPU_ARCH__ == 2201
#define __DAV_C220_CUBE__ 1
#else
#define __DAV_C310_CUBE__ 1
#endif
#else
#define __DAV_VEC__ 1
#if __NPU_ARCH__ == 2201
#define __DAV_C220_VEC__ 1
#else
#define __DAV_C310_VEC__ 1
#endif
#endif

namespace AscendC {

inline constexpr int32_t MIX = 0;
inline constexpr int32_t AIC = 1;
inline constexpr int32_t AIV = 2;

}  // namespace AscendC

#ifdef ASCSIM_CUBE_CORE
inline constexpr int32_t g_coreType = AscendC::AIC;
#else
inline constexpr int32_t g_coreType = AscendC::AIV;
#endif

// Written `if ASCEND_IS_AIV {`.
#define ASCEND_IS_AIV constexpr(::g_coreType == ::AscendC::AIV)
#define ASCEND_IS_AIC constexpr(::g_coreType == ::AscendC::AIC)
#define ASCEND_IS_NOT_AIV constexpr(::g_coreType != ::AscendC::AIV)
#define ASCEND_IS_NOT_AIC constexpr(::g_coreType != ::AscendC::AIC)
