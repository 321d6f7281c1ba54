// A tiling that is fixed while compiling.
#pragma once

#include "sim/ascendc/kernel_tiling/cube_tiling.h"
#include "sim/ascendc/matmul/config.h"
#include "sim/ascendc/matmul/sizes.h"
#include "sim/ascendc/matmul/types.h"

// clang-format off
#define ASCSIM_STATIC_TILING_FIELDS(X)                                                          \
  X(usedCoreNum) X(M) X(N) X(Ka) X(Kb) X(singleCoreM) X(singleCoreN) X(singleCoreK) X(baseM)    \
  X(baseN) X(baseK) X(depthA1) X(depthB1) X(stepM) X(stepN) X(isBias) X(transLength)            \
  X(iterateOrder) X(shareMode) X(shareL1Size) X(shareL0CSize) X(shareUbSize) X(batchM)          \
  X(batchN) X(singleBatchM) X(singleBatchN) X(stepKa) X(stepKb) X(dbL0A) X(dbL0B) X(dbL0C)      \
  X(BatchNum) X(mxTypePara)
// clang-format on

// A field of -1 is read from the TCubeTiling at run time.
struct MatmulApiStaticTiling {
#define ASCSIM_FIELD(name) int32_t name = -1;
  ASCSIM_STATIC_TILING_FIELDS(ASCSIM_FIELD)
#undef ASCSIM_FIELD
  MatmulConfig cfg = CFG_NORM;
};

namespace ascsim::matmul_api {

template <class T>
inline constexpr int kBitsOf = std::is_same_v<T, int4b_t> ? 4 : 8 * sizeof(T);

// As the types declare them. A column-major matrix is a transposed one.
template <class A>
inline constexpr OperandForm kFormOfA{kBitsOf<typename A::T>,
                                      A::isTrans != (A::format == CubeFormat::COLUMN_MAJOR)};
template <class B>
inline constexpr OperandForm kFormOfB{kBitsOf<typename B::T>,
                                      B::isTrans == (B::format == CubeFormat::COLUMN_MAJOR)};

// Matmul's template argument is either kind of struct.
constexpr MatmulApiStaticTiling as_static_tiling(const MatmulApiStaticTiling& tiling) {
  return tiling;
}
constexpr MatmulApiStaticTiling as_static_tiling(const MatmulConfig& config) {
  MatmulApiStaticTiling tiling;
  tiling.cfg = config;
  return tiling;
}

inline void override_with(TCubeTiling& tiling, const MatmulApiStaticTiling& constants) {
#define ASCSIM_FIELD(name) \
  if (constants.name >= 0) tiling.name = constants.name;
  ASCSIM_STATIC_TILING_FIELDS(ASCSIM_FIELD)
#undef ASCSIM_FIELD
}

}  // namespace ascsim::matmul_api

#undef ASCSIM_STATIC_TILING_FIELDS

namespace AscendC {

using ::MatmulApiStaticTiling;
using ::TCubeTiling;  // NOLINT(misc-unused-using-decls)

// The steps and depths are ascsim's choice, since the vendor does not document its own.
template <class A, class B, class C, class Bias>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& config,
                                                   int32_t l1Size = ASC_L1_SIZE) {
  using namespace ascsim::matmul_api;
  MatmulApiStaticTiling tiling = as_static_tiling(config);
  if (config.basicM == 0 || config.basicN == 0 || config.basicK == 0) return tiling;
  const int64_t m = tiling.baseM = config.basicM;
  const int64_t n = tiling.baseN = config.basicN;
  const int64_t k = tiling.baseK = config.basicK;
  const int64_t a_bytes = kFormOfA<A>.block_bytes(m, k);
  const int64_t b_bytes = kFormOfB<B>.block_bytes(n, k);
  tiling.dbL0A = 2 * a_bytes <= int64_t{ASC_L0A_SIZE} ? 2 : 1;
  tiling.dbL0B = 2 * b_bytes <= int64_t{ASC_L0B_SIZE} ? 2 : 1;
  tiling.dbL0C = 2 * sum_bytes(kFormOfA<A>, kFormOfB<B>, m, n) <= int64_t{ASC_L0C_SIZE} ? 2 : 1;
  if (config.singleCoreM == 0 || config.singleCoreN == 0 || config.singleCoreK == 0) return tiling;

  tiling.singleCoreM = config.singleCoreM;
  tiling.singleCoreN = config.singleCoreN;
  tiling.singleCoreK = config.singleCoreK;
  tiling.isBias = config.enableSetBias;
  tiling.iterateOrder = config.iterateOrder == IterateOrder::ORDER_N;
  const int64_t rows = (config.enableSetBias ? row_bytes(n, sizeof(typename Bias::T)) : 0) +
                       (config.enableQuantVector ? row_bytes(n, sizeof(uint64_t)) : 0);
  const int64_t room = (l1Size - rows) / (a_bytes + b_bytes);
  const int64_t depth_blocks = ascsim::ceil_div(config.singleCoreK, k);
  const Caching a = caching_within(room, config.singleCoreN > n, depth_blocks);
  const Caching b = caching_within(room, config.singleCoreM > m, depth_blocks);
  tiling.stepM = a.outer_step;
  tiling.stepKa = a.depth_step;
  tiling.depthA1 = a.blocks;
  tiling.stepN = b.outer_step;
  tiling.stepKb = b.depth_step;
  tiling.depthB1 = b.blocks;
  return tiling;
}

}  // namespace AscendC
