// sort, of one row of half or float: Sort32, and then rounds of four-way merges.
#pragma once

#include "sim/abi/bare_vector.h"
#include "sim/ascendc/triton/arange.h"
#include "sim/ascendc/triton/copy.h"

namespace ascsim::triton {

inline constexpr int64_t kSortedRun = 32;  // what Sort32 sorts

// The instructions sort downwards, so an ascending sort flips each sign before and after.
inline void flip_signs(const Tile& dst, const Tile& src, Site site) {
  const DataType bits = src.bits() == 16 ? DataType::i16 : DataType::i32;
  const Tile sign = Tile::scalar(bits, uint64_t{1} << (src.bits() - 1));
  Lanewise{ASCSIM_CALL(Adds), dst.as(bits), src.as(bits), sign}.in_one_instruction();
}

// Runs of `run` records become runs four times as long. A record takes 8 bytes.
ASCSIM_ROUTINE void merge_runs(const Tile& dst, const Tile& src, int64_t count, int64_t run,
                               Site site) {
  const int64_t record = 64 / src.bits();
  for (int64_t done = 0; done < count;) {
    const int64_t left = count - done;
    if (left <= run) {
      return copy_blocks(dst.moved(done * record), src.moved(done * record).flat(left * record),
                         site);
    }
    abi::Merge merge;
    merge.repeats = left < 4 * run ? 1 : smaller(left / (4 * run), kMostRepeats);
    for (int list = 0; list < 4; ++list) {
      const bool is_used = list * run < left;
      merge.lists[list] = src.ref((done + (is_used ? list * run : 0)) * record);
      merge.lengths[list] = is_used ? smaller(run, left - list * run) : 0;
      merge.valid_bits |= int64_t{is_used} << list;
    }
    abi::merge_sort(ASCSIM_CALL(MrgSort), dst.ref(done * record), merge);
    done += merge.repeats * 4 * run;
  }
}

// The compiler pads `src` and `indices` to whole runs. Absent indices are made in the scratch.
ASCSIM_ROUTINE void sort_row(const Tile& dst, const Tile& indices, const Tile& src, Tile scratch,
                             bool descending, Site site) {
  const int64_t count = src.columns.size;
  if (count <= 1) {
    if (indices.is_tensor()) fill(indices, tile<int32_t>(0), site);
    return copy_tile(dst, src, site);
  }
  const int64_t padded = round_up(count, kSortedRun);
  const auto take = [&](int64_t bits_of_each) {
    const Tile taken = scratch.flat(padded * bits_of_each / src.bits());
    scratch = scratch.moved(taken.columns.size);
    return taken;
  };
  const Tile numbers = (indices.is_tensor() ? indices : take(32)).as(DataType::i32).flat(padded);
  count_up(numbers, 0, {1}, site);
  const float last = descending ? -__builtin_inff() : __builtin_inff();
  copy_elements(src.with_columns(count, padded - count),
                src.bits() == 16 ? tile<half>(last) : tile<float>(last), site);
  const Tile keys = descending ? src : take(src.bits());
  if (!descending) flip_signs(keys, src.flat(padded), site);

  Tile records[] = {take(64), take(64)};
  const int64_t record = 64 / src.bits();
  barrier(site);
  for (int64_t done = 0; done < padded; done += kMostRepeats * kSortedRun) {
    abi::sort32_at_blocks(ASCSIM_CALL(Sort32), records[0].ref(done * record), keys.ref(done),
                          numbers.as_words().ref(done),
                          smaller(kMostRepeats, (padded - done) / kSortedRun));
  }
  int newest = 0;
  for (int64_t run = kSortedRun; run < padded; run *= 4, newest = 1 - newest) {
    barrier(site);
    merge_runs(records[1 - newest], records[newest], padded, run, site);
  }
  const Tile sorted = records[newest].flat(count * record);
  barrier(site);
  pack(dst, sorted, src.bits() == 16 ? Kept::first_of_four : Kept::even, site);
  if (indices.is_tensor()) pack(indices, sorted.as(DataType::i32), Kept::odd, site);
  if (descending) return;
  barrier(site);
  flip_signs(dst, dst, site);
}

template <class T>
ASCSIM_ROUTINE void sort(const Ub& src, const Ub& dst, const Ub& scratch, bool descending,
                         ASCSIM_SITE) {
  sort_row(tile<T>(dst), {}, tile<T>(src), tile<T>(scratch), descending, site);
}

template <class T>
ASCSIM_ROUTINE void sort(const Ub& src, const Ub& dst, const Ub& indices, const Ub& scratch,
                         bool descending, ASCSIM_SITE) {
  sort_row(tile<T>(dst), tile<int32_t>(indices), tile<T>(src), tile<T>(scratch), descending, site);
}

}  // namespace ascsim::triton
