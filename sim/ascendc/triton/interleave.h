// interleave, of two rows, and deinterleave, which takes one channel of several.
#pragma once

#include "sim/ascendc/triton/broadcast.h"
#include "sim/ascendc/triton/select.h"

namespace ascsim::triton {

// Each element of each source is doubled, and a Select then takes from the two in turns.
ASCSIM_ROUTINE void interleave_rows(const Tile& dst, const Tile& a, const Tile& b,
                                    const Tile& scratch, Site site) {
  const int64_t count = a.columns.size;
  if (count == 0) return;
  if (!dst.is_aligned() || !a.is_aligned() || !b.is_aligned()) {
    return set_each(dst, site, [&](Position at) {
      return get(at.column % 2 == 0 ? a : b, {at.column / 2}, site);
    });
  }
  const Tile doubled = scratch.moved(round_up(count, 8) * scratch.block()).flat(2 * count);
  const auto double_into = [&](const Tile& pairs, const Tile& src) {
    repeat_column(pairs.shaped({count, 2}, {2, 1}), src.shaped({count, 1}, {1, 1}), scratch, site);
    barrier(site);
  };
  double_into(doubled, a);
  double_into(dst, b);
  const Tile turns = scratch.moved(scratch.block()).as(DataType::boolean).flat(2 * count);
  fill(turns.as_words(), tile<uint16_t>(0x5555), site);
  select_tiles(dst, turns, doubled, dst, scratch, site);
}

template <class T>
ASCSIM_ROUTINE void interleave(const Ub& a, const Ub& b, const Ub& dst, const Ub& scratch,
                               ASCSIM_SITE) {
  interleave_rows(tile<T>(dst), tile<T>(a), tile<T>(b), tile<T>(scratch), site);
}

// The even elements of a row, or the odd ones.
template <int channel, class T>
ASCSIM_ROUTINE void deinterleave(const Ub& src, const Ub& dst, ASCSIM_SITE) {
  const Tile to = tile<T>(dst);
  const Tile from = tile<T>(src);
  if (to.count() == 0) return;
  if (to.is_aligned() && from.is_aligned()) {
    return pack(to, from, channel == 0 ? Kept::even : Kept::odd, site);
  }
  copy_elements(to, from.from_column(channel).flat(to.columns.size, 2 * from.columns.stride), site);
}

// The compiler gives each element of a column a block, and calls this to put them side by side.
ASCSIM_ROUTINE void take_first_of_blocks(const Tile& dst, const Tile& src, Site site) {
  if (dst.count() == 0) return;
  // Each element of dst stands for a group of channels in src.
  const int64_t step = src.columns.stride * (src.columns.size / dst.columns.size);
  const Tile firsts = src.shaped(src.rows, {dst.columns.size, step});
  const bool has_one_step = dst.rows.size == 1 || src.rows.stride == dst.rows.stride * step;
  if (!has_one_step || step % src.block() != 0 || src.head() != 0 || dst.head() != 0 ||
      dst.columns.stride != 1) {
    return copy_elements(dst, firsts, site);
  }
  const int64_t count = (dst.rows.size - 1) * dst.rows.stride + dst.columns.size;
  pack(dst, src.shaped({count, step}, {1, 1}), Kept::all, site);
}

template <class T>
ASCSIM_ROUTINE void deinterleave_blocks(const Ub& src, const Ub& dst, ASCSIM_SITE) {
  take_first_of_blocks(tile<T>(dst), tile<T>(src), site);
}

}  // namespace ascsim::triton
