// Plans the tiles of exp_sub and softmax, on the host.
#pragma once

#include "../common/host.h"
#include "tiles.h"

namespace vector_ops::host {

// The matrix, and what a kernel keeps in UB for it.
struct RowProblem {
  int64_t rows;
  int64_t columns;
  int64_t narrowestBytes;   // of the element types, whose rows must each start on a block
  int64_t queuedBytes;      // for each element of a tile, in one buffer of every queue
  int64_t workBytes;        // for each element of a tile, outside the queues
  int64_t queuedRowBytes;   // for each row of a tile, in one buffer of every queue
  int64_t workRowBytes;     // for each row of a tile, outside the queues
  int64_t fixedBytes;       // whatever the tile
  int64_t leastTile;        // below which the fixed cost of a tile outweighs any overlap
  bool needsTileOfScratch;  // on A2 and A3, for a mask or to widen a second operand
  bool needsRowScratch;     // on A2 and A3, to spread a value over its row or to reduce rows
  bool prefersWholeRows;
};

struct RowPlan {
  RowTiling tiling;
  int64_t blocks;
};

class RowPlanner {
 public:
  RowPlanner(const RowProblem& problem, const TilingRequest& request, const Platform& platform)
      : problem_(problem), request_(request), platform_(platform), buffers_(request.Buffers()) {}

  RowPlan Plan() const {
    CheckRequest(request_);
    Require(problem_.rows >= 0 && problem_.columns >= 0,
            "rows and columns must not be negative, but are %lld and %lld", problem_.rows,
            problem_.columns);
    const int64_t largest = LargestTile();
    Require(largest > 0, "UB is too small for %lld buffers", buffers_);
    Require(request_.tile <= largest,
            "tile=%lld does not fit in UB: with %lld buffers, the largest tile is %lld",
            request_.tile, buffers_, largest);

    constexpr double kCyclesARow = 6;  // for its reductions and broadcasts
    const int64_t elements = problem_.rows * problem_.columns;
    const double work =
        elements * (problem_.queuedBytes + problem_.workBytes) * platform_.Cycles().streamedByte +
        problem_.rows * kCyclesARow;
    const int64_t cores =
        request_.blocks != 0 ? request_.blocks : CoresWorthStarting(platform_, work);
    const bool byDefault = request_.tile == 0 && elements > 0;
    const RowTiling tiling =
        TilingFor(byDefault ? DefaultTile(largest, cores) : std::max<int64_t>(request_.tile, 1));
    return {tiling, request_.blocks != 0 ? cores : std::clamp<int64_t>(tiling.tiles, 1, cores)};
  }

 private:
  static constexpr int64_t kMaxTileRows = kMaxRepeats * kFloatsPerBlock;  // that one Brcb takes
  static constexpr int64_t kGrain = 128;  // elements: a repeat of halves, or 512 bytes of floats

  // A tile holds as many whole rows as fit in `tile` elements, or else that many of one row.
  RowTiling TilingFor(int64_t tile) const {
    const int64_t columns = std::max<int64_t>(problem_.columns, 1);
    RowTiling t{};
    t.rows = problem_.rows;
    t.columns = problem_.columns;
    t.buffers = buffers_;
    t.streams = t.rows * t.columns * problem_.queuedBytes > platform_.l2Bytes;
    t.tileRows = std::max<int64_t>(std::min(tile / columns, problem_.rows), 1);
    t.tileColumns = std::min(tile, columns);
    t.tilesPerRow = CeilDiv(problem_.columns, t.tileColumns);
    t.tiles = CeilDiv(t.rows, t.tileRows) * t.tilesPerRow;
    t.pitch = RoundUp(t.tileColumns, kBlockBytes / problem_.narrowestBytes);
    const int64_t padded = (t.tileRows - 1) * t.pitch + RoundUp(t.tileColumns, kFloatLanes);
    t.capacity = RoundUp(std::max(tile, padded), kGrain);
    t.rowCapacity = RoundUp(t.tileRows, kFloatLanes);
    if (!platform_.hasRegisters) {
      t.scratchFloats = std::max<int64_t>(problem_.needsRowScratch ? RowScratch(t) : 0,
                                          problem_.needsTileOfScratch ? t.capacity : 0);
    }
    return t;
  }

  // For a value and a block of each row, or for the rounds of a reduction: the tile's, or that of
  // a long row's segments. The last round's instruction takes eight rows at a time.
  static int64_t RowScratch(const RowTiling& t) {
    int64_t columns = t.tilesPerRow > 1 ? std::max(t.tileColumns, kMaxSegments) : t.tileColumns;
    int64_t rounds = kFloatLanes;
    do {
      columns = CeilDiv(columns, kFloatsPerBlock);
      rounds += t.tileRows * RoundUp(columns, kFloatsPerBlock);
    } while (columns > kFloatsPerBlock);
    return std::max(rounds, (1 + kFloatsPerBlock) * RoundUp(t.tileRows, kFloatsPerBlock));
  }

  bool Fits(int64_t tile) const {
    const RowTiling t = TilingFor(tile);
    const int64_t bytes =
        t.capacity * (buffers_ * problem_.queuedBytes + problem_.workBytes) +
        t.rowCapacity * (buffers_ * problem_.queuedRowBytes + problem_.workRowBytes) +
        t.scratchFloats * int64_t{sizeof(float)} + problem_.fixedBytes;
    return bytes <= platform_.ubBytes && t.tileRows <= kMaxTileRows;
  }

  int64_t LargestTile() const {
    int64_t fits = 0;
    for (int64_t fails = platform_.ubBytes; fails - fits > 1;) {
      const int64_t middle = (fits + fails) / 2;
      (Fits(middle) ? fits : fails) = middle;
    }
    return fits;
  }

  // Large tiles spread each instruction's fixed cost, but a core needs several for its loads, its
  // arithmetic and its stores to overlap.
  int64_t DefaultTile(int64_t largest, int64_t cores) const {
    constexpr int64_t kTilesPerCore = 4;
    const int64_t rows = problem_.rows;
    const int64_t columns = problem_.columns;
    int64_t tile =
        std::min(std::max(rows * columns / cores / kTilesPerCore, problem_.leastTile), largest);
    if (columns <= (problem_.prefersWholeRows ? largest : tile)) {
      return columns * BalancedPiece(1, rows, std::max<int64_t>(tile / columns, 1), cores);
    }
    if (tile < kGrain) {
      return tile;
    }
    return RoundUp(BalancedPiece(rows, columns, RoundDown(tile, kGrain), cores), kGrain);
  }

  const RowProblem problem_;
  const TilingRequest request_;
  const Platform platform_;
  const int64_t buffers_;
};

}  // namespace vector_ops::host
