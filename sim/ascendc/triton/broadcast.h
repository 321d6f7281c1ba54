// broadcast, along one axis of a tile.
#pragma once

#include "sim/ascendc/triton/fill.h"

namespace ascsim::triton {

// One row goes to every row. Rows that do not start at blocks are made in the scratch, and packed.
ASCSIM_ROUTINE void repeat_row(const Tile& dst, const Tile& src, const Tile& scratch, Site site) {
  if (dst.count() == 0) return;
  const bool is_packed = dst.head() == 0 && dst.has_packed_rows() && dst.bits() > 8;
  if (src.head() != 0 || src.columns.stride != 1 || !(dst.is_aligned() || is_packed)) {
    return copy_elements(dst, src, site);
  }
  if (dst.is_aligned()) return copy_rows(dst.as_words(), src.as_words(), site);
  if (dst.columns.size == 1)
    return fill(dst.flat(dst.rows.size), fetch_scalar(src, {}, site), site);
  const Tile rows = scratch.padded(dst.rows.size, dst.columns.size).as_words();
  copy_rows(rows, src.as_words(), site);
  barrier(site);
  pack(dst.as_words(), rows, Kept::all, site);
}

// One plane goes to every plane.
ASCSIM_ROUTINE void repeat_plane(const Tile& dst, const Tile& src, const Tile& scratch, Site site) {
  if (dst.count() == 0) return;
  if (dst.columns.stride == 1 && src.columns.stride == 1 && dst.rows.stride == src.rows.stride) {
    const Axis whole{(dst.rows.size - 1) * dst.rows.stride + dst.columns.size, 1};
    return repeat_row(dst.shaped(dst.planes, whole), src.shaped({}, whole), scratch, site);
  }
  if (!dst.is_aligned() || !src.is_aligned()) return copy_elements(dst, src, site);
  for (int64_t i = 0; i < dst.planes.size; ++i) {
    copy_rows(dst.plane(i).as_words(), src.plane(0).as_words(), site);
  }
}

// In each plane, one row goes to every row.
ASCSIM_ROUTINE void repeat_rows_of_planes(const Tile& dst, const Tile& src, Site site) {
  if (dst.count() == 0) return;
  if (!dst.is_aligned() || !src.is_aligned()) return copy_elements(dst, src, site);
  if (dst.has_words() && dst.columns.size == dst.block() && dst.has_packed_rows()) {
    return copy_rows(dst.shaped(dst.planes, {dst.rows.size * dst.block(), 1}),
                     src.shaped(src.planes, {1, 0}), site);
  }
  for (int64_t i = 0; i < dst.planes.size; ++i) {
    copy_rows(dst.plane(i).as_words(), src.plane(i).as_words(), site);
  }
}

// The scalar unit reads each row's element, and a Duplicate fills the row.
ASCSIM_ROUTINE void fill_rows(const Tile& dst, const Tile& src, Site site) {
  on_scalar_unit(PIPE_V, site, [&] {
    for (int64_t i = 0; i < dst.rows.size; ++i) {
      fill(dst.row(i), Tile::scalar(dst.type, get(src, {0, i}, site).bits), site);
    }
  });
}

// One column goes to every column.
ASCSIM_ROUTINE void repeat_column(const Tile& dst, const Tile& src, const Tile& scratch,
                                  Site site) {
  if (dst.count() == 0) return;
  const int64_t rows = dst.rows.size;
  const int64_t columns = dst.columns.size;
  const bool is_packed = dst.head() == 0 && dst.has_packed_rows();
  if (src.head() != 0 || !(dst.is_aligned() || (is_packed && dst.bits() > 8))) {
    return copy_elements(dst, src, site);
  }
  const bool spreads = rows > 1 && src.rows.stride == 1 && dst.has_words() && is_packed;
  if (dst.is_aligned()) {
    if (!spreads) return fill_rows(dst, src, site);
    const bool fits = rows % 8 == 0 && columns == dst.block();
    spread_to_blocks(fits ? dst : scratch, src, rows, site);
    barrier(site);
    if (!fits) copy_rows(dst, scratch.shaped({rows, dst.block()}, {1, 0}), site);
    return;
  }
  const Tile padded = scratch.padded(rows, columns);
  // A row longer than a block is made from blocks that dst holds meanwhile, if it has the room.
  if (spreads && columns <= dst.block()) {
    spread_to_blocks(padded, src, rows, site);
  } else if (spreads && round_up(rows, 8) * dst.block() <= dst.count()) {
    spread_to_blocks(dst, src, rows, site);
    barrier(site);
    copy_rows(padded, dst.shaped({rows, dst.block()}, {1, 0}), site);
  } else {
    fill_rows(padded, src, site);
  }
  barrier(site);
  pack(dst.as_words(), padded.as_words(), Kept::all, site);
}

template <class T>
ASCSIM_ROUTINE void broadcast_element(const Ub& src, const Ub& dst, const Ub& /*scratch*/ = Ub(),
                                      ASCSIM_SITE) {
  fill(tile<T>(dst), fetch_scalar(tile<T>(src), {}, site), site);
}

template <class T>
ASCSIM_ROUTINE void broadcast_first_axis(const Ub& src, const Ub& dst, const Ub& scratch = Ub(),
                                         ASCSIM_SITE) {
  (dst.rank == 3 ? repeat_plane : repeat_row)(tile<T>(dst), tile<T>(src), tile<T>(scratch), site);
}

template <class T>
ASCSIM_ROUTINE void broadcast_middle_axis(const Ub& src, const Ub& dst,
                                          const Ub& /*scratch*/ = Ub(), ASCSIM_SITE) {
  repeat_rows_of_planes(tile<T>(dst), tile<T>(src), site);
}

template <class T>
ASCSIM_ROUTINE void broadcast_last_axis(const Ub& src, const Ub& dst, const Ub& scratch = Ub(),
                                        ASCSIM_SITE) {
  repeat_column(tile<T>(dst), tile<T>(src), tile<T>(scratch), site);
}

}  // namespace ascsim::triton
