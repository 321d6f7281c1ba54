// gather and flip, within one row.
#pragma once

#include "sim/ascendc/triton/engine/elements.h"
#include "sim/ascendc/triton/engine/lanewise.h"

namespace ascsim::triton {

ASCSIM_ROUTINE void gather_row(const Tile& dst, const Tile& src, const Tile& indices,
                               const Tile& scratch, Site site) {
  if (dst.count() == 0) return;
  if (src.count() == 1) return copy_elements(dst, src, site);
  if (!dst.is_aligned() || !indices.is_aligned()) {
    return set_each(dst, site, [&](Position at) {
      const HeldElement index = get(indices, at, site);
      const bool is_unwritten = index.unwritten_at != HeldElement::kWritten;
      return get(src, {is_unwritten ? 0 : static_cast<int32_t>(index.bits)}, site).also_from(index);
    });
  }
  // Gather takes addresses in bytes.
  const Tile addresses = scratch.flat(dst.columns.size);
  const Tile step = tile<int32_t>(src.columns.stride * size_of(src.type));
  Lanewise{ASCSIM_CALL(Muls), addresses, indices, step}.in_one_instruction();
  barrier(site);
  Lanewise{ASCSIM_CALL(Adds), addresses, addresses, tile<int32_t>(src.address())}
      .in_one_instruction();
  barrier(site);
  abi::move_by_offsets(ASCSIM_CALL(Gather), first_lanes(dst.columns.size), operand_of(dst),
                       in_ub(0, src.type), addresses.as_words().ref(), 0);
}

template <class T>
ASCSIM_ROUTINE void gather(const Ub& src, const Ub& indices, const Ub& dst, const Ub& scratch,
                           ASCSIM_SITE) {
  gather_row(tile<T>(dst), tile<T>(src), tile<int32_t>(indices), tile<int32_t>(scratch), site);
}

// The vendor's library has only a scalar loop for this.
template <class T>
ASCSIM_ROUTINE void flip(const Ub& src, const Ub& dst, ASCSIM_SITE) {
  const Tile row = tile<T>(src);
  const Tile last = row.with_columns(row.columns.size - 1, 1);
  copy_elements(tile<T>(dst), last.flat(row.columns.size, -row.columns.stride), site);
}

}  // namespace ascsim::triton
