// The softmax kernels: exp(x - max) / sum, where max and sum are those of the row.
//
// Rows that fit in a tile take one launch. Longer ones are cut into segments of several tiles, so
// that even one row uses every core: a first launch measures each segment's max and sum, and a
// second combines them and writes the result.
#pragma once

#include "row_math.h"

namespace vector_ops {

template <typename T>
class SoftmaxKernel {
 public:
  __aicore__ inline SoftmaxKernel(GM_ADDR x, GM_ADDR out, const RowTiling& tiling,
                                  AscendC::TPipe& pipe)
      : tiling_(tiling), x_(InputAt<T>(x, tiling.streams)), out_(GlobalAt<T>(out)) {
    pipe.InitBuffer(xQueue_, tiling.buffers, tiling.capacity * sizeof(T));
    pipe.InitBuffer(outQueue_, tiling.buffers, tiling.capacity * sizeof(T));
    if constexpr (!kIsFloat<T>) {
      wide_ = NewFloats(pipe, wideBuffer_, tiling.capacity);
    }
    max_ = NewFloats(pipe, rowBuffer_, 2 * tiling.rowCapacity);
    sum_ = max_[tiling.rowCapacity];
    if (tiling.tilesPerRow > 1) {
      parts_ = NewFloats(pipe, partsBuffer_, 2 * kMaxSegments);
    }
    if (tiling.scratchFloats > 0) {
      scratch_ = NewFloats(pipe, scratchBuffer_, tiling.scratchFloats);
    }
  }

  __aicore__ inline void WholeRows() {
    const Range mine = ShareOfThisCore(tiling_.tiles);
    for (int64_t number = mine.begin; number < mine.end; ++number) {
      const Tile tile = TileAt(tiling_, number);
      Load(tile);
      ReduceRows<Reduction::kMax>(max_, values_, tile.shape, scratch_);
      Exponentiate(tile);
      ReduceRows<Reduction::kSum>(sum_, powers_, tile.shape, scratch_);
      DivideAndStore(tile);
    }
  }

  // Fills `stats`, which is [rows][2][segments]: each segment's max, then its sum of exp(x - max).
  __aicore__ inline void MeasureSegments(GM_ADDR stats, uint32_t segments) {
    const Range mine = ShareOfThisCore(tiling_.rows * segments);
    const int64_t perRow = tiling_.tilesPerRow;
    for (int64_t number = mine.begin; number < mine.end; ++number) {
      const int64_t row = number / segments;
      const int64_t segment = number % segments;
      // Not from -inf: a segment that holds nothing else would get exp(-inf + inf).
      AscendC::Duplicate(max_, kLowestFloat, 1);
      AscendC::Duplicate(sum_, 0.0f, 1);
      AscendC::PipeBarrier<PIPE_V>();
      for (int64_t i = perRow * segment / segments; i < perRow * (segment + 1) / segments; ++i) {
        Accumulate(TileAt(tiling_, row * perRow + i));
      }
      const AscendC::GlobalTensor<float> dst = GlobalAt<float>(stats)[row * 2 * segments + segment];
      Synchronize<AscendC::HardEvent::V_MTE3>();
      StoreRows(dst, max_, 1, 1);
      StoreRows(dst[segments], sum_, 1, 1);
      Synchronize<AscendC::HardEvent::MTE3_V>();
    }
  }

  __aicore__ inline void FinishSegments(GM_ADDR stats, uint32_t segments) {
    const Range mine = ShareOfThisCore(tiling_.tiles);
    for (int64_t number = mine.begin; number < mine.end; ++number) {
      const Tile tile = TileAt(tiling_, number);
      if (number == mine.begin || number % tiling_.tilesPerRow == 0) {
        Combine(GlobalAt<float>(stats)[tile.row * 2 * segments], segments);
      }
      Load(tile);
      Exponentiate(tile);
      DivideAndStore(tile);
    }
  }

 private:
  __aicore__ static inline Floats NewFloats(AscendC::TPipe& pipe, WorkBuffer& buffer,
                                            uint32_t count) {
    pipe.InitBuffer(buffer, count * sizeof(float));
    return buffer.Get<float>();
  }

  __aicore__ inline void Load(const Tile& tile) {
    loaded_ = Fetch(xQueue_, x_[tile.offset], tile.shape);
    values_ = Widened(loaded_, wide_, tile.shape.Span());
  }

  // Floats go straight to an output buffer; other types stay where they were widened.
  __aicore__ inline void Exponentiate(const Tile& tile) {
    if constexpr (kIsFloat<T>) {
      powers_ = outQueue_.AllocTensor<float>();
    } else {
      powers_ = wide_;
    }
    ExpSubRows(powers_, values_, max_, tile.shape, scratch_);
    xQueue_.FreeTensor(loaded_);
  }

  __aicore__ inline void DivideAndStore(const Tile& tile) {
    DivideRows(powers_, sum_, tile.shape, scratch_);
    if constexpr (kIsFloat<T>) {
      Deliver(outQueue_, out_[tile.offset], powers_, tile.shape);
    } else {
      const AscendC::LocalTensor<T> narrow = outQueue_.AllocTensor<T>();
      AscendC::Cast(narrow, powers_, AscendC::RoundMode::CAST_RINT, tile.shape.Span());
      AscendC::PipeBarrier<PIPE_V>();
      Deliver(outQueue_, out_[tile.offset], narrow, tile.shape);
    }
  }

  // Takes a tile into the running max and sum. As the max grows, the sum so far is scaled down.
  __aicore__ inline void Accumulate(const Tile& tile) {
    const Floats ofTile = parts_;
    const Floats scale = parts_[kMaxSegments];
    Load(tile);
    ReduceRows<Reduction::kMax>(ofTile, values_, tile.shape, scratch_);
    AscendC::Max(ofTile, ofTile, max_, 1);
    AscendC::PipeBarrier<PIPE_V>();
    ExpSubRows(scale, max_, ofTile, {1, 1, kFloatsPerBlock}, scratch_);
    AscendC::Mul(sum_, sum_, scale, 1);
    AscendC::Adds(max_, ofTile, 0.0f, 1);
    AscendC::PipeBarrier<PIPE_V>();

    ExpSubRows(values_, values_, max_, tile.shape, scratch_);
    ReduceRows<Reduction::kSum>(ofTile, values_, tile.shape, scratch_);
    xQueue_.FreeTensor(loaded_);
    AscendC::Add(sum_, sum_, ofTile, 1);
    AscendC::PipeBarrier<PIPE_V>();
  }

  // A row's max and sum from those of its segments.
  __aicore__ inline void Combine(const AscendC::GlobalTensor<float>& stats, uint32_t segments) {
    const TileShape shape{1, segments, kMaxSegments};
    const Floats maxima = parts_;
    const Floats sums = parts_[kMaxSegments];
    Synchronize<AscendC::HardEvent::V_MTE2>();
    LoadRows(parts_, stats, 2, segments, kMaxSegments);
    Synchronize<AscendC::HardEvent::MTE2_V>();
    ReduceRows<Reduction::kMax>(max_, maxima, shape, scratch_);
    ExpSubRows(maxima, maxima, max_, shape, scratch_);
    AscendC::Mul(sums, sums, maxima, segments);
    AscendC::PipeBarrier<PIPE_V>();
    ReduceRows<Reduction::kSum>(sum_, sums, shape, scratch_);
  }

  const RowTiling& tiling_;
  AscendC::GlobalTensor<T> x_;
  AscendC::GlobalTensor<T> out_;
  InQueue xQueue_;
  OutQueue outQueue_;
  WorkBuffer wideBuffer_, rowBuffer_, partsBuffer_, scratchBuffer_;
  Floats wide_, max_, sum_, parts_, scratch_;

  // The current tile: as loaded, as floats, and as exp(x - max).
  AscendC::LocalTensor<T> loaded_;
  Floats values_;
  Floats powers_;
};

}  // namespace vector_ops
