// The index_select kernel: each core gathers its tiles into UB and stores them, in a pipeline.
// It moves bytes, so the element type does not matter, and the last axis counts bytes.
#pragma once

#include "gather_tile.h"

namespace vector_ops {

// A tile is a contiguous piece of the output: one position on the axes before `cutAxis`, up to
// `cutLength` along it, and the whole of the axes after it.
struct IndexSelectTiling {
  Axes srcShape;
  Axes srcOffset;
  Axes outShape;
  uint32_t dim;
  uint32_t cutAxis;
  uint32_t cutLength;
  uint32_t buffers;
  uint32_t tileBytes;
  uint32_t indexCapacity;  // of the buffer for indices, which serves many tiles
  int64_t tiles;
};

template <typename Index>
class IndexSelectKernel {
 public:
  __aicore__ inline IndexSelectKernel(GM_ADDR src, GM_ADDR index, GM_ADDR out,
                                      const IndexSelectTiling& tiling, AscendC::TPipe& pipe)
      : tiling_(tiling),
        src_(GlobalAt<uint8_t>(src)),
        index_(GlobalAt<Index>(index)),
        out_(GlobalAt<uint8_t>(out)) {
    pipe.InitBuffer(tiles_, tiling.buffers, tiling.tileBytes);
    pipe.InitBuffer(indices_, tiling.indexCapacity * sizeof(Index));
  }

  __aicore__ inline void Run() {
    const Range mine = ShareOfThisCore(tiling_.tiles);
    for (int64_t tile = mine.begin; tile < mine.end; ++tile) {
      Locate(tile);
      Gather();
      Store();
    }
  }

 private:
  // Finds where the tile starts in the output, its extent, and its window in the source.
  __aicore__ inline void Locate(int64_t tile) {
    const Axes& outShape = tiling_.outShape;
    int64_t stride = 1;
    outOffset_ = 0;
    for (int32_t axis = outShape.rank - 1; axis >= 0; --axis) {
      const int64_t size = outShape.at[axis];
      int64_t start = 0;
      extent_.at[axis] = size;
      if (axis <= static_cast<int32_t>(tiling_.cutAxis)) {
        const uint32_t step = axis == static_cast<int32_t>(tiling_.cutAxis) ? tiling_.cutLength : 1;
        const int64_t steps = DivideUp(size, step);
        start = tile % steps * step;
        tile /= steps;
        extent_.at[axis] = Smaller<int64_t>(step, size - start);
      }
      offset_.at[axis] = tiling_.srcOffset.at[axis] + start;
      outOffset_ += start * stride;
      stride *= size;
    }
    offset_.rank = extent_.rank = outShape.rank;
  }

  // Loading indices stalls the scalar unit behind every copy in flight, so many come at once.
  __aicore__ inline IndexTile<Index> Indices(int64_t first, uint32_t count) {
    const AscendC::LocalTensor<Index> buffer = indices_.Get<Index>();
    if (first < loaded_.begin || first + count > loaded_.end) {
      if (loaded_.end > 0) {
        Synchronize<AscendC::HardEvent::S_MTE2>();
      }
      loaded_ = {first, Smaller(first + tiling_.indexCapacity, tiling_.outShape.at[tiling_.dim])};
      LoadRows(buffer, index_[first], 1, loaded_.end - first);
      Synchronize<AscendC::HardEvent::MTE2_S>();
    }
    return {buffer[first - loaded_.begin], count, first};
  }

  __aicore__ inline void Gather() {
    const uint32_t dim = tiling_.dim;
    const IndexTile<Index> index = Indices(offset_.at[dim], extent_.at[dim]);
    const AscendC::LocalTensor<uint8_t> tile = tiles_.AllocTensor<uint8_t>();
    GatherTile(tile, src_, dim, index, tiling_.srcShape, offset_, extent_);
    tiles_.EnQue(tile);
  }

  __aicore__ inline void Store() {
    const uint32_t last = extent_.rank - 1;
    uint32_t rows = 1;
    for (uint32_t axis = 0; axis < last; ++axis) {
      rows *= extent_.at[axis];
    }
    AscendC::LocalTensor<uint8_t> tile = tiles_.DeQue<uint8_t>();
    StoreRows(out_[outOffset_], tile, rows, extent_.at[last]);
    tiles_.FreeTensor(tile);
  }

  const IndexSelectTiling& tiling_;
  AscendC::GlobalTensor<uint8_t> src_;
  AscendC::GlobalTensor<Index> index_;
  AscendC::GlobalTensor<uint8_t> out_;
  // One queue from MTE2 straight to MTE3: the vector unit has no part.
  AscendC::TQueBind<AscendC::TPosition::VECIN, AscendC::TPosition::VECOUT, 1> tiles_;
  AscendC::TBuf<AscendC::TPosition::VECIN> indices_;
  Range loaded_{0, 0};  // the positions of the indices in UB
  Axes offset_;
  Axes extent_;
  int64_t outOffset_ = 0;
};

}  // namespace vector_ops
