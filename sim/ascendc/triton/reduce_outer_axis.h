// reduce, along an axis other than the last: the forms ra, ra0a1 and ara.
#pragma once

#include "sim/ascendc/triton/engine/folding.h"

namespace ascsim::triton {

// The rows of one plane become one row.
ASCSIM_ROUTINE void reduce_columns(const Folding& given, Tile dst, Tile src) {
  if (src.count() == 0) return;
  const int64_t columns = src.columns.size;
  const bool rounds = given.op == Op::add || given.op == Op::mul;
  const bool is_even = src.has_even_rows() && dst.columns.stride == 1 && src.head() == dst.head();
  const int64_t head =
      is_even && !(rounds && src.head() > 0) ? smaller(src.head(), columns) : columns;
  if (head > 0) {
    given.by_scalar_unit(dst.row(0).with_columns(0, head), src.shaped(src.columns, src.rows));
  }
  if (head == columns) return;
  dst = dst.from_column(head);
  src = src.from_column(head);
  const Folding folding = given.with_spare(src.rows.size * round_up(columns, src.block()) / 2);
  folding.halve(dst, folding.scratch.shaped(src.rows, src.columns), src, true, 1);
}

// The planes become one plane, one after the other.
ASCSIM_ROUTINE void reduce_planes(Folding folding, const Tile& dst, const Tile& src) {
  if (src.count() == 0) return;
  const Tile total = dst.plane(0);
  folding.spare = folding.scratch;
  compute(Op::bit_or, total, src.plane(0), src.plane(0), {}, folding.site);
  for (int64_t i = 1; i < src.planes.size; ++i) folding.fold(total, src.plane(i), total);
}

// In each plane, the rows become one. With many planes, each fold takes a row of them all.
ASCSIM_ROUTINE void reduce_rows_of_planes(const Folding& given, const Tile& dst, const Tile& src) {
  if (src.count() == 0) return;
  const int64_t planes = src.planes.size;
  const int64_t whole = power_of_two_in(src.rows.size);
  const int64_t folds = __builtin_ctzll(whole) + src.rows.size - whole;
  if (folds > planes || !src.is_aligned() || !dst.is_aligned()) {
    for (int64_t i = 0; i < planes; ++i) reduce_columns(given, dst.plane(i), src.plane(i));
    return;
  }
  const int64_t width = round_up(src.columns.size, src.block());
  const Folding folding = given.with_spare(whole / 2 * planes * width);
  const auto work = [&](int64_t row, int64_t rows_left) {
    if (rows_left == 1) return dst.across_planes(0);
    return folding.scratch.moved(row * planes * width).padded(planes, src.columns.size);
  };
  if (whole == 1) return copy_by_vector(work(0, 1), src.across_planes(0), given.site);
  int64_t left = whole / 2;
  const auto fold = [&](int64_t row, const Tile& a, const Tile& b) {
    if (row == 0 || given.op == Op::bit_xor) barrier(given.site);
    compute(given.op, work(row, left), a, b, folding.spare, given.site);
  };
  for (int64_t i = 0; i < left; ++i) fold(i, src.across_planes(i), src.across_planes(left + i));
  for (int64_t i = whole; i < src.rows.size; ++i) {
    fold(i % left, src.across_planes(i), work(i % left, left));
  }
  while (left > 1) {
    left /= 2;
    for (int64_t i = 0; i < left; ++i) fold(i, work(i, 2 * left), work(left + i, 2 * left));
  }
}

template <Op op, class T, class Number>
ASCSIM_ROUTINE void reduce_first_axis(const Ub& src, const Ub& dst, const Ub& scratch,
                                      Number identity, ASCSIM_SITE) {
  const Folding folding{op, tile<T>(scratch), tile<T>(identity), site};
  if (src.rank == 3) return reduce_planes(folding, tile<T>(dst), tile<T>(src));
  reduce_columns(folding, tile<T>(dst), tile<T>(src));
}

template <Op op, class T, class Number>
ASCSIM_ROUTINE void reduce_middle_axis(const Ub& src, const Ub& dst, const Ub& scratch,
                                       Number identity, ASCSIM_SITE) {
  reduce_rows_of_planes({op, tile<T>(scratch), tile<T>(identity), site}, tile<T>(dst),
                        tile<T>(src));
}

}  // namespace ascsim::triton
