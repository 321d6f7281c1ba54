// vcast to int8_t, keeping the low bits. No instruction does that, so the bytes are transposed,
// the rows of low bytes are picked out, and those are transposed back.
#pragma once

#include "sim/ascendc/triton/copy.h"
#include "sim/ascendc/triton/transpose.h"

namespace ascsim::triton {

// A transpose takes 32 rows at a time. The compiler pads both buffers for that.
ASCSIM_ROUTINE void keep_low_bytes(const Tile& dst, const Tile& src, const Tile& scratch,
                                   Site site) {
  const int64_t rows = src.rows.size;
  const int64_t columns = src.columns.size;
  const int64_t size = size_of(src.type);
  const Tile space = scratch.as(dst.type);
  const Tile all = space.padded(columns * size, rows);
  const Tile low = space.moved(space.columns.size / 2).padded(columns, rows);
  transpose_plane(all, src.as(dst.type), {}, site);
  copy_blocks(low, all.shaped({columns, size * all.rows.stride}, all.columns), site);
  barrier(site);
  if (dst.rows.stride == round_up(columns, dst.block())) return transpose_plane(dst, low, {}, site);
  transpose_plane(space.padded(rows, columns), low, {}, site);
  copy_plane(dst, space.padded(rows, columns), site);
}

ASCSIM_ROUTINE void narrow_to_bytes(const Tile& dst, const Tile& src, const Tile& scratch,
                                    Site site) {
  if (dst.count() == 0) return;
  if (!dst.is_aligned() || !src.is_aligned()) return copy_elements(dst, src, site);
  if (dst.rank > 1 && src.rows.stride * src.block() < 1024) {
    return keep_low_bytes(dst, src, scratch, site);
  }
  const int64_t columns = smaller(dst.columns.size, dst.block());
  const int64_t rows = ceil_div(dst.columns.size, dst.block());
  for (int64_t i = 0; i < dst.rows.size; ++i) {
    keep_low_bytes(dst.row(i).padded(rows, columns), src.row(i).padded(rows, columns), scratch,
                   site);
  }
}

template <class From>
ASCSIM_ROUTINE void cast_to_bytes(const Ub& src, const Ub& dst, const Ub& scratch, int64_t /*mode*/,
                                  ASCSIM_SITE) {
  narrow_to_bytes(tile<int8_t>(dst), tile<From>(src), tile<From>(scratch), site);
}

}  // namespace ascsim::triton
