// copy_ubuf_to_ubuf, which the slices of a tensor come to.
#pragma once

#include "sim/ascendc/triton/elementwise.h"
#if __NPU_ARCH__ == 3510
#include "sim/ascendc/triton/engine/unaligned_rows.h"
#endif

namespace ascsim::triton {

// For aligned tiles of one plane.
ASCSIM_ROUTINE void copy_plane(const Tile& dst, const Tile& src, Site site) {
  const int64_t columns = src.columns.size;
  if (columns % src.block() == 0) return copy_blocks(dst, src, site);
  // A vector call moves pairs of bytes, and the byte after the last may be in use.
  const int64_t paired = src.bits() == 8 ? columns / 2 * 2 : columns;
  copy_by_vector(dst.with_columns(0, paired), src.with_columns(0, paired), site);
  copy_elements(dst.from_column(paired), src.from_column(paired), site);
}

// Whether dst's rows follow one another with no gap, and src's in one of the two ways that lets
// whole planes move at once.
inline bool can_pack_planes(const Tile& dst, const Tile& src) {
  const bool both_packed = src.has_packed_rows() && !dst.steps_by_blocks(dst.rows);
  return dst.rank > 1 && dst.has_packed_rows() && dst.head() == 0 && src.head() == 0 &&
         dst.steps_by_blocks(dst.planes) && src.steps_by_blocks(src.planes) &&
         (both_packed || (src.has_even_rows() && src.has_words()));
}

ASCSIM_ROUTINE void pack_plane(const Tile& dst, const Tile& src, Site site) {
  if (!src.has_even_rows()) return copy_plane(dst.flat(dst.count()), src.flat(src.count()), site);
  const int64_t most = kMostRepeats / dst.block() * dst.block();  // keeps dst aligned
  for (int64_t row = 0; row < src.rows.size; row += most) {
    const int64_t rows = smaller(most, src.rows.size - row);
    pack(dst.with_rows(row, rows), src.with_rows(row, rows), Kept::all, site);
  }
}

ASCSIM_ROUTINE void copy_tile(Tile dst, Tile src, Site site) {
  if (src.count() == 0) return;
  if (src.bits() == 1) {
    const auto has_bytes = [](const Tile& tile) {
      return tile.columns.stride == 1 &&
             (tile.first | tile.rows.stride | tile.planes.stride) % 8 == 0;
    };
    if (!has_bytes(dst) || !has_bytes(src)) return copy_elements(dst, src, site);
    return copy_tile(dst.as(DataType::i8), src.as(DataType::i8), site);
  }
  if (src.count() == 1 && src.rank > 1) return copy_tile(dst.flat(1), src.flat(1), site);
#if __NPU_ARCH__ == 3510
  if (dst.columns.stride == 1 && src.columns.stride == 1 &&
      !(dst.is_aligned() && src.is_aligned() && src.columns.size % src.block() == 0)) {
    return copy_unaligned_rows(dst, src, site);
  }
#else
  if (can_pack_planes(dst, src)) {
    for (int64_t i = 0; i < src.planes.size; ++i) pack_plane(dst.plane(i), src.plane(i), site);
    return;
  }
#endif
  const bool is_even = dst.has_even_rows() && src.has_even_rows() && dst.head() == src.head();
  const int64_t head = is_even ? smaller(src.head(), src.columns.size) : src.columns.size;
  copy_elements(dst.with_columns(0, head), src.with_columns(0, head), site);
  if (head == src.columns.size) return;
  dst = dst.from_column(head);
  src = src.from_column(head);
  if (src.planes.size > src.rows.size) {
    dst = dst.with_planes_and_rows_swapped();
    src = src.with_planes_and_rows_swapped();
  }
  for (int64_t i = 0; i < src.planes.size; ++i) copy_plane(dst.plane(i), src.plane(i), site);
}

template <class T>
ASCSIM_ROUTINE void copy(const Ub& src, const Ub& dst, ASCSIM_SITE) {
  copy_tile(tile<T>(dst), tile<T>(src), site);
}

// With one axis, the compiler also passes a way to pad, and a value.
template <class T, class Value>
void copy(const Ub& src, const Ub& dst, int64_t pad_mode, Value /*padding*/, ASCSIM_SITE) {
  if (pad_mode != 0) abi::not_modelled("a padded copy within UB", site);
  copy<T>(src, dst, site);
}

}  // namespace ascsim::triton
