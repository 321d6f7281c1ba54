// The template arguments of Matmul that describe its matrices, callbacks and policy.
#pragma once

#include "sim/ascendc/base/local_tensor.h"

// The device has these in the global namespace.
enum class CubeFormat : uint8_t { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, COLUMN_MAJOR };
enum class LayoutMode : uint8_t { NONE, BSNGD, SBNGD, BNGS1S2, NORMAL };

namespace ascsim::matmul_api {

// Copies one base block from GM to L1. `row` and `column` count blocks.
using CopyIn = void (*)(const AscendC::LocalTensor<int8_t>& block, const void* matrix, int row,
                        int column, int rows, int columns, uint64_t tiling, uint64_t data);
using CopyOut = void (*)(const void* matrix, const AscendC::LocalTensor<int8_t>& block,
                         const void* params, uint64_t tiling, uint64_t data);

}  // namespace ascsim::matmul_api

namespace AscendC {

using ::CubeFormat;
using ::LayoutMode;

template <TPosition position, CubeFormat cubeFormat, class Element, bool transposed = false,
          LayoutMode layoutMode = LayoutMode::NONE, bool shared = false,
          TPosition source = TPosition::GM>
struct MatmulType {
  using T = Element;
  static constexpr TPosition pos = position;
  static constexpr CubeFormat format = cubeFormat;
  static constexpr bool isTrans = transposed;
  static constexpr LayoutMode layout = layoutMode;
  static constexpr bool ibShare = shared;
  static constexpr TPosition srcPos = source;
};

template <ascsim::matmul_api::CopyOut out = nullptr, ascsim::matmul_api::CopyIn a = nullptr,
          ascsim::matmul_api::CopyIn b = nullptr>
struct MatmulCallBackFunc {
  static constexpr ascsim::matmul_api::CopyOut DataCopyOutPtr = out;
  static constexpr ascsim::matmul_api::CopyIn CopyA1Ptr = a;
  static constexpr ascsim::matmul_api::CopyIn CopyB1Ptr = b;
};

namespace Impl::Detail {

// Only the first of these is modelled.
#define ASCSIM_POLICY(Name)                     \
  template <const auto& config, class... Types> \
  struct Name {};
ASCSIM_POLICY(MatmulPolicy)
ASCSIM_POLICY(TrianUpperMatmulPolicy)
ASCSIM_POLICY(TrianLowerMatmulPolicy)
ASCSIM_POLICY(NBuffer33MatmulPolicy)
ASCSIM_POLICY(MatmulWithScalePolicy)
ASCSIM_POLICY(SplitMMatmulPolicy)
ASCSIM_POLICY(SplitNMatmulPolicy)
#undef ASCSIM_POLICY

}  // namespace Impl::Detail
}  // namespace AscendC

// Kernels open this namespace even where they use nothing of it.
namespace matmul {
using namespace AscendC;
}
