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

  // `repeats` goes on to the lists that follow, if there are four, equal and adjacent.
  __aicore__ inline void MergeInto(const LocalTensor<float>& dst, bool untilOneEnds,
                                   uint16_t repeats = 1) {
    stoppedEarly_ = untilOneEnds && count_ > 1;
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

  // How many records the merge took from each list, and from all.
  __aicore__ inline uint32_t Taken(uint16_t (&taken)[kWays]) const {
    if (stoppedEarly_) {
      AscendC::GetMrgSortResult(taken[0], taken[1], taken[2], taken[3]);
    }
    uint32_t total = 0;
    for (uint32_t list = 0; list < count_; ++list) {
      taken[list] = stoppedEarly_ ? taken[list] : lengths_[list];
      total += taken[list];
    }
    return total;
  }

 private:
  LocalTensor<float> lists_[kWays];
  uint16_t lengths_[kWays] = {};
  uint32_t count_ = 0;
  bool stoppedEarly_ = false;
};

// The best `keep` of the `count` records of up to four runs are usually spread evenly over them.
// This merges a little more than each run's share, until one share ends, and says whether that
// gave `keep` records. The scalar unit must wait for the answer, so it tries only for a large gain.
__aicore__ inline bool MergeHeads(const LocalTensor<float>& dst, const LocalTensor<float>& src,
                                  uint32_t count, uint32_t run, uint32_t keep) {
  constexpr uint32_t kLeastGain = 128;    // records
  const uint32_t margin = keep / 16 + 8;  // three standard deviations or more, for shuffled rows
  const uint32_t whole = count / run * Smaller(run, keep) + Smaller(count % run, keep);
  if (whole < keep + kWays * margin + kLeastGain) {
    return false;
  }
  MergeLists heads;
  for (uint32_t at = 0; at < count; at += run) {
    const uint32_t length = Smaller(run, count - at);
    heads.Add(src[at * kRecordWords],
              Smaller(keep * length / count + margin, Smaller(length, keep)));
  }
  heads.MergeInto(dst, true);
  AscendC::PipeBarrier<PIPE_V>();
  uint16_t taken[kWays] = {};
  return heads.Taken(taken) >= keep;
}

// One level: the runs of `run` records among the first `count` become runs four times as long.
// Only the best `keep` of a run can be among the best of all, so the rest are left out.
__aicore__ inline void MergeLevel(const LocalTensor<float>& dst, const LocalTensor<float>& src,
                                  uint32_t count, uint32_t run, uint32_t keep) {
  for (uint32_t start = 0; start < count;) {
    const uint32_t covered = Smaller(kWays * run, count - start);
    uint32_t groups = 1;
    if (!MergeHeads(dst[start * kRecordWords], src[start * kRecordWords], covered, run, keep)) {
      MergeLists lists;
      for (uint32_t at = 0; at < covered; at += run) {
        lists.Add(src[(start + at) * kRecordWords], Smaller(Smaller(run, keep), covered - at));
      }
      if (keep >= run && covered == kWays * run) {
        groups = (count - start) / covered;
      }
      lists.MergeInto(dst[start * kRecordWords], false, groups);
    }
    start += groups * covered;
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
