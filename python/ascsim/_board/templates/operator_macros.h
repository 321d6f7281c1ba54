// What a registered operator's build would generate for its kernel. A direct launch lacks it.
#pragma once

#include "kernel_operator.h"

template <typename T>
__aicore__ inline T cross_check_read_tiling(const __gm__ void* from) {
  T tiling;
  for (uint32_t at = 0; at < sizeof(T); ++at) {
    reinterpret_cast<uint8_t*>(&tiling)[at] = static_cast<const __gm__ uint8_t*>(from)[at];
  }
  return tiling;
}

#undef REGISTER_TILING_DEFAULT
#undef GET_TILING_DATA_WITH_STRUCT
#undef GET_TILING_DATA
#undef GET_TILING_DATA_MEMBER
#undef TILING_KEY_IS
#define REGISTER_TILING_DEFAULT(...) using cross_check_tiling [[maybe_unused]] = __VA_ARGS__
#define GET_TILING_DATA_WITH_STRUCT(type, name, from) \
  type name = cross_check_read_tiling<type>(from)
#define GET_TILING_DATA(name, from) GET_TILING_DATA_WITH_STRUCT(cross_check_tiling, name, from)
#define GET_TILING_DATA_MEMBER(type, member, name, from) \
  const auto& name = cross_check_read_tiling<type>(from).member
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))

// The exported workspace has no part for the system in front of the user's.
namespace AscendC {
__aicore__ inline GM_ADDR cross_check_user_workspace(GM_ADDR workspace) { return workspace; }
}  // namespace AscendC
#define GetUserWorkspace cross_check_user_workspace
