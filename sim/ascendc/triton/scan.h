// cumsum and cumprod, down the rows. For the last axis, the compiler transposes or loops.
#pragma once

#include "sim/ascendc/triton/copy.h"

namespace ascsim::triton {

ASCSIM_ROUTINE void scan_rows(Op op, bool reverse, const Tile& dst, const Tile& src, Site site) {
  if (src.count() == 0) return;
  const auto row = [&](const Tile& tile, int64_t step) {
    const int64_t index = reverse ? tile.rows.size - 1 - step : step;
    return tile.rank == 3 ? tile.across_planes(index) : tile.row(index);
  };
  copy_tile(row(dst, 0), row(src, 0), site);
  for (int64_t step = 1; step < src.rows.size; ++step) {
    barrier(site);
    compute(op, row(dst, step), row(dst, step - 1), row(src, step), {}, site);
  }
}

template <Op op, bool reverse, class T>
ASCSIM_ROUTINE void scan(const Ub& src, const Ub& dst, ASCSIM_SITE) {
  scan_rows(op, reverse, tile<T>(dst), tile<T>(src), site);
}

}  // namespace ascsim::triton
