// Vector functions (3510): where one starts and ends, its barriers and its AR register.
#pragma once

#include "sim/abi/vf_arguments.h"
#include "sim/ascendc/base/refusal.h"
#include "sim/ascendc/reg/registers.h"

namespace ascsim::reg {

struct FunctionScope {
  ASCSIM_REG_CALL explicit FunctionScope(Site site) {
    if (__NPU_ARCH__ == 2201) ASCSIM_LIST_BLOCKER("vector functions exist only on the 950");
    enter_function(site);
  }
  FunctionScope(const FunctionScope&) = delete;
  ASCSIM_REG_CALL ~FunctionScope() { leave_function(); }
};

// Some of the device's numbers are classes here.
template <class T>
inline constexpr bool kIsStruct = std::is_class_v<T> || std::is_union_v<T>;
template <DataType type>
inline constexpr bool kIsStruct<Float16<type>> = false;
template <class Tag, class Storage>
inline constexpr bool kIsStruct<Opaque<Tag, Storage>> = false;

}  // namespace ascsim::reg

// The rewriter makes this the first statement of each __simd_vf__ function.
#define ASCSIM_VECTOR_FUNCTION \
  const ::ascsim::reg::FunctionScope ascsim_function(::ascsim::Site::here())

// Written `__VEC_SCOPE__ { ... }`.
#define __VEC_SCOPE__ if (ASCSIM_VECTOR_FUNCTION; true)

template <auto function, class... Arguments>
ASCSIM_REG_CALL void asc_vf_call(Arguments&&... arguments) {
  const ascsim::reg::FunctionScope scope{ascsim::Site{}};
  function(arguments...);
  if constexpr ((ascsim::reg::kIsStruct<std::decay_t<Arguments>> || ...)) {
    ascsim::abi::warn_of_struct_argument();
  }
}

namespace AscendC {

using ::asc_vf_call;

template <auto function, class... Arguments>
ASCSIM_REG_CALL void VF_CALL(Arguments&&... arguments) {
  asc_vf_call<function>(arguments...);
}

enum class SpecialPurposeReg : uint8_t { AR };

template <SpecialPurposeReg spr>
void ClearSpr(ASCSIM_SITE) {
  ascsim::reg::clear_squeezed_bytes(nullptr, site);
}
template <SpecialPurposeReg spr>
int64_t GetSpr(ASCSIM_SITE) {
  return ascsim::reg::squeezed_bytes(site);
}

namespace Reg {

template <SpecialPurposeReg spr>
ASCSIM_REG_CALL void ClearSpr(ASCSIM_SITE) {
  ascsim::reg::clear_squeezed_bytes(&ascsim::reg::kPlainForm<ascsim::reg::Call::ClearSpr>, site);
}

template <MemType src, MemType dst>
ASCSIM_REG_CALL void LocalMemBar(ASCSIM_SITE) {
  using namespace ascsim::reg;
  memory_barrier(kPlainForm<Call::LocalMemBar>, src, dst, site);
}

}  // namespace Reg
}  // namespace AscendC

using AscendC::VF_CALL;
