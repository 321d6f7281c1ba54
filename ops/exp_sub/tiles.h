// How exp_sub and softmax cut a matrix: a tile is some whole rows, or a piece of one row.
#pragma once

#include "../common/kernel.h"

namespace vector_ops {

constexpr uint32_t kMaxSegments = 256;  // into which softmax cuts a long row

struct RowTiling {
  int64_t rows;
  int64_t columns;
  int64_t tilesPerRow;
  int64_t tiles;
  uint32_t tileRows;
  uint32_t tileColumns;
  uint32_t pitch;          // elements from row to row in UB, the same for every type
  uint32_t buffers;        // of each queue
  uint32_t capacity;       // elements of a buffer for a tile, to the end of the last row's vector
  uint32_t rowCapacity;    // elements of a buffer for one value a row
  uint32_t scratchFloats;  // that the functions of row_math.h need
  bool streams;            // whether inputs go around L2, and leave it to the output
};

struct TileShape {
  uint32_t rows;
  uint32_t columns;
  uint32_t pitch;

  // From the first element to the last, with the padding between rows.
  __aicore__ inline uint32_t Span() const { return (rows - 1) * pitch + columns; }
};

struct Tile {
  int64_t row;     // its first
  int64_t offset;  // of its first element, in GM
  TileShape shape;
};

__aicore__ inline Tile TileAt(const RowTiling& tiling, int64_t number) {
  const int64_t row = number / tiling.tilesPerRow * tiling.tileRows;
  const int64_t column = number % tiling.tilesPerRow * tiling.tileColumns;
  const uint32_t rows = Smaller<int64_t>(tiling.tileRows, tiling.rows - row);
  const uint32_t columns = Smaller<int64_t>(tiling.tileColumns, tiling.columns - column);
  return {row, row * tiling.columns + column, {rows, columns, tiling.pitch}};
}

template <typename T>
__aicore__ inline AscendC::GlobalTensor<T> InputAt(GM_ADDR address, bool streams) {
  AscendC::GlobalTensor<T> tensor = GlobalAt<T>(address);
  if (streams) {
    tensor.SetL2CacheHint(AscendC::CacheMode::CACHE_MODE_DISABLE);
  }
  return tensor;
}

using InQueue = AscendC::TQue<AscendC::TPosition::VECIN, 1>;
using OutQueue = AscendC::TQue<AscendC::TPosition::VECOUT, 1>;
// On A2, DataCopyPad from GM does not take a VECCALC tensor.
using WorkBuffer = AscendC::TBuf<AscendC::TPosition::VECIN>;

// Starts the copy into the queue's next buffer, and returns it for the vector unit to use and free.
// Nothing here stalls the scalar unit, so the copy overlaps the work on earlier tiles.
template <typename T>
__aicore__ inline AscendC::LocalTensor<T> Fetch(InQueue& queue, const AscendC::GlobalTensor<T>& src,
                                                const TileShape& shape) {
  const AscendC::LocalTensor<T> tile = queue.AllocTensor<T>();
  LoadRows(tile, src, shape.rows, shape.columns, shape.pitch);
  queue.EnQue(tile);
  return queue.DeQue<T>();
}

// Stores a buffer of the queue once the vector unit has filled it, and frees it.
template <typename T>
__aicore__ inline void Deliver(OutQueue& queue, const AscendC::GlobalTensor<T>& dst,
                               const AscendC::LocalTensor<T>& filled, const TileShape& shape) {
  queue.EnQue(filled);
  AscendC::LocalTensor<T> tile = queue.DeQue<T>();
  StoreRows(dst, tile, shape.rows, shape.columns, shape.pitch);
  queue.FreeTensor(tile);
}

}  // namespace vector_ops
