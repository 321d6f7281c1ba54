// What host code works out for a high-level call and hands to the kernel. The calls here read only
// the shapes; the other fields keep the device's layout.
#pragma once

#include <cstdint>

#include "sim/ascendc/kernel_tiling/cube_tiling.h"
#include "sim/ascendc/kernel_tiling/library_tiling.h"
#include "sim/ascendc/register/tilingdata_base.h"

namespace AscendC {

enum class SortType { RADIX_SORT, MERGE_SORT };

struct SortConfig {
  SortType type = SortType::RADIX_SORT;
  bool isDescend = false;
  bool hasSrcIndex = false;
  bool hasDstIndex = false;
};

namespace tiling {

// clang-format off
#define ASCSIM_FIELD(name) TILING_DATA_FIELD_DEF(std::uint32_t, name)
BEGIN_TILING_DATA_DEF(SoftMaxTiling)
  ASCSIM_FIELD(srcM) ASCSIM_FIELD(srcK) ASCSIM_FIELD(srcSize)
  ASCSIM_FIELD(outMaxM) ASCSIM_FIELD(outMaxK) ASCSIM_FIELD(outMaxSize)
  ASCSIM_FIELD(splitM) ASCSIM_FIELD(splitK) ASCSIM_FIELD(splitSize)
  ASCSIM_FIELD(reduceM) ASCSIM_FIELD(reduceK) ASCSIM_FIELD(reduceSize)
  ASCSIM_FIELD(rangeM) ASCSIM_FIELD(tailM) ASCSIM_FIELD(tailSplitSize) ASCSIM_FIELD(tailReduceSize)
END_TILING_DATA_DEF

BEGIN_TILING_DATA_DEF(RmsNormTiling)
  ASCSIM_FIELD(bLength) ASCSIM_FIELD(sLength) ASCSIM_FIELD(hLength) ASCSIM_FIELD(originalHLength)
  TILING_DATA_FIELD_DEF(float, reciprocalOfHLength)
  ASCSIM_FIELD(mainBshLength) ASCSIM_FIELD(mainBsLength) ASCSIM_FIELD(mainBsLengthAlign)
  ASCSIM_FIELD(loopRound) ASCSIM_FIELD(inputTailPos)
  ASCSIM_FIELD(tailBshLength) ASCSIM_FIELD(tailBsLength)
END_TILING_DATA_DEF
#undef ASCSIM_FIELD
// clang-format on

}  // namespace tiling

using tiling::RmsNormTiling;
using tiling::SoftMaxTiling;

}  // namespace AscendC

// The device has the tiling structs in the global namespace too.
using namespace AscendC::tiling;

namespace optiling {
using namespace AscendC::tiling;
}
