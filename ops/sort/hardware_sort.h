// Sorts in UB with the sorting instructions: Sort32, then levels of four-way MrgSort.
//
// Both keep ties in order of position. Padding comes last in a segment, so it never displaces a
// real -inf.
#pragma once

#include "tile.h"

namespace vector_ops::sorting {

// Up to four sorted lists of records, for one MrgSort.
class MergeLists {
 public:
  __aicore__ inline void Add(const LocalTensor<float>& records, uint32_t length) {
    lists_[count_] = records;
    lengths_[count_++] = length;
  }

  __aicore__ inline uint32_t Count() const { return count_; }

  // With `untilOneEnds`, GetMrgSortResult then tells how much was taken from each list. `repeats`
  // goes on to the lists that follow, if there are four, equal and adjacent.
  __aicore__ inline void MergeInto(const LocalTensor<float>& dst, bool untilOneEnds = false,
                                   uint16_t repeats = 1) const {
    if (count_ == 1) {
      CopyInUb(dst, lists_[0], lengths_[0] * kRecordWords);
      return;
    }
    const uint32_t last = count_ - 1;
    const AscendC::MrgSortSrcList<float> sources(lists_[0], lists_[1], lists_[Smaller(2U, last)],
                                                 lists_[last]);
    const uint16_t validBits = (1 << count_) - 1;
    AscendC::MrgSort(dst, sources,
                     AscendC::MrgSort4Info(lengths_, untilOneEnds, validBits, repeats));
  }

 private:
  LocalTensor<float> lists_[kWays];
  uint16_t lengths_[kWays] = {};
  uint32_t count_ = 0;
};

// One level: the runs of `run` records among the first `count` become runs four times as long.
// Only the best `keep` of a run can be among the best of all, so the rest are left out.
__aicore__ inline void MergeLevel(const LocalTensor<float>& dst, const LocalTensor<float>& src,
                                  uint32_t count, uint32_t run, uint32_t keep) {
  for (uint32_t start = 0; start < count;) {
    MergeLists lists;
    for (uint32_t at = start; at < count && lists.Count() < kWays; at += run) {
      lists.Add(src[at * kRecordWords], Smaller(Smaller(run, keep), count - at));
    }
    const uint32_t fullGroups = (count - start) / (kWays * run);
    const uint32_t groups = keep >= run && fullGroups > 1 ? fullGroups : 1;
    lists.MergeInto(dst[start * kRecordWords], false, groups);
    start += groups * kWays * run;
  }
}

// Sorts each segment of `pitch` among `count` scores, as far as its best `keep`. It overwrites the
// four planes, of which the last two may hold `indices`.
__aicore__ inline SortedRecords HardwareSort(const Scratch& scratch,
                                             const LocalTensor<float>& scores,
                                             const LocalTensor<int32_t>& indices, uint32_t count,
                                             uint32_t pitch, uint32_t keep) {
  AscendC::Sort32(scratch.Records(0), scores, indices.ReinterpretCast<uint32_t>(), count / kGroup);
  AscendC::PipeBarrier<PIPE_V>();
  uint32_t side = 0;
  for (uint32_t run = kGroup; run < pitch; run *= kWays, side = 1 - side) {
    const LocalTensor<float> src = scratch.Records(side);
    const LocalTensor<float> dst = scratch.Records(1 - side);
    // Where no group of four runs straddles two segments, the level can take them all at once.
    const uint32_t span = pitch % (kWays * run) == 0 ? count : pitch;
    for (uint32_t at = 0; at < count; at += span) {
      MergeLevel(dst[at * kRecordWords], src[at * kRecordWords], span, run, keep);
    }
    AscendC::PipeBarrier<PIPE_V>();
  }
  return {scratch.Records(side), scratch.Records(1 - side), pitch};
}

}  // namespace vector_ops::sorting
