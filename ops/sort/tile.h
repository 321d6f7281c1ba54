// A tile is the segments that are in UB together: several whole rows, or pieces of one long row.
#pragma once

#include "../common/kernel.h"
#include "tiling.h"

namespace vector_ops::sorting {

using AscendC::GlobalTensor;
using AscendC::LocalTensor;

struct Tile {
  int64_t first;      // segment, counted over all rows
  uint32_t segments;  // that lie SortTiling::pitch apart
  uint32_t count;     // elements, with padding
  uint32_t column;    // of the first element

  // Each row that the tile touches is a line: `length` real elements, then padding.
  uint32_t lines;
  uint32_t length;
  uint32_t linePitch;
};

// The tile that starts at segment `first` and ends by segment `end`.
__aicore__ inline Tile TileAt(const SortTiling& tiling, int64_t first, int64_t end) {
  const uint32_t pitch = tiling.pitch;
  auto segments = static_cast<uint32_t>(Smaller<int64_t>(tiling.tile / pitch, end - first));
  if (tiling.pieces == 1) {
    return {first, segments, segments * pitch, 0, segments, tiling.n, pitch};
  }
  const auto piece = static_cast<uint32_t>(first % tiling.pieces);
  segments = Smaller(segments, tiling.pieces - piece);
  const uint32_t count = segments * pitch;
  const uint32_t column = piece * pitch;
  return {first, segments, count, column, 1, Smaller(count, tiling.n - column), count};
}

// For a kernel of your own whose rows all fit one tile. It suits every sorter but the one for
// "reduce". The ops plan on the host instead, in plan.h.
__aicore__ inline SortTiling WholeRowTiling(uint32_t rows, uint32_t n, uint32_t keep) {
  uint32_t pitch = kGroup;
  while (pitch < n) {
    pitch *= 2;
  }
  uint32_t tile = 2 * kFloatLanes;  // A network takes two vectors at a time.
  while (tile < rows * pitch) {
    tile *= 2;
  }
  return {rows, n, 1, pitch, keep, tile, 1, 0, pitch, kGroup, 0, kAllStages};
}

// Sets the padding of every line. It starts at any element, so lane masks pick it out.
template <typename Bits>
__aicore__ inline void FillPadding(const LocalTensor<Bits>& data, Bits value, const Tile& tile) {
  constexpr uint32_t kPerBlock = kBlockBytes / sizeof(Bits);
  const uint32_t lineBlocks = tile.linePitch / kPerBlock;
  const uint32_t linesACall = lineBlocks <= UINT8_MAX ? tile.lines : 1;  // the stride has 8 bits
  const uint8_t stride = linesACall > 1 ? lineBlocks : 0;
  for (uint32_t from = tile.length; from < tile.linePitch;) {
    const uint32_t start = from / kPerBlock * kPerBlock;
    const uint32_t to = Smaller(start + 64, tile.linePitch);
    uint64_t lanes[2] = {UINT64_MAX >> (64 - (to - from)) << (from - start), 0};
    for (uint32_t line = 0; line < tile.lines; line += linesACall) {
      AscendC::Duplicate(data[line * tile.linePitch + start], value, lanes, linesACall, 1, stride);
    }
    from = to;
  }
  if (tile.length < tile.linePitch) {
    AscendC::PipeBarrier<PIPE_V>();
  }
}

// Repeats the first `period` entries up to `count`, adding `step` each time.
__aicore__ inline void ExtendTable(const LocalTensor<int32_t>& table, uint32_t period,
                                   uint32_t count, int32_t step) {
  for (; period < count; period *= 2, step *= 2) {
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Adds(table[period], table, step, Smaller(period, count - period));
  }
  AscendC::PipeBarrier<PIPE_V>();
}

// Copies in whole blocks, so both tensors need room for the last one.
template <typename T>
__aicore__ inline void CopyInUb(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                uint32_t count) {
  AscendC::DataCopy(dst, src, PitchOf<T>(count));
}

// A sorter's working memory: four planes of a word for each element, a table as large, and a bit
// for each element.
class Scratch {
 public:
  __aicore__ inline void Init(AscendC::TPipe& pipe, uint32_t tile) {
    tile_ = tile;
    pipe.InitBuffer(buffer_,
                    5 * tile * sizeof(int32_t) + DivideUp(tile / 8, kRepeatBytes) * kRepeatBytes);
    words_ = buffer_.Get<int32_t>();
  }

  __aicore__ inline LocalTensor<int32_t> Plane(uint32_t number) const {
    return words_[number * tile_];
  }
  // Planes 0 and 1, or 2 and 3, as a record for each element.
  __aicore__ inline LocalTensor<float> Records(uint32_t pair) const {
    return Plane(2 * pair).ReinterpretCast<float>();
  }
  __aicore__ inline LocalTensor<int32_t> Table() const { return Plane(4); }
  __aicore__ inline LocalTensor<uint8_t> Bits() const {
    return Plane(5).ReinterpretCast<uint8_t>();
  }

 private:
  AscendC::TBuf<AscendC::TPosition::VECCALC> buffer_;
  LocalTensor<int32_t> words_;
  uint32_t tile_ = 0;
};

// A sorter gives its result in one of these two forms. The segments lie `pitch` elements apart.
struct SortedRecords {
  LocalTensor<float> records;
  LocalTensor<float> spare;  // room for a score from each record
  uint32_t pitch;
};

struct SortedPlanes {
  LocalTensor<float> scores;
  LocalTensor<int32_t> indices;
  uint32_t pitch;
};

}  // namespace vector_ops::sorting
