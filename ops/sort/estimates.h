// Rough times in core cycles, which only choose among plans: how many cores, how long a segment.
#pragma once

#include "request.h"

namespace vector_ops::host {

constexpr double kCyclesToWriteARecord = 0.5;

struct Launch {
  uint32_t blocks;
  double cycles;
};

// Each core adds to the time that a launch takes to start, so small jobs are quicker on few.
inline Launch QuickestLaunch(const SortRequest& request, const Platform& platform, int64_t tasks,
                             double cyclesATask) {
  const Costs& costs = platform.Cycles();
  const auto on = [&](int64_t blocks) {
    return Launch{static_cast<uint32_t>(blocks),
                  costs.launch + blocks * costs.coreStart + CeilDiv(tasks, blocks) * cyclesATask};
  };
  if (request.tiling.blocks != 0) {
    return on(request.tiling.blocks);
  }
  Launch best = on(1);
  for (int64_t blocks = 2; blocks <= platform.cores; ++blocks) {
    best = on(blocks).cycles < best.cycles ? on(blocks) : best;
  }
  return best;
}

// Follows HardwareSort level by level.
inline double CyclesToSortInHardware(const Platform& platform, int64_t length, int64_t keep) {
  const Costs& costs = platform.Cycles();
  double cycles = length * costs.sort32Element;
  for (int64_t run = sorting::kGroup; run < length; run *= sorting::kWays) {
    const int64_t records = length / run * std::min(run, keep) + std::min(length % run, keep);
    const int64_t calls = keep < run ? CeilDiv(length, sorting::kWays * run) : 1;
    cycles += records * costs.mergedRecord + calls * costs.vectorCall;
  }
  return cycles;
}

inline double CyclesToSortASegment(const SortRequest& request, const Platform& platform,
                                   const sorting::SortTiling& tiling) {
  const double write = platform.Cycles().vectorCall + tiling.keep * kCyclesToWriteARecord;
  if (request.Sorter() == kSortMerge) {
    return CyclesToSortInHardware(platform, tiling.pitch, tiling.keep) + write;
  }
  if (request.Sorter() == kSortReduce) {
    return 120 + tiling.pitch / 6.0;
  }
  const double phases = std::log2(tiling.pitch);
  return tiling.pitch * phases * phases / 10 + write;
}

// For `length` records out of runs of `runLength`.
inline double CyclesToMerge(const Platform& platform, int64_t runs, int64_t runLength,
                            int64_t length) {
  const int64_t merged = std::min(runs * runLength, length + 3 * std::min<int64_t>(length, 1024));
  return 300 + merged * platform.Cycles().mergedRecord + length * kCyclesToWriteARecord;
}

}  // namespace vector_ops::host
