// What a registered operator's build would generate for its kernel.
#pragma once

#include <cstdint>
#include <cstring>

#include "sim/abi/system.h"
#include "sim/abi/utilities.h"
#include "sim/ascendc/base/language.h"
#include "sim/ascendc/base/refusal.h"
#include "sim/ascendc/element_codes.h"

// The launch's key. Define the macro itself where the key must be known while compiling.
#define TILING_KEY_VAR (::ascsim::abi::tiling_key())
#define TILING_KEY_IS(key) (static_cast<std::uint64_t>(TILING_KEY_VAR) == (key))
#define TILING_KEY_LIST(...) (::ascsim::detail::is_one_of(TILING_KEY_VAR, __VA_ARGS__))

// It may also stand at namespace scope, ahead of a kernel whose struct only the host defines.
#define REGISTER_TILING_DEFAULT(...) \
  using the_struct_given_to_REGISTER_TILING_DEFAULT [[maybe_unused]] = __VA_ARGS__
#define REGISTER_TILING_FOR_TILINGKEY(...) static_assert(true)
#define REGISTER_NONE_TILING static_assert(true)

#define GET_TILING_DATA_WITH_STRUCT(type, name, tiling) type name = *(const type*)(tiling)
#define GET_TILING_DATA(name, tiling) \
  GET_TILING_DATA_WITH_STRUCT(the_struct_given_to_REGISTER_TILING_DEFAULT, name, tiling)
#define GET_TILING_DATA_PTR_WITH_STRUCT(type, name, tiling) type* name = (type*)(tiling)
#define GET_TILING_DATA_MEMBER(type, member, name, tiling) \
  const auto& name = ((const type*)(tiling))->member

#define COPY_TILING_WITH_STRUCT(type, source, name)                   \
  type ascsim_copy_##name = *::ascsim::detail::address<type>(source); \
  type* name = &ascsim_copy_##name
#define COPY_TILING_WITH_ARRAY(type, count, source, name)                  \
  type ascsim_copy_##name[count];                                          \
  std::memcpy(ascsim_copy_##name, ::ascsim::detail::address<type>(source), \
              sizeof ascsim_copy_##name);                                  \
  type(*name)[count] = &ascsim_copy_##name

enum KernelMetaType : std::uint8_t {
  KERNEL_TYPE_AIV_ONLY,
  KERNEL_TYPE_MIX_AIV_1_0,
  KERNEL_TYPE_AIC_ONLY,
  KERNEL_TYPE_MIX_AIC_1_0,
  KERNEL_TYPE_MIX_AIC_1_1,
  KERNEL_TYPE_MIX_AIC_1_2,
};

#define KERNEL_TASK_TYPE(key, type) \
  if (TILING_KEY_IS(key)) ::ascsim::detail::declare_task(type, true)
#define KERNEL_TASK_TYPE_DEFAULT(type) ::ascsim::detail::declare_task(type, false)

namespace ascsim::detail {

[[gnu::always_inline]] inline void declare_task(KernelMetaType type, bool keyed, ASCSIM_SITE) {
  using Source = abi::KernelType::Source;
  const bool has_no_vector = type == KERNEL_TYPE_AIC_ONLY || type == KERNEL_TYPE_MIX_AIC_1_0;
  const int vector_cores = has_no_vector ? 0 : type == KERNEL_TYPE_MIX_AIC_1_2 ? 2 : 1;
  abi::declare_kernel_type({keyed ? Source::keyed_macro : Source::default_macro,
                            type != KERNEL_TYPE_AIV_ONLY && type != KERNEL_TYPE_AIC_ONLY,
                            type > KERNEL_TYPE_MIX_AIV_1_0 ? 1 : 0, vector_cores},
                           site);
}

template <class... Keys>
constexpr bool is_one_of(std::uint64_t key, Keys... keys) {
  return ((key == static_cast<std::uint64_t>(keys)) || ...);
}

// Of a part of a tiling struct, which kernels give as a pointer or as the member itself.
template <class T>
const T* address(const void* pointer) {
  return static_cast<const T*>(pointer);
}
template <class T>
const T* address(const T& member) {
  return &member;
}

}  // namespace ascsim::detail

namespace AscendC {

// No modelled call uses the system's part of a workspace, so the user's part starts at its start.
inline std::uint8_t* GetUserWorkspace(std::uint8_t* workspace) { return workspace; }

inline void SetSysWorkspace(std::uint8_t* workspace, ASCSIM_SITE) {
  ascsim::abi::set_system_workspace(workspace, site);
}
inline void SetSysWorkspaceForce(std::uint8_t* workspace, ASCSIM_SITE) {
  SetSysWorkspace(workspace, site);
}

}  // namespace AscendC

inline std::uint8_t* GetSysWorkSpacePtr(ASCSIM_SITE) {
  std::uint8_t* const workspace = ascsim::abi::get_system_workspace(site);
  if (workspace == nullptr) {
    ascsim::abi::not_modelled("GetSysWorkSpacePtr before SetSysWorkspace", site);
  }
  return workspace;
}

namespace AscendC {
using ::GetSysWorkSpacePtr;
}
