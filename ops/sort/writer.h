// Writes sorted segments to GM: as values and indices, or as runs of records for a later merge.
#pragma once

#include "tile.h"

namespace vector_ops::sorting {

// The first `keep` elements of each of `segments`. They go side by side, from element `at` on.
struct Portion {
  uint32_t segments;
  uint32_t keep;
  int64_t at;
};

template <typename T>
class Writer {
 public:
  // It writes to `runs`, unless that is null.
  __aicore__ inline void Init(AscendC::TPipe& pipe, GM_ADDR values, GM_ADDR indices, GM_ADDR runs,
                              uint32_t tile, uint32_t buffers, bool ascending) {
    values_ = GlobalAt<T>(values);
    indices_ = GlobalAt<int32_t>(indices);
    runs_ = GlobalAt<float>(runs);
    writesRuns_ = runs != nullptr;
    tile_ = tile;
    ascending_ = ascending;
    pipe.InitBuffer(queue_, buffers, tile * kRecordBytes);
  }

  __aicore__ inline void Write(const SortedRecords& sorted, const Portion& portion) {
    const LocalTensor<float> out = queue_.template AllocTensor<float>();
    if (writesRuns_) {
      CopyInUb(out, sorted.records, Extent(portion, sorted.pitch) * kRecordWords);
      SendRuns(out, portion, sorted.pitch);
      return;
    }
    TakeField(sorted.spare, sorted, kEvenWords, portion);
    TakeField(out[tile_], sorted, kOddWords, portion);
    AscendC::PipeBarrier<PIPE_V>();
    SendResults(out, sorted.spare, portion, portion.keep);
  }

  __aicore__ inline void Write(const SortedPlanes& sorted, const Portion& portion) {
    const LocalTensor<float> out = queue_.template AllocTensor<float>();
    const uint32_t extent = Extent(portion, sorted.pitch);
    if (writesRuns_) {
      // On sorted input, all that Sort32 does is to pair each score with its index.
      AscendC::Sort32(out, sorted.scores, sorted.indices.ReinterpretCast<uint32_t>(),
                      DivideUp(extent, kGroup));
      SendRuns(out, portion, sorted.pitch);
      return;
    }
    CopyInUb(out[tile_].ReinterpretCast<int32_t>(), sorted.indices, extent);
    SendResults(out, sorted.scores, portion, sorted.pitch);
  }

 private:
  static constexpr uint8_t kEvenWords = 1;  // patterns of GatherMask
  static constexpr uint8_t kOddWords = 2;

  __aicore__ static inline uint32_t Extent(const Portion& portion, uint32_t pitch) {
    return (portion.segments - 1) * pitch + portion.keep;
  }

  // Packs the scores or the indices of the portion, with no gap between segments.
  __aicore__ static inline void TakeField(const LocalTensor<float>& dst,
                                          const SortedRecords& sorted, uint8_t pattern,
                                          const Portion& portion) {
    const bool joined = portion.keep == sorted.pitch;
    const uint16_t repeats = joined ? 1 : portion.segments;
    const uint16_t stride = sorted.pitch * kRecordBytes / kBlockBytes;
    const uint32_t words = (joined ? portion.segments : 1) * portion.keep * kRecordWords;
    uint64_t taken = 0;
    AscendC::GatherMask(dst, sorted.records, pattern, true, words, {1, repeats, stride, 0}, taken);
  }

  // `out` has room for the values, and then holds the indices.
  __aicore__ inline void SendResults(const LocalTensor<float>& out,
                                     const LocalTensor<float>& scores, const Portion& portion,
                                     uint32_t pitch) {
    const uint32_t extent = Extent(portion, pitch);
    if constexpr (sizeof(T) == sizeof(float)) {
      AscendC::Muls(out, scores, ascending_ ? -1.0f : 1.0f, extent);
    } else {
      if (ascending_) {
        AscendC::Muls(scores, scores, -1.0f, extent);
        AscendC::PipeBarrier<PIPE_V>();
      }
      AscendC::Cast(out.ReinterpretCast<T>(), scores, AscendC::RoundMode::CAST_RINT, extent);
    }
    AscendC::PipeBarrier<PIPE_V>();  // the next tile overwrites the source
    queue_.EnQue(out);
    LocalTensor<float> ready = queue_.template DeQue<float>();
    StoreRows(values_[portion.at], ready.ReinterpretCast<T>(), portion.segments, portion.keep,
              pitch);
    StoreRows(indices_[portion.at], ready[tile_].ReinterpretCast<int32_t>(), portion.segments,
              portion.keep, pitch);
    queue_.FreeTensor(ready);
  }

  __aicore__ inline void SendRuns(const LocalTensor<float>& out, const Portion& portion,
                                  uint32_t pitch) {
    AscendC::PipeBarrier<PIPE_V>();  // the next tile overwrites the source
    queue_.EnQue(out);
    LocalTensor<float> ready = queue_.template DeQue<float>();
    StoreRows(runs_[portion.at * kRecordWords], ready, portion.segments,
              portion.keep * kRecordWords, pitch * kRecordWords);
    queue_.FreeTensor(ready);
  }

  GlobalTensor<T> values_;
  GlobalTensor<int32_t> indices_;
  GlobalTensor<float> runs_;
  AscendC::TQue<AscendC::TPosition::VECOUT, 1> queue_;
  uint32_t tile_ = 0;
  bool writesRuns_ = false;
  bool ascending_ = false;
};

}  // namespace vector_ops::sorting
