// Four sorted runs in GM, and where their merge stands after any number of records.
#pragma once

#include "keys.h"

namespace vector_ops::sorting {

struct Runs {
  int64_t next[kWays];   // record of the workspace
  uint32_t left[kWays];  // records; 0 for a run that does not exist

  __aicore__ inline void Take(uint32_t run, uint32_t records) {
    next[run] += records;
    left[run] -= records;
  }
};

// Passes over the best `count` records without merging them, so that a core can start in the
// middle of a merge. It looks `step` records into each run. The best of those four has fewer than
// 4 * step records ahead of it, so that run's `step` are all among the best `count`.
__aicore__ inline void SkipBest(Runs& runs, const GlobalTensor<int32_t>& words, uint32_t count) {
  uint32_t step = 1U << 30;
  while (count > 0) {
    while (step > 1 && step > count / kWays) {
      step /= 2;
    }
    uint32_t best = 0;
    int32_t bestKey = kPaddingKey;
    for (uint32_t run = 0; run < kWays; ++run) {
      if (runs.left[run] == 0) {
        continue;
      }
      const int64_t record = runs.next[run] + Smaller(step, runs.left[run]) - 1;
      const int32_t key = KeyOf(words.GetValue(record * kRecordWords));
      if (key > bestKey) {  // a tie goes to the earlier run, as in MrgSort
        best = run;
        bestKey = key;
      }
    }
    const uint32_t skipped = Smaller(step, runs.left[best]);
    runs.Take(best, skipped);
    count -= skipped;
  }
}

}  // namespace vector_ops::sorting
