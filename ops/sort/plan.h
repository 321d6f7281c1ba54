// Cuts a sort into tiles and launches.
#pragma once

#include <vector>

#include "request.h"

namespace vector_ops::host {

struct MergeRound {
  sorting::MergeTiling tiling;
  uint32_t blocks;
};

struct SortPlan {
  sorting::SortTiling tiling;
  uint32_t blocks;
  std::vector<MergeRound> rounds;
  int64_t runBytes;  // of the runs that a launch leaves in GM
};

// ReduceMax is quicker by the element than Sort32, but has more to pay for each row.
inline int64_t QuickestStableAlgorithm(int64_t n, int64_t k) {
  constexpr int64_t kShortestForReduce = 321;
  return k == 1 && n >= kShortestForReduce ? kSortReduce : kSortMerge;
}

// The largest tile that both kernels have room for.
inline int64_t LargestSortTile(int64_t elementBytes, int64_t buffers, const Platform& platform) {
  constexpr int64_t kReserved = 8192 + kRepeatBytes;  // for Select and GatherMask; for rounding
  constexpr double kRecord = sorting::kRecordBytes;
  const double scores = elementBytes == sizeof(float) ? 0 : sizeof(float);
  const double scratch = 5 * sizeof(int32_t) + 1.0 / 8;
  const double toSort = buffers * (elementBytes + kRecord) + scores + scratch;
  const double toMerge = 2 * buffers * kRecord + kRecord + sizeof(float);
  const auto fits =
      static_cast<int64_t>((platform.ubBytes - kReserved) / std::max(toSort, toMerge));
  return RoundDown(std::min<int64_t>(fits, kMaxRepeats * sorting::kGroup), 64);
}

inline int64_t ChooseSortTile(const SortRequest& request, int64_t buffers,
                              const Platform& platform) {
  const int64_t largest = LargestSortTile(request.elementBytes, buffers, platform);
  int64_t tile = request.tiling.tile;
  if (tile == 0) {
    tile = std::max<int64_t>(PowerOfTwoFrom(largest + 1) / 2, 128);
  }
  Require(tile <= largest, "tile must be at most %lld to fit UB with buffers=%lld, not %lld",
          largest, buffers, tile);
  Require(request.block <= tile, "block must be at most the tile, %lld, not %lld", tile,
          request.block);
  return tile;
}

// The longest that a segment may be.
inline int64_t SegmentLimit(const SortRequest& request, int64_t tile) {
  if (!request.IsBlockwise()) {
    return tile;
  }
  const int64_t usual = std::max<int64_t>(PowerOfTwoFrom(4 * request.k), 1024);
  return request.block != 0 ? request.block : std::min(usual, tile);
}

inline sorting::SortTiling PlanSegments(const SortRequest& request, const Platform& platform) {
  constexpr int64_t kUsualHybridBlock = 128;
  const int64_t buffers = request.tiling.buffers != 0 ? request.tiling.buffers : 2;
  const int64_t tile = ChooseSortTile(request, buffers, platform);
  const int64_t limit = SegmentLimit(request, tile);
  const bool blocksAreFixed = request.IsBlockwise() && request.n > limit;
  const int64_t length = blocksAreFixed ? limit : EvenPiece(request.n, limit);
  int64_t width = request.UsesNetwork() ? PowerOfTwoFrom(length) : length;
  int64_t block = std::clamp<int64_t>(width, sorting::kGroup, kUsualHybridBlock);
  if (request.algorithm == kSortHybrid && request.block != 0) {
    block = request.block;
    width = std::max(width, block);
  }

  sorting::SortTiling tiling{};
  tiling.rows = request.rows;
  tiling.n = request.n;
  tiling.pitch = RoundUp(width, sorting::kGroup);
  tiling.pieces = CeilDiv(request.n, tiling.pitch);
  tiling.keep = std::min<int64_t>(request.k, tiling.pitch);
  tiling.tile = tile;
  tiling.buffers = buffers;
  tiling.ascending = !request.largest;
  tiling.width = width;
  tiling.block = block;
  tiling.stages = sorting::kAllStages;
  return tiling;
}

// `cycles` is a rough figure for one task, which only decides how many cores are worth starting.
inline uint32_t ChooseSortBlocks(const SortRequest& request, const Platform& platform,
                                 int64_t tasks, double cycles) {
  constexpr double kCyclesPerMicrosecond = 1800;
  if (request.tiling.blocks != 0) {
    return request.tiling.blocks;
  }
  const int64_t cores = CoresWorthStarting(platform, tasks * cycles / kCyclesPerMicrosecond);
  return CeilDiv(tasks, CeilDiv(tasks, cores));
}

inline double CyclesToSort(const SortRequest& request, const sorting::SortTiling& tiling) {
  const double levels = std::log2(tiling.pitch);
  if (request.UsesNetwork()) {
    return tiling.pitch * levels * levels / 10;
  }
  return request.Sorter() == kSortReduce ? 150 + tiling.pitch / 4.0
                                         : tiling.pitch + tiling.keep * levels / 4;
}

inline MergeRound PlanRound(const SortRequest& request, const Platform& platform,
                            const sorting::SortTiling& first, uint32_t covered) {
  // To find where its part starts, a core reads GM for about as long as it takes to merge half
  // this.
  constexpr int64_t kShortestToShare = 32768;
  const int64_t merges = request.rows * CeilDiv(request.n, sorting::kWays * covered);
  const int64_t length = std::min<int64_t>(request.k, sorting::kWays * covered);
  const int64_t cores = request.tiling.blocks != 0 ? request.tiling.blocks : platform.cores;
  const auto parts = static_cast<uint32_t>(
      length < kShortestToShare ? 1 : std::clamp<int64_t>(cores / merges, 1, platform.cores));
  const sorting::MergeTiling tiling{request.rows,
                                    first.n,
                                    static_cast<uint32_t>(request.k),
                                    covered,
                                    first.pieces * first.keep,
                                    parts,
                                    first.tile,
                                    first.buffers,
                                    first.ascending};
  return {tiling, ChooseSortBlocks(request, platform, merges * parts, 300 + 2.0 * length / parts)};
}

// With nothing to write, the plan has no blocks.
inline SortPlan PlanSort(const SortRequest& request, const Platform& platform) {
  CheckSortRequest(request);
  SortPlan plan{PlanSegments(request, platform), 0, {}, 0};
  const sorting::SortTiling& tiling = plan.tiling;
  if (request.rows == 0 || request.k == 0) {
    return plan;
  }
  const int64_t segments = request.rows * tiling.pieces;
  plan.blocks = ChooseSortBlocks(request, platform, segments, CyclesToSort(request, tiling));
  plan.runBytes = segments * tiling.keep * sorting::kRecordBytes;
  for (uint32_t covered = tiling.pitch; covered < tiling.n; covered *= sorting::kWays) {
    plan.rounds.push_back(PlanRound(request, platform, tiling, covered));
  }
  return plan;
}

inline SortPlan PlanStages(const SortRequest& request, int64_t stages, const Platform& platform) {
  Require(request.algorithm == kSortBitonic || request.algorithm == kSortPacked,
          "algorithm must be bitonic or packed to run stage by stage");
  Require(stages >= 0, "stages must be at least 0, not %lld", stages);
  SortPlan plan = PlanSort(request, platform);
  Require(plan.tiling.pieces <= 1,
          "a row must fit a tile to run stage by stage, so n must be at most %lld, not %lld",
          plan.tiling.tile, request.n);
  plan.tiling.keep = plan.tiling.width;
  plan.tiling.stages = std::min<int64_t>(stages, sorting::kAllStages);
  return plan;
}

}  // namespace vector_ops::host
