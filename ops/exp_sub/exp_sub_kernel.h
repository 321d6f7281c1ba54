// The exp_sub kernel: each core loads, computes and stores its tiles, in a pipeline.
#pragma once

#include "row_math.h"

namespace vector_ops {

template <typename A, typename B>
class ExpSubKernel {
 public:
  __aicore__ inline ExpSubKernel(GM_ADDR a, GM_ADDR b, GM_ADDR mask, GM_ADDR out, ExpSubMode mode,
                                 const RowTiling& tiling, AscendC::TPipe& pipe)
      : mode_(mode),
        tiling_(tiling),
        a_(InputAt<A>(a, tiling.streams)),
        b_(InputAt<B>(b, tiling.streams && !mode.bPerRow)),
        out_(GlobalAt<float>(out)) {
    pipe.InitBuffer(aQueue_, tiling.buffers, tiling.capacity * sizeof(A));
    pipe.InitBuffer(bQueue_, tiling.buffers,
                    (mode.bPerRow ? tiling.rowCapacity : tiling.capacity) * sizeof(B));
    pipe.InitBuffer(outQueue_, tiling.buffers, tiling.capacity * sizeof(float));
    if (mode.masked) {
      mask_ = InputAt<uint8_t>(mask, tiling.streams);
      pipe.InitBuffer(maskQueue_, tiling.buffers, tiling.capacity);
    }
    if (tiling.scratchFloats > 0) {
      pipe.InitBuffer(scratchBuffer_, tiling.scratchFloats * sizeof(float));
      scratch_ = scratchBuffer_.Get<float>();
    }
  }

  __aicore__ inline void Run() {
    const Range mine = ShareOfThisCore(tiling_.tiles);
    for (int64_t number = mine.begin; number < mine.end; ++number) {
      Process(TileAt(tiling_, number));
    }
  }

 private:
  __aicore__ inline void Process(const Tile& tile) {
    const TileShape& shape = tile.shape;
    AscendC::LocalTensor<A> a = Fetch(aQueue_, a_[tile.offset], shape);
    AscendC::LocalTensor<B> b = mode_.bPerRow
                                    ? Fetch(bQueue_, b_[tile.row], {1, shape.rows, shape.rows})
                                    : Fetch(bQueue_, b_[tile.offset], shape);
    AscendC::LocalTensor<uint8_t> mask;
    if (mode_.masked) {
      mask = Fetch(maskQueue_, mask_[tile.offset], shape);
    }

    const Floats result = outQueue_.AllocTensor<float>();
    ExpSubTile(result, a, b, mask, mode_, shape, scratch_);
    aQueue_.FreeTensor(a);
    bQueue_.FreeTensor(b);
    if (mode_.masked) {
      maskQueue_.FreeTensor(mask);
    }
    Deliver(outQueue_, out_[tile.offset], result, shape);
  }

  const ExpSubMode mode_;
  const RowTiling& tiling_;
  AscendC::GlobalTensor<A> a_;
  AscendC::GlobalTensor<B> b_;
  AscendC::GlobalTensor<uint8_t> mask_;
  AscendC::GlobalTensor<float> out_;
  InQueue aQueue_;
  InQueue bQueue_;
  InQueue maskQueue_;
  OutQueue outQueue_;
  WorkBuffer scratchBuffer_;
  Floats scratch_;
};

}  // namespace vector_ops
