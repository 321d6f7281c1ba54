// The bitonic network.
//
// A phase turns groups of `size` elements, whose halves are sorted in opposite directions, into
// sorted groups. Its stages pair element i with i XOR stride, for strides from size / 2 down to 1.
// Every other group must come out ascending for the next phase, so its keys are negated meanwhile.
#pragma once

#include "keys.h"
#if defined(__NPU_ARCH__) && __NPU_ARCH__ == 3510
#include "stages_in_registers.h"
#else
#include "stages_in_memory.h"
#endif

namespace vector_ops::sorting {

template <bool kHasPositions>
class Network {
 public:
  __aicore__ inline Network(const Scratch& scratch, const SortTiling& tiling)
      : stages_(scratch, tiling.tile), tiling_(tiling) {}

  // `data` is in sorted groups of `sorted` elements, descending and ascending by turns.
  __aicore__ inline void Run(NetworkData& data, uint32_t sorted) {
    FillToWholeVectors(data);
    uint32_t begin = 0;  // the number of the phase's first stage
    for (uint32_t size = 2 * sorted; size <= tiling_.width; begin += Log2(size), size *= 2) {
      const uint32_t from = begin > tiling_.firstStage ? begin : tiling_.firstStage;
      const uint32_t to = Smaller(begin + Log2(size), tiling_.endStage);
      if (from < to) {
        ReverseOddGroups(data, size);
        stages_.Run(data, size / 2 >> (from - begin), to - from);
        ReverseOddGroups(data, size);
      }
    }
    stages_.Finish(data);
  }

  // Fetches the scores that have come first, and turns their positions into columns.
  __aicore__ inline SortedPlanes Collect(const NetworkData& data, const LocalTensor<float>& scores,
                                         const Tile& tile) const {
    const uint32_t count = tile.count - tiling_.pitch + DivideUp(tiling_.keep, kGroup) * kGroup;
    const LocalTensor<uint32_t> positions = data.positions.ReinterpretCast<uint32_t>();
    const LocalTensor<uint32_t> offsets = data.nextPositions.ReinterpretCast<uint32_t>();
    const LocalTensor<float> sorted = data.nextKeys.ReinterpretCast<float>();
    AscendC::ShiftLeft(offsets, positions, Log2(sizeof(float)), count);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Gather(sorted, scores, offsets, 0, count);
    if (tile.lines > 1) {
      KeepLowBits(positions, Log2(tiling_.pitch), count);
    } else if (tile.column > 0) {
      AscendC::Adds(data.positions, data.positions, static_cast<int32_t>(tile.column), count);
    }
    AscendC::PipeBarrier<PIPE_V>();
    return {sorted, data.positions, tiling_.pitch};
  }

 private:
  // The stages take two vectors at a time. What is added here lies outside every segment.
  __aicore__ static inline void FillToWholeVectors(NetworkData& data) {
    const uint32_t missing = DivideUp(data.count, 2 * kFloatLanes) * 2 * kFloatLanes - data.count;
    if (missing > 0) {
      AscendC::Duplicate(data.keys[data.count], 0, missing);
      AscendC::Duplicate(data.positions[data.count], 0, missing);
      data.count += missing;
    }
    AscendC::PipeBarrier<PIPE_V>();
  }

  __aicore__ inline void ReverseOddGroups(const NetworkData& data, uint32_t size) const {
    if (size < tiling_.width) {
      NegateUpperHalf(data, stages_.Place(size));
    }
  }

  Stages<kHasPositions> stages_;
  const SortTiling& tiling_;
};

}  // namespace vector_ops::sorting
