// What the reductions share: folding a tile in halves, on the vector unit or on the scalar unit.
#pragma once

#include "sim/ascendc/triton/elementwise.h"

namespace ascsim::triton {

struct Folding {
  Op op;
  Tile scratch;
  Tile identity;
  Site site;
  Tile spare = {};  // what an exclusive or needs for itself

  // An exclusive or takes the first `elements` of the scratch.
  Folding with_spare(int64_t elements) const {
    if (op != Op::bit_xor) return *this;
    return {op, scratch.moved(round_up(elements, scratch.block())), identity, site, scratch};
  }

  ASCSIM_ROUTINE void fold(const Tile& dst, const Tile& a, const Tile& b) const {
    barrier(site);
    compute(op, dst, a, b, spare, site);
  }

  // The rows of `src`, or its columns, become `goal` of them, which is a power of two. The first
  // fold goes from `src` to `work`, and the last to `dst`.
  ASCSIM_ROUTINE void halve(const Tile& dst, Tile work, const Tile& src, bool rows,
                            int64_t goal) const {
    const auto part = [&](const Tile& tile, int64_t start, int64_t size) {
      return rows ? tile.with_rows(start, size) : tile.with_columns(start, size);
    };
    const int64_t count = rows ? src.rows.size : src.columns.size;
    const int64_t whole = power_of_two_in(count);
    int64_t left = whole > goal ? whole / 2 : whole;
    if (left == goal) work = dst;
    if (whole > goal) {
      fold(part(work, 0, left), part(src, 0, left), part(src, left, left));
    } else {
      barrier(site);
      copy_by_vector(part(work, 0, left), part(src, 0, left), site);
    }
    for (int64_t start = whole; start < count; start += left) {
      const int64_t size = smaller(left, count - start);
      fold(part(work, 0, size), part(src, start, size), part(work, 0, size));
    }
    while (left > goal) {
      left /= 2;
      fold(part(left == goal ? dst : work, 0, left), part(work, 0, left), part(work, left, left));
    }
  }

  // One row, by the scalar unit. A long sum or product folds in halves through the scratch, so
  // that it rounds as the vector path does.
  ASCSIM_ROUTINE HeldElement fold_elements(Tile row) const {
    const bool rounds = op == Op::add || op == Op::mul;
    const int64_t count = row.columns.size;
    if (!rounds || count < row.repeat() || power_of_two_in(count) / 2 > scratch.columns.size) {
      return fold_in_registers(row, 0, count);
    }
    const Tile work = scratch.flat(power_of_two_in(count) / 2);
    for (int64_t left = work.columns.size; left > 0; left /= 2) {
      for (int64_t i = 0; i < left; ++i) {
        HeldElement total = get(row, {i}, site);
        for (int64_t next = i + left; next < row.columns.size; next += left) {
          total = combine(op, row.type, total, get(row, {next}, site), site);
        }
        put(work, {i}, total, site);
      }
      row = work.flat(left);
    }
    return get(work, {}, site);
  }

  ASCSIM_ROUTINE HeldElement fold_in_registers(const Tile& row, int64_t start,
                                               int64_t count) const {
    if (count == 1) return get(row, {start}, site);
    const int64_t half = power_of_two_in(count - 1);
    const HeldElement first = fold_in_registers(row, start, half);
    return combine(op, row.type, first, fold_in_registers(row, start + half, count - half), site);
  }

  // Each row of `src` gives one element of `dst`, which is a row.
  ASCSIM_ROUTINE void by_scalar_unit(const Tile& dst, const Tile& src) const {
    set_each(dst, site, [&](Position at) { return fold_elements(src.row(at.column)); });
  }
};

}  // namespace ascsim::triton
