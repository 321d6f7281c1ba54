// Plans the tiles of index_select, on the host.
#pragma once

#include "../common/host.h"
#include "kernel.h"

namespace vector_ops::host {

struct Selection {
  int64_t elementBytes;
  int64_t indexBytes;
  int64_t indexCount;
  int64_t rank;
  int64_t dim;
  const int64_t* srcShape;
  const int64_t* srcOffset;
  const int64_t* readShape;
};

struct IndexSelectPlan {
  IndexSelectTiling tiling;
  int64_t blocks;
};

inline void CheckSelection(const Selection& s) {
  Require(s.elementBytes > 0, "elementBytes must be positive, not %lld", s.elementBytes);
  Require(s.indexBytes == 4 || s.indexBytes == 8, "indexBytes must be 4 or 8, not %lld",
          s.indexBytes);
  Require(s.indexCount >= 0, "indexCount must not be negative, but is %lld", s.indexCount);
  Require(s.dim >= 0 && s.dim < s.rank - 1,
          "dim must be any of the %lld axes but the last, not %lld", s.rank, s.dim);
  for (int64_t axis = 0; axis < s.rank; ++axis) {
    const int64_t offset = s.srcOffset[axis];
    Require(axis == s.dim || offset == 0 || (offset > 0 && offset < s.srcShape[axis]),
            "srcOffset[%lld] must be in [0, %lld), not %lld", axis, s.srcShape[axis], offset);
    Require(axis == s.dim || s.readShape[axis] >= 0, "readShape[%lld] is negative", axis);
  }
}

// Truncates the window, makes the last axis count bytes, and merges neighbouring axes wherever the
// window is contiguous across them, so that copies are as few and as long as they can be.
inline void DescribeInBytes(const Selection& s, IndexSelectTiling& t) {
  uint32_t rank = 0;
  for (int64_t axis = 0; axis < s.rank; ++axis) {
    const int64_t unit = axis == s.rank - 1 ? s.elementBytes : 1;
    const int64_t size = s.srcShape[axis] * unit;
    int64_t offset = 0;
    int64_t extent = s.indexCount;
    if (axis == s.dim) {
      t.dim = rank;
    } else {
      offset = s.srcOffset[axis] * unit;
      extent = std::min(s.readShape[axis], s.srcShape[axis] - s.srcOffset[axis]) * unit;
    }
    const bool hasNeighbour = axis > 0 && axis != s.dim && axis - 1 != s.dim;
    if (hasNeighbour && (extent == size || t.outShape.at[rank - 1] <= 1)) {
      t.srcShape.at[rank - 1] *= size;
      t.srcOffset.at[rank - 1] = t.srcOffset.at[rank - 1] * size + offset;
      t.outShape.at[rank - 1] *= extent;
    } else {
      Require(rank < kMaxRank, "the window cuts more than %lld axes", kMaxRank);
      t.srcShape.at[rank] = size;
      t.srcOffset.at[rank] = offset;
      t.outShape.at[rank++] = extent;
    }
  }
  t.srcShape.rank = t.srcOffset.rank = t.outShape.rank = rank;
}

// The product of the sizes from axis `begin` up to `end`.
inline int64_t Product(const Axes& shape, uint32_t begin, uint32_t end) {
  int64_t product = 1;
  for (uint32_t axis = begin; axis < end; ++axis) {
    product *= shape.at[axis];
  }
  return product;
}

// The UB bytes of one step along an axis of the output.
inline int64_t StepBytes(const Axes& out, uint32_t axis) {
  const uint32_t last = out.rank - 1;
  return axis == last ? 1 : Product(out, axis + 1, last) * RoundUp(out.at[last], kBlockBytes);
}

// Cuts the outermost axis, from `first` on, of which a step fits in `bytes`.
inline void Cut(IndexSelectTiling& t, uint32_t first, int64_t bytes, int64_t cores) {
  t.cutAxis = first;
  while (StepBytes(t.outShape, t.cutAxis) > bytes) {
    ++t.cutAxis;
  }
  t.cutLength = BalancedPiece(Product(t.outShape, 0, t.cutAxis), t.outShape.at[t.cutAxis],
                              bytes / StepBytes(t.outShape, t.cutAxis), cores);
  if (t.cutAxis == t.outShape.rank - 1) {
    t.cutLength = RoundUp(t.cutLength, kBlockBytes);
  }
}

inline IndexSelectPlan PlanIndexSelect(const Selection& s, const TilingRequest& request,
                                       const Platform& platform) {
  constexpr int64_t kIndicesAtOnce = 1024;
  constexpr int64_t kTileBytes = 32 << 10;
  constexpr int64_t kRowsPerTile = 256;

  CheckRequest(request);
  CheckSelection(s);
  IndexSelectTiling t{};
  DescribeInBytes(s, t);
  const Axes& out = t.outShape;
  const uint32_t last = out.rank - 1;
  const int64_t rows = Product(out, 0, last);
  const int64_t outBytes = rows * out.at[last];
  t.buffers = request.Buffers();
  if (outBytes == 0) {
    t.tileBytes = t.indexCapacity = kBlockBytes;
    return {t, std::max<int64_t>(request.blocks, 1)};
  }

  const double work = rows * platform.Cycles().copy + outBytes * platform.Cycles().streamedByte;
  const int64_t cores = request.blocks != 0 ? request.blocks : CoresWorthStarting(platform, work);
  // For one buffer. An index takes at most a quarter as much as its row, which is a block or more.
  const int64_t room =
      RoundDown((platform.ubBytes - kBlockBytes) * 4 / (4 * t.buffers + 1), kBlockBytes);
  Require(room > 0, "UB is too small for %lld buffers", t.buffers);

  const int64_t sliceBytes = StepBytes(out, t.dim);
  if (request.tile == 0) {
    const int64_t rowBytes = StepBytes(out, last - 1);
    const int64_t share = RoundUp(CeilDiv(rows * rowBytes, cores), kBlockBytes);
    Cut(t, 0, std::min({room, kTileBytes, kRowsPerTile * rowBytes, share}), cores);
  } else if (request.tile == 1 && sliceBytes > room) {
    Cut(t, t.dim + 1, room, 1);
  } else {
    const int64_t largest = std::max<int64_t>(
        1, RoundDown(platform.ubBytes, kBlockBytes) / (t.buffers * sliceBytes + s.indexBytes));
    Require(request.tile <= largest,
            "tile=%lld does not fit in UB: with %lld buffers and %lld bytes for each index, the "
            "largest tile is %lld",
            request.tile, t.buffers, sliceBytes, largest);
    t.cutAxis = t.dim;
    t.cutLength = request.tile;
  }

  t.tileBytes = t.cutLength * StepBytes(out, t.cutAxis);
  t.tiles = Product(out, 0, t.cutAxis) * CeilDiv(out.at[t.cutAxis], t.cutLength);
  const int64_t blocks = request.blocks != 0 ? request.blocks : std::min(cores, t.tiles);
  const int64_t perTile = t.cutAxis < t.dim ? s.indexCount : t.cutAxis == t.dim ? t.cutLength : 1;
  const int64_t freeIndices =
      RoundDown(platform.ubBytes - t.buffers * t.tileBytes, kBlockBytes) / s.indexBytes;
  const int64_t perCore = perTile * CeilDiv(t.tiles, blocks);
  t.indexCapacity = std::max(perTile, std::min({kIndicesAtOnce, freeIndices, perCore}));
  return {t, blocks};
}

}  // namespace vector_ops::host
