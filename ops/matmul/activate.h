// The vector cores' part: each takes half of a tile's rows, and applies the activation to them.
#pragma once

#include "tiles.h"

namespace vector_ops {

constexpr uint32_t kStripElements = 4096;  // that a vector core takes at a time

template <typename T>
class TileActivator {
 public:
  __aicore__ inline TileActivator(GM_ADDR workspace, GM_ADDR out, const MatmulTiling& tiling,
                                  AscendC::TPipe& pipe)
      : workspace_(GlobalAt<float>(workspace)),
        out_(GlobalAt<T>(out)),
        tiling_(tiling),
        pitch_(tiling.cube.baseN) {
    pipe.InitBuffer(sums_, 2, kStripElements * sizeof(float));
    pipe.InitBuffer(results_, 2, kStripElements * sizeof(T));
    pipe.InitBuffer(activated_, kStripElements * sizeof(float));
  }

  __aicore__ inline void Run() {
    const KeepNonFinite keep;
    const TilesOfBlock tiles(tiling_, AscendC::GetBlockIdx() / AscendC::GetTaskRatio());
    const int64_t count = tiles.Count();
    const uint32_t stripRows = kStripElements / pitch_;
    for (int64_t turn = 0; turn < count; ++turn) {
      const ResultTile tile = tiles[turn];
      const uint32_t first = tile.rows * AscendC::GetSubBlockIdx() / 2;
      const uint32_t end = tile.rows * (AscendC::GetSubBlockIdx() + 1) / 2;
      AscendC::CrossCoreWaitFlag<kCubeAndVectors>(kFilled);
      for (uint32_t row = first; row < end; row += stripRows) {
        const uint32_t rows = Smaller(stripRows, end - row);
        CopyIn(tile, row, rows);
        Compute(rows * pitch_);
        CopyOut(tile, row, rows);
      }
      // The cube core waits only for a buffer that it will fill again.
      if (turn + tiling_.buffers < count) {
        AscendC::CrossCoreSetFlag<kCubeAndVectors, PIPE_MTE2>(kEmptied);
      }
    }
  }

 private:
  __aicore__ inline void CopyIn(const ResultTile& tile, uint32_t row, uint32_t rows) {
    const AscendC::LocalTensor<float> sums = sums_.AllocTensor<float>();
    AscendC::DataCopy(sums, workspace_[tile.buffer + row * pitch_], rows * pitch_);
    sums_.EnQue(sums);
  }

  __aicore__ inline void Compute(uint32_t count) {
    AscendC::LocalTensor<float> sums = sums_.DeQue<float>();
    const AscendC::LocalTensor<T> results = results_.template AllocTensor<T>();
    if constexpr (sizeof(T) == sizeof(float)) {
      Activate(results, sums, count);
    } else if (tiling_.activation == Activation::kNone) {
      AscendC::Cast(results, sums, AscendC::RoundMode::CAST_RINT, count);
    } else {
      const AscendC::LocalTensor<float> activated = activated_.Get<float>();
      Activate(activated, sums, count);
      AscendC::PipeBarrier<PIPE_V>();
      AscendC::Cast(results, activated, AscendC::RoundMode::CAST_RINT, count);
      AscendC::PipeBarrier<PIPE_V>();
    }
    results_.EnQue(results);
    sums_.FreeTensor(sums);
  }

  __aicore__ inline void Activate(const AscendC::LocalTensor<float>& dst,
                                  const AscendC::LocalTensor<float>& src, uint32_t count) const {
    switch (tiling_.activation) {
      case Activation::kNone:
        return AscendC::Muls(dst, src, 1.0F, count);
      case Activation::kRelu:
        return AscendC::Relu(dst, src, count);
      case Activation::kGelu:
        return AscendC::Gelu(dst, src, count);
      case Activation::kSilu:
        return AscendC::Silu(dst, src, count);
    }
  }

  __aicore__ inline void CopyOut(const ResultTile& tile, uint32_t row, uint32_t rows) {
    AscendC::LocalTensor<T> results = results_.template DeQue<T>();
    const uint32_t n = tiling_.cube.N;
    const uint32_t bytes = tile.columns * sizeof(T);
    const uint32_t ubGap = (pitch_ - tile.columns) * sizeof(T) / kBlockBytes;
    const uint32_t gmGap = (n - tile.columns) * sizeof(T);
    AscendC::DataCopyPad(
        out_[(tile.row + row) * n + tile.column], results,
        AscendC::DataCopyExtParams{static_cast<uint16_t>(rows), bytes, ubGap, gmGap, 0});
    results_.FreeTensor(results);
  }

  AscendC::GlobalTensor<float> workspace_;
  AscendC::GlobalTensor<T> out_;
  const MatmulTiling& tiling_;
  uint32_t pitch_;  // of a tile's rows, in the workspace and in UB
  AscendC::TQue<AscendC::TPosition::VECIN, 1> sums_;
  AscendC::TQue<AscendC::TPosition::VECOUT, 1> results_;
  AscendC::TBuf<AscendC::TPosition::VECCALC> activated_;
};

}  // namespace vector_ops
