// The algorithm "merge": the sorting instructions do everything.
#pragma once

#include "hardware_sort.h"
#include "loader.h"

namespace vector_ops::sorting {

class MergeSorter {
 public:
  __aicore__ inline MergeSorter(const Scratch& scratch, const SortTiling& tiling)
      : scratch_(scratch), tiling_(tiling) {
    const uint32_t period = tiling.pieces == 1 ? tiling.pitch : tiling.tile;
    AscendC::CreateVecIndex(scratch.Table(), 0, period);
    ExtendTable(scratch.Table(), period, tiling.tile, 0);
  }

  template <typename T>
  __aicore__ inline SortedRecords Sort(const Loaded<T>& loaded, const Tile& tile) {
    const LocalTensor<int32_t> columns = scratch_.Table();
    if (tile.column != firstColumn_) {
      AscendC::Adds(columns, columns, static_cast<int32_t>(tile.column - firstColumn_),
                    tiling_.tile);
      AscendC::PipeBarrier<PIPE_V>();
      firstColumn_ = tile.column;
    }
    return HardwareSort(scratch_, loaded.scores, columns, tile.count, tiling_.pitch, tiling_.keep);
  }

 private:
  const Scratch& scratch_;
  const SortTiling& tiling_;
  uint32_t firstColumn_ = 0;  // in the table, which holds the column of each element of a tile
};

}  // namespace vector_ops::sorting
