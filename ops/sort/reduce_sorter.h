// The algorithm "reduce", for k = 1: ReduceMax gives a segment's first maximum and its position,
// laid out as a record.
#pragma once

#include "loader.h"

namespace vector_ops::sorting {

class ReduceSorter {
 public:
  __aicore__ inline ReduceSorter(const Scratch& scratch, const SortTiling& tiling)
      : scratch_(scratch), pitch_(tiling.pitch) {}

  template <typename T>
  __aicore__ inline SortedRecords Sort(const Loaded<T>& loaded, const Tile& tile) {
    const LocalTensor<float> records = scratch_.Records(0);
    const LocalTensor<float> unsignedZeros = scratch_.Plane(2).ReinterpretCast<float>();
    const LocalTensor<float> spare = scratch_.Plane(3).ReinterpretCast<float>();

    // Adding 0 turns -0 into 0, so that the two tie whichever of them ReduceMax prefers.
    AscendC::Adds(unsignedZeros, loaded.scores, 0.0f, tile.count);
    AscendC::PipeBarrier<PIPE_V>();
    for (uint32_t segment = 0; segment < tile.segments; ++segment) {
      AscendC::ReduceMax(records[segment * kRecordWords], unsignedZeros[segment * pitch_], spare,
                         pitch_, true);
      AscendC::PipeBarrier<PIPE_V>();
    }

    // Each record gets back the score as it was, and its column in place of its position.
    Synchronize<AscendC::HardEvent::V_S>();
    const LocalTensor<uint32_t> words = records.ReinterpretCast<uint32_t>();
    for (uint32_t segment = 0; segment < tile.segments; ++segment) {
      const uint32_t position = segment * pitch_ + words.GetValue(segment * kRecordWords + 1);
      records.SetValue(segment * kRecordWords, loaded.scores.GetValue(position));
      words.SetValue(segment * kRecordWords + 1, tile.column + position % tile.linePitch);
    }
    Synchronize<AscendC::HardEvent::S_V>();
    return {records, spare, 1};
  }

 private:
  const Scratch& scratch_;
  uint32_t pitch_;
};

}  // namespace vector_ops::sorting
