// One round of merging through GM: every four runs of a row become one, cut to k records.
#pragma once

#include "hardware_sort.h"
#include "runs.h"
#include "writer.h"

namespace vector_ops::sorting {

template <typename T>
class RunMerger {
 public:
  __aicore__ inline RunMerger(AscendC::TPipe& pipe, GM_ADDR runs, Writer<T>& writer,
                              const MergeTiling& tiling)
      : tiling_(tiling),
        records_(GlobalAt<float>(runs)),
        words_(GlobalAt<int32_t>(runs)),
        writer_(writer) {
    pipe.InitBuffer(windows_, tiling.buffers, tiling.tile * kRecordBytes);
    pipe.InitBuffer(merged_, tiling.tile * kRecordBytes);
    pipe.InitBuffer(spare_, tiling.tile * sizeof(float));
  }

  __aicore__ inline void Run() {
    const uint32_t groups = DivideUp(tiling_.n, kWays * tiling_.covered);
    const Range share = ShareOfThisCore(tiling_.rows * groups * tiling_.parts);
    for (int64_t task = share.begin; task < share.end; ++task) {
      const int64_t merge = task / tiling_.parts;
      MergePart(merge / groups, merge % groups, task % tiling_.parts, groups == 1);
    }
  }

 private:
  // Of the run that was drawn from `covered` columns, starting at `column`.
  __aicore__ inline uint32_t RunLength(uint32_t column, uint32_t covered) const {
    return column < tiling_.n ? Smaller(Smaller(covered, tiling_.n - column), tiling_.k) : 0;
  }

  __aicore__ inline void MergePart(int64_t row, uint32_t group, uint32_t part, bool lastRound) {
    const uint32_t covered = tiling_.covered;
    Runs runs;
    for (uint32_t run = 0; run < kWays; ++run) {
      const uint32_t number = group * kWays + run;
      runs.next[run] = row * tiling_.rowRecords + number * RunLength(0, covered);
      runs.left[run] = RunLength(number * covered, covered);
    }
    const uint64_t length = RunLength(group * kWays * covered, kWays * covered);
    const uint32_t begin = length * part / tiling_.parts;
    const uint32_t end = length * (part + 1) / tiling_.parts;
    const int64_t start = lastRound
                              ? row * tiling_.k
                              : row * tiling_.rowRecords + group * RunLength(0, kWays * covered);

    SkipBest(runs, words_, begin);
    for (uint32_t done = begin; done < end;) {
      const uint32_t count = MergeWindows(runs, end - done);
      writer_.Write(
          SortedRecords{merged_.template Get<float>(), spare_.template Get<float>(), count},
          Portion{1, count, start + done});
      done += count;
    }
  }

  // Merges a window from the head of each run. Returns how many records are in their final order,
  // `wanted` at most.
  __aicore__ inline uint32_t MergeWindows(Runs& runs, uint32_t wanted) {
    const uint32_t window = tiling_.tile / kWays;
    LocalTensor<float> windows = windows_.template AllocTensor<float>();
    MergeLists lists;
    uint32_t runOfList[kWays];
    bool partial = false;  // whether a record beyond a window could be wanted
    for (uint32_t run = 0; run < kWays; ++run) {
      const uint32_t useful = Smaller(runs.left[run], wanted);
      if (useful > 0) {
        const uint32_t length = Smaller(useful, window);
        const LocalTensor<float> list = windows[run * window * kRecordWords];
        LoadRows(list, records_[runs.next[run] * kRecordWords], 1, length * kRecordWords);
        partial = partial || useful > window;
        runOfList[lists.Count()] = run;
        lists.Add(list, length);
      }
    }
    windows_.EnQue(windows);
    windows = windows_.template DeQue<float>();
    lists.MergeInto(merged_.template Get<float>(), partial);
    AscendC::PipeBarrier<PIPE_V>();
    windows_.FreeTensor(windows);

    uint16_t taken[kWays] = {};
    const uint32_t count = lists.Taken(taken);
    for (uint32_t list = 0; list < lists.Count(); ++list) {
      runs.Take(runOfList[list], taken[list]);
    }
    return Smaller(count, wanted);
  }

  const MergeTiling& tiling_;
  GlobalTensor<float> records_;
  GlobalTensor<int32_t> words_;  // the same, for the scalar unit
  Writer<T>& writer_;
  AscendC::TQue<AscendC::TPosition::VECIN, 1> windows_;
  AscendC::TBuf<AscendC::TPosition::VECCALC> merged_;
  AscendC::TBuf<AscendC::TPosition::VECCALC> spare_;
};

}  // namespace vector_ops::sorting
