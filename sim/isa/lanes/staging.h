// Narrow types compute in float: their lanes are widened, computed and narrowed, a chunk at a time.
// For one operation on 16-bit floats, rounding twice in this way equals rounding once.
#pragma once

#include "sim/isa/lanes.h"

namespace ascsim::lanes {

// To float, to nearest even for int32_t and otherwise exact. Null for float and for other types.
LaneFunction widener(DataType type, HostSimd level);

// From float: to nearest even for a 16-bit float; by the mode's rounding, saturated, for an
// integer. Null for float and for other types.
LaneFunction narrower(DataType type, HostSimd level);

struct Stages {
  LaneFunction in_float;  // null to only convert
  int sources;
  DataType result;
  DataType source;
  HostSimd level;
  bool flushes = false;  // the operation obeys LaneMode::flush_subnormals
};

void run_stages(const Stages& stages, void* result, const void* a, const void* b, const void* c,
                std::size_t count, const LaneMode& mode);

// run_stages as a lane function. `Plan::at(level)` gives the Stages.
template <class Plan>
struct Staged {
  template <HostSimd kLevel>
  static void run(void* result, const void* a, const void* b, const void* c, std::size_t count,
                  const LaneMode& mode) {
    static constexpr Stages kStages = Plan::at(kLevel);
    run_stages(kStages, result, a, b, c, count, mode);
  }

  static constexpr LaneFunction at(HostSimd level) {
    if (level == HostSimd::avx512) return run<HostSimd::avx512>;
    return level == HostSimd::avx2 ? run<HostSimd::avx2> : run<HostSimd::portable>;
  }
};

}  // namespace ascsim::lanes
