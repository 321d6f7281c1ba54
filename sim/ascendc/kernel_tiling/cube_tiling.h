// Matmul's tiling, for the host and for the kernel.
#pragma once

#include <cstdint>

#include "sim/ascendc/register/tilingdata_base.h"

namespace AscendC::tiling {

// clang-format off
#define ASCSIM_FIELD(name) TILING_DATA_FIELD_DEF(std::int32_t, name)
BEGIN_TILING_DATA_DEF(TCubeTiling)
  ASCSIM_FIELD(usedCoreNum) ASCSIM_FIELD(M) ASCSIM_FIELD(N) ASCSIM_FIELD(Ka) ASCSIM_FIELD(Kb)
  ASCSIM_FIELD(singleCoreM) ASCSIM_FIELD(singleCoreN) ASCSIM_FIELD(singleCoreK) ASCSIM_FIELD(baseM)
  ASCSIM_FIELD(baseN) ASCSIM_FIELD(baseK) ASCSIM_FIELD(depthA1) ASCSIM_FIELD(depthB1)
  ASCSIM_FIELD(stepM) ASCSIM_FIELD(stepN) ASCSIM_FIELD(isBias) ASCSIM_FIELD(transLength)
  ASCSIM_FIELD(iterateOrder) ASCSIM_FIELD(shareMode) ASCSIM_FIELD(shareL1Size)
  ASCSIM_FIELD(shareL0CSize) ASCSIM_FIELD(shareUbSize) ASCSIM_FIELD(batchM) ASCSIM_FIELD(batchN)
  ASCSIM_FIELD(singleBatchM) ASCSIM_FIELD(singleBatchN) ASCSIM_FIELD(stepKa) ASCSIM_FIELD(stepKb)
  ASCSIM_FIELD(depthAL1CacheUB) ASCSIM_FIELD(depthBL1CacheUB) ASCSIM_FIELD(dbL0A)
  ASCSIM_FIELD(dbL0B) ASCSIM_FIELD(dbL0C) ASCSIM_FIELD(ALayoutInfoB) ASCSIM_FIELD(ALayoutInfoS)
  ASCSIM_FIELD(ALayoutInfoN) ASCSIM_FIELD(ALayoutInfoG) ASCSIM_FIELD(ALayoutInfoD)
  ASCSIM_FIELD(BLayoutInfoB) ASCSIM_FIELD(BLayoutInfoS) ASCSIM_FIELD(BLayoutInfoN)
  ASCSIM_FIELD(BLayoutInfoG) ASCSIM_FIELD(BLayoutInfoD) ASCSIM_FIELD(CLayoutInfoB)
  ASCSIM_FIELD(CLayoutInfoS1) ASCSIM_FIELD(CLayoutInfoN) ASCSIM_FIELD(CLayoutInfoG)
  ASCSIM_FIELD(CLayoutInfoS2) ASCSIM_FIELD(BatchNum) ASCSIM_FIELD(mxTypePara)
END_TILING_DATA_DEF
#undef ASCSIM_FIELD
// clang-format on

}  // namespace AscendC::tiling

using AscendC::tiling::TCubeTiling;

namespace optiling {
using AscendC::tiling::TCubeTiling;
}
