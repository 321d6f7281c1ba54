// The two kernels: one sorts segments in UB, the other merges runs through GM.
#pragma once

#include "loader.h"
#include "run_merger.h"
#include "writer.h"

// Writes to `runs`, or to `values` and `indices` if that is null.
template <typename T, typename Sorter>
__global__ __vector__ void sort_segments(GM_ADDR x, GM_ADDR values, GM_ADDR indices, GM_ADDR runs,
                                         vector_ops::sorting::SortTiling tiling) {
  using namespace vector_ops::sorting;
  const vector_ops::Range share = vector_ops::ShareOfThisCore(tiling.rows * tiling.pieces);
  if (share.begin == share.end) {
    return;
  }
  AscendC::TPipe pipe;
  const vector_ops::KeepNonFinite keepNonFinite;
  Scratch scratch;
  Writer<T> writer;
  Loader<T> loader;
  scratch.Init(pipe, tiling.tile);  // in this order, each is aligned as Sort32 needs
  writer.Init(pipe, values, indices, runs, tiling.tile, tiling.buffers, tiling.ascending);
  loader.Init(pipe, x, tiling);

  Tile next = TileAt(tiling, share.begin, share.end);
  loader.Request(next);
  Sorter sorter(scratch, tiling);
  while (next.segments > 0) {
    const Tile tile = next;
    next = TileAt(tiling, tile.first + tile.segments, share.end);
    if (next.segments > 0 && tiling.buffers > 1) {
      loader.Request(next);
    }
    Loaded<T> loaded = loader.Receive(tile);
    const auto sorted = sorter.Sort(loaded, tile);
    loader.Release(loaded);
    if (next.segments > 0 && tiling.buffers == 1) {
      loader.Request(next);
    }
    writer.Write(sorted, Portion{tile.segments, tiling.keep, tile.first * tiling.keep});
  }
}

// Writes to `merged`, or to `values` and `indices` if that is null.
template <typename T>
__global__ __vector__ void merge_runs(GM_ADDR runs, GM_ADDR values, GM_ADDR indices, GM_ADDR merged,
                                      vector_ops::sorting::MergeTiling tiling) {
  using namespace vector_ops::sorting;
  AscendC::TPipe pipe;
  const vector_ops::KeepNonFinite keepNonFinite;
  Writer<T> writer;
  writer.Init(pipe, values, indices, merged, tiling.tile, tiling.buffers, tiling.ascending);
  RunMerger<T>(pipe, runs, writer, tiling).Run();
}
