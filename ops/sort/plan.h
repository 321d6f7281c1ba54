// Cuts a sort into tiles and launches.
#pragma once

#include <vector>

#include "estimates.h"

namespace vector_ops::host {

struct MergeRound {
  sorting::MergeTiling tiling;
  Launch launch;
};

struct SortPlan {
  sorting::SortTiling tiling;
  Launch launch;
  std::vector<MergeRound> rounds;
  int64_t runBytes;  // of the runs that a launch leaves in GM
  double cycles;     // of all launches
};

// The largest tile that both kernels have room for.
inline int64_t LargestSortTile(int64_t elementBytes, int64_t buffers, const Platform& platform) {
  constexpr int64_t kReserved = kSelectBytes + kRepeatBytes;  // the latter for rounding
  constexpr double kRecord = sorting::kRecordBytes;
  const double scores = elementBytes == sizeof(float) ? 0 : sizeof(float);
  const double scratch = 5 * sizeof(int32_t) + 1.0 / 8;
  const double toSort = buffers * (elementBytes + kRecord) + scores + scratch;
  const double toMerge = 2 * buffers * kRecord + kRecord + sizeof(float);
  const auto fits =
      static_cast<int64_t>((platform.ubBytes - kReserved) / std::max(toSort, toMerge));
  return RoundDown(std::min<int64_t>(fits, kMaxRepeats * sorting::kGroup), kTileUnit);
}

inline int64_t ChooseSortTile(const SortRequest& request, const Platform& platform) {
  const int64_t buffers = request.tiling.Buffers();
  const int64_t largest = LargestSortTile(request.elementBytes, buffers, platform);
  int64_t tile = request.tiling.tile;
  Require(largest >= (tile == 0 ? kSmallestNetworkTile : kTileUnit),
          "UB is too small for %lld buffers", buffers);
  if (tile == 0) {
    tile = std::max<int64_t>(PowerOfTwoFrom(largest + 1) / 2, kSmallestNetworkTile);
  }
  Require(tile <= largest, "tile must be at most %lld to fit UB with buffers=%lld, not %lld",
          largest, buffers, tile);
  Require(request.block <= tile, "block must be at most the tile, %lld, not %lld", tile,
          request.block);
  return tile;
}

// `limit` is the longest that a segment may be.
inline sorting::SortTiling PlanSegments(const SortRequest& request, int64_t tile, int64_t limit) {
  constexpr int64_t kUsualHybridBlock = 128;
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
  tiling.buffers = request.tiling.Buffers();
  tiling.ascending = !request.largest;
  tiling.width = width;
  tiling.block = block;
  tiling.endStage = sorting::kAllStages;
  return tiling;
}

inline MergeRound PlanRound(const SortRequest& request, const Platform& platform,
                            const sorting::SortTiling& first, int64_t covered) {
  // A core takes about as long to find where its part starts as to merge half of this.
  constexpr int64_t kShortestToShare = 32768;
  const int64_t merges = request.rows * CeilDiv(request.n, sorting::kWays * covered);
  const int64_t runs = std::min<int64_t>(CeilDiv(request.n, covered), sorting::kWays);
  const int64_t length = std::min(request.k, runs * covered);
  const int64_t cores = request.tiling.blocks != 0 ? request.tiling.blocks : platform.cores;

  sorting::MergeTiling tiling{};
  tiling.rows = request.rows;
  tiling.n = request.n;
  tiling.k = request.k;
  tiling.covered = covered;
  tiling.rowRecords = first.pieces * first.keep;
  tiling.parts =
      length < kShortestToShare ? 1 : std::clamp<int64_t>(cores / merges, 1, platform.cores);
  tiling.tile = first.tile;
  tiling.buffers = first.buffers;
  tiling.ascending = first.ascending;
  const double cycles =
      CyclesToMerge(platform, runs, std::min(request.k, covered), length / tiling.parts);
  return {tiling, QuickestLaunch(request, platform, merges * tiling.parts, cycles)};
}

// With nothing to write, the plan has no blocks.
inline SortPlan PlanLaunches(const SortRequest& request, const Platform& platform,
                             const sorting::SortTiling& tiling) {
  SortPlan plan{tiling, {}, {}, 0, 0};
  if (request.rows == 0 || request.k == 0) {
    return plan;
  }
  const int64_t segments = request.rows * tiling.pieces;
  plan.launch =
      QuickestLaunch(request, platform, segments, CyclesToSortASegment(request, platform, tiling));
  plan.runBytes = segments * tiling.keep * sorting::kRecordBytes;
  plan.cycles = plan.launch.cycles;
  for (int64_t covered = tiling.pitch; covered < tiling.n; covered *= sorting::kWays) {
    plan.rounds.push_back(PlanRound(request, platform, tiling, covered));
    plan.cycles += plan.rounds.back().launch.cycles;
  }
  return plan;
}

inline SortPlan PlanSort(const SortRequest& request, const Platform& platform) {
  constexpr int64_t kShortSegment = 1024;
  CheckSortRequest(request);
  const int64_t tile = ChooseSortTile(request, platform);
  const auto planFor = [&](int64_t limit) {
    return PlanLaunches(request, platform, PlanSegments(request, tile, limit));
  };
  if (request.IsBlockwise()) {
    const int64_t usual = std::min(std::max(PowerOfTwoFrom(4 * request.k), kShortSegment), tile);
    return planFor(request.block != 0 ? request.block : usual);
  }
  SortPlan best = planFor(tile);
  if (request.algorithm == kSortMerge && request.tiling.tile == 0 && best.launch.blocks > 0) {
    // Shorter segments spread a few rows better over the cores, but may add a round of merging.
    const int64_t balanced = BalancedPiece(request.rows, request.n, tile, platform.cores);
    for (const int64_t limit : {balanced, tile / 2, tile / 4}) {
      const SortPlan plan = planFor(std::clamp(limit, std::min(kShortSegment, tile), tile));
      best = plan.cycles < best.cycles ? plan : best;
    }
  }
  return best;
}

inline SortPlan PlanStages(const SortRequest& request, int64_t first, int64_t end,
                           const Platform& platform) {
  Require(request.algorithm == kSortBitonic || request.algorithm == kSortPacked,
          "algorithm must be bitonic or packed to run stage by stage");
  Require(first >= 0 && first <= end && end <= sorting::kAllStages,
          "the stages must be a range from 0 up, not %lld to %lld", first, end);
  SortPlan plan = PlanSort(request, platform);
  Require(plan.tiling.pieces <= 1,
          "a row must fit a tile to run stage by stage, so n must be at most %lld, not %lld",
          plan.tiling.tile, request.n);
  plan.tiling.keep = plan.tiling.width;
  plan.tiling.firstStage = first;
  plan.tiling.endStage = end;
  return plan;
}

}  // namespace vector_ops::host
