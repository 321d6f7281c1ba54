// Brings tiles from GM and turns their values into scores.
//
// A score is the value as a float, negated for an ascending sort, so that every sorter puts the
// greatest first. Padding scores -inf.
#pragma once

#include "keys.h"
#include "tile.h"

namespace vector_ops::sorting {

template <typename T>
struct Loaded {
  LocalTensor<T> values;
  LocalTensor<float> scores;  // in place of the values, if those are floats
};

template <typename T>
class Loader {
 public:
  __aicore__ inline void Init(AscendC::TPipe& pipe, GM_ADDR x, const SortTiling& tiling) {
    tiling_ = tiling;
    x_ = GlobalAt<T>(x);
    if constexpr (sizeof(T) != sizeof(float)) {
      pipe.InitBuffer(scores_, tiling.tile * sizeof(float));
    }
    pipe.InitBuffer(queue_, tiling.buffers, tiling.tile * sizeof(T));
  }

  // Starts the copy, which runs while the vector unit sorts an earlier tile.
  __aicore__ inline void Request(const Tile& tile) {
    const int64_t start = tile.first / tiling_.pieces * tiling_.n + tile.column;
    const LocalTensor<T> values = queue_.template AllocTensor<T>();
    LoadRows(values, x_[start], tile.lines, tile.length, tile.linePitch);
    queue_.EnQue(values);
  }

  // Of the tile that was requested longest ago.
  __aicore__ inline Loaded<T> Receive(const Tile& tile) {
    using Bits = typename Format<T>::Bits;
    const LocalTensor<T> values = queue_.template DeQue<T>();
    const Bits last = tiling_.ascending ? Format<T>::kInfinity : Format<T>::kMinusInfinity;
    FillPadding(values.template ReinterpretCast<Bits>(), last, tile);

    LocalTensor<float> scores;
    if constexpr (sizeof(T) == sizeof(float)) {
      scores = values;
    } else {
      scores = scores_.template Get<float>();
      AscendC::Cast(scores, values, AscendC::RoundMode::CAST_NONE, tile.count);
      AscendC::PipeBarrier<PIPE_V>();
    }
    if (tiling_.ascending) {
      AscendC::Muls(scores, scores, -1.0f, tile.count);
      AscendC::PipeBarrier<PIPE_V>();
    }
    return {values, scores};
  }

  __aicore__ inline void Release(Loaded<T>& loaded) { queue_.FreeTensor(loaded.values); }

 private:
  SortTiling tiling_;
  GlobalTensor<T> x_;
  AscendC::TQue<AscendC::TPosition::VECIN, 2> queue_;
  AscendC::TBuf<AscendC::TPosition::VECCALC> scores_;
};

}  // namespace vector_ops::sorting
