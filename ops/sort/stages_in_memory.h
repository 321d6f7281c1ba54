// Compare-swap stages for A2 and A3, whose vector unit works from UB to UB.
//
// Operands start on 32-byte blocks, so partners less than 8 elements apart cannot be two operands.
// For those stages every 64 elements are transposed as 8 by 8: strides 1, 2 and 4 become 8, 16 and
// 32, and the other way round.
#pragma once

#include "network_data.h"

namespace vector_ops::sorting {

template <bool kHasPositions>
class Stages {
 public:
  __aicore__ inline Stages(const Scratch& scratch, uint32_t tile)
      : transposition_(scratch.Table()), stays_(scratch.Bits()) {
    constexpr int32_t kWordBytes = sizeof(int32_t);
    AscendC::CreateVecIndex(transposition_, 0, kFloatsPerBlock);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Muls(transposition_, transposition_, int32_t{kBlockBytes}, kFloatsPerBlock);
    ExtendTable(transposition_, kFloatsPerBlock, kFloatLanes, kWordBytes);
    ExtendTable(transposition_, kFloatLanes, tile, kRepeatBytes);
  }

  // `stages` stages, from `stride` down. In each pair, the greater key goes to the lower place.
  __aicore__ inline void Run(NetworkData& data, uint32_t stride, uint32_t stages) {
    for (; stages > 0; --stages, stride /= 2) {
      if (stride < kFloatLanes) {
        SetTransposed(data, stride < kFloatsPerBlock);
      }
      CompareSwap(data, Place(stride));
    }
  }

  // Where a bit of an element's number is found in its place in UB.
  __aicore__ inline uint32_t Place(uint32_t bit) const {
    if (!transposed_ || bit >= kFloatLanes) {
      return bit;
    }
    return bit < kFloatsPerBlock ? bit * kFloatsPerBlock : bit / kFloatsPerBlock;
  }

  __aicore__ inline void Finish(NetworkData& data) { SetTransposed(data, false); }

 private:
  __aicore__ inline void SetTransposed(NetworkData& data, bool transposed) {
    if (transposed == transposed_) {
      return;
    }
    const LocalTensor<uint32_t> offsets = transposition_.ReinterpretCast<uint32_t>();
    AscendC::Gather(data.nextKeys, data.keys, offsets, 0, data.count);
    if constexpr (kHasPositions) {
      AscendC::Gather(data.nextPositions, data.positions, offsets, 0, data.count);
    }
    data.Advance();
    transposed_ = transposed;
  }

  __aicore__ inline void CompareSwap(NetworkData& data, uint32_t stride) {
    LowerHalf part = LowerHalfOf(data.count, stride);
    const uint8_t step = part.repeatStride;
    const AscendC::BinaryRepeatParams strides{1, 1, 1, step, step, step};
    const LocalTensor<int32_t>& keys = data.keys;
    // Select takes only floats here, but it moves their bits unchanged.
    const LocalTensor<float> from = data.positions.ReinterpretCast<float>();
    const LocalTensor<float> to = data.nextPositions.ReinterpretCast<float>();
    for (uint32_t call = 0; call < part.calls; ++call) {
      const uint32_t low = call * part.callStride;
      const uint32_t high = low + stride;
      AscendC::Max(data.nextKeys[low], keys[low], keys[high], part.lanes, part.repeats, strides);
      AscendC::Min(data.nextKeys[high], keys[low], keys[high], part.lanes, part.repeats, strides);
      if constexpr (kHasPositions) {
        constexpr auto kMode = AscendC::SELMODE::VSEL_TENSOR_TENSOR_MODE;
        AscendC::PipeBarrier<PIPE_V>();
        AscendC::Compare(stays_, data.nextKeys[low], keys[low], AscendC::CMPMODE::EQ,
                         uint64_t{kFloatLanes}, part.repeats, {1, 1, 1, 8, step, step});
        AscendC::PipeBarrier<PIPE_V>();
        AscendC::Select(to[low], stays_, from[low], from[high], kMode, part.lanes, part.repeats,
                        strides);
        AscendC::Select(to[high], stays_, from[high], from[low], kMode, part.lanes, part.repeats,
                        strides);
      }
    }
    data.Advance();
  }

  LocalTensor<int32_t> transposition_;  // byte offsets for Gather
  LocalTensor<uint8_t> stays_;          // a bit for each pair that is in order already
  bool transposed_ = false;
};

}  // namespace vector_ops::sorting
