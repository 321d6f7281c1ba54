// The Matmul object. It can be declared and held; calling it stops the launch.
#pragma once

#include "sim/abi/buffers.h"
#include "sim/ascendc/base/refusal.h"
#include "sim/ascendc/kernel_tiling/cube_tiling.h"

// The device has these in the global namespace.
enum class CubeFormat : uint8_t { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, COLUMN_MAJOR };
enum class LayoutMode : uint8_t { NONE, BSNGD, SBNGD, BNGS1S2, NORMAL };

struct MatmulConfig {};
inline constexpr MatmulConfig CFG_NORM;
inline constexpr MatmulConfig CFG_MDL;
inline constexpr MatmulConfig CFG_IBSHARE_NORM;

#define ASCSIM_MATMUL_CONFIG(Name)                             \
  template <class... Options>                                  \
  constexpr MatmulConfig Name(const Options&... /*options*/) { \
    return {};                                                 \
  }
ASCSIM_MATMUL_CONFIG(GetNormalConfig)
ASCSIM_MATMUL_CONFIG(GetMDLConfig)
ASCSIM_MATMUL_CONFIG(GetSpecialMDLConfig)
ASCSIM_MATMUL_CONFIG(GetBasicConfig)
ASCSIM_MATMUL_CONFIG(GetIBShareNormConfig)
#undef ASCSIM_MATMUL_CONFIG

namespace AscendC {

using ::CubeFormat;
using ::LayoutMode;

template <TPosition position, CubeFormat cubeFormat, class Element, bool transposed = false,
          LayoutMode layoutMode = LayoutMode::NONE, bool shared = false>
struct MatmulType {
  using T = Element;
  static constexpr TPosition pos = position;
  static constexpr CubeFormat format = cubeFormat;
  static constexpr bool isTrans = transposed;
  static constexpr LayoutMode layout = layoutMode;
  static constexpr bool ibShare = shared;
};

template <class A, class B, class C, class Bias = C, const auto& config = CFG_NORM, class... Rest>
struct Matmul {
#define ASCSIM_METHOD(Name) \
  ASCSIM_REFUSING_OVERLOAD(Name, ASCSIM_NOT_MODELLED("Matmul, or any of the cube"), bool...)
  // clang-format off
  ASCSIM_METHOD(Init) ASCSIM_METHOD(SetSubBlockIdx) ASCSIM_METHOD(SetOrgShape)
  ASCSIM_METHOD(SetSingleShape) ASCSIM_METHOD(SetTail) ASCSIM_METHOD(SetTensorA)
  ASCSIM_METHOD(SetTensorB) ASCSIM_METHOD(SetBias) ASCSIM_METHOD(ClearBias)
  ASCSIM_METHOD(DisableBias) ASCSIM_METHOD(SetQuantScalar) ASCSIM_METHOD(SetQuantVector)
  ASCSIM_METHOD(SetHF32) ASCSIM_METHOD(SetWorkspace) ASCSIM_METHOD(SetLocalWorkspace)
  ASCSIM_METHOD(SetUserDefInfo) ASCSIM_METHOD(SetSelfDefineData) ASCSIM_METHOD(Iterate)
  ASCSIM_METHOD(IterateAll) ASCSIM_METHOD(IterateBatch) ASCSIM_METHOD(IterateNBatch)
  ASCSIM_METHOD(WaitIterateAll) ASCSIM_METHOD(WaitIterateBatch) ASCSIM_METHOD(GetTensorC)
  ASCSIM_METHOD(GetBatchTensorC) ASCSIM_METHOD(WaitGetTensorC) ASCSIM_METHOD(End)
  // clang-format on
#undef ASCSIM_METHOD
};

template <class A, class B, class C, class Bias = C, const auto& config = CFG_NORM, class... Rest>
using MatmulImpl = Matmul<A, B, C, Bias, config, Rest...>;

}  // namespace AscendC

// Kernels open this namespace even where they use nothing of it.
namespace matmul {
using namespace AscendC;
}

#define REGIST_MATMUL_OBJ(pipe, workspace, ...) ::ascsim::register_matmul()

namespace ascsim {

[[gnu::always_inline]] inline void register_matmul(ASCSIM_SITE) {
  ASCSIM_NOT_MODELLED("Matmul, or any of the cube");
}

}  // namespace ascsim
