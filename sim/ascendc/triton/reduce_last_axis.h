// reduce, along the last axis: the forms r, ar and aar.
#pragma once

#include "sim/abi/system.h"
#include "sim/ascendc/triton/engine/folding.h"
#include "sim/ascendc/triton/engine/whole_reduce.h"

namespace ascsim::triton {

inline bool has_reduce_instruction(Op op, const Tile& src) {
  return is_float(src.type) && op != Op::mul;
}

// Folds each row of `src` into the one repeat of that row of `total`.
ASCSIM_ROUTINE void accumulate_repeats(const Folding& folding, const Tile& total, const Tile& src) {
  const Site site = folding.site;
  const int64_t lanes = src.repeat();
  const int64_t whole = src.columns.size / lanes;
  // With a repeat stride of 0, each repeat sees the one before, but only for some calls and types.
  const bool chains = !is_bitwise(folding.op) && src.type != DataType::i16;
  int64_t done = 0;
  if (chains && src.rows.size <= whole) {
    for (int64_t i = 0; i < src.rows.size; ++i) {
      for (int64_t repeat = 0; repeat < whole; repeat += kMostRepeats) {
        const abi::Operand sum = operand_of(total.row(i), 0);
        barrier(site);
        abi::elementwise(call_of(folding.op, false, site),
                         repeats_of(lanes, smaller(kMostRepeats, whole - repeat)), sum,
                         operand_of(src.row(i).moved(repeat * lanes)), sum);
      }
    }
    done = whole * lanes;
  }
  for (; done < src.columns.size; done += lanes) {
    const Tile part = total.with_columns(0, smaller(lanes, src.columns.size - done));
    folding.fold(part, src.with_columns(done, part.columns.size), part);
  }
}

// Sums of packed rows whose length is a power of two, and at most a block.
ASCSIM_ROUTINE void sum_packed_rows(const Tile& dst, Tile src, const Tile& scratch, Site site) {
  if (src.columns.size == src.block()) {
    return reduce_counted(ASCSIM_CALL_AS(BlockReduceSum, ReduceDataBlock), Op::add, dst, src,
                          src.count());
  }
  for (int64_t count = src.count(); count > dst.count(); count /= 2) {
    const Tile& sums = count == 2 * dst.count() ? dst : scratch;
    reduce_counted(ASCSIM_CALL_AS(PairReduceSum, ReducePairElem), Op::add, sums, src, count);
    barrier(site);
    src = sums;
  }
}

// Where no instruction reduces, each row is folded down to a block. The scalar unit then moves the
// upper half of each block aside for one more fold, until `goal` elements remain of each row.
ASCSIM_ROUTINE Tile fold_to_elements(Folding folding, const Tile& src, int64_t goal) {
  const Site site = folding.site;
  const int64_t rows = src.rows.size;
  const int64_t columns = src.columns.size;
  const int64_t block = src.block();
  const int64_t width = columns > block ? power_of_two_in(smaller(columns, src.repeat())) : block;
  folding = folding.with_spare(rows * smaller(src.repeat(), round_up(columns, block)));
  const Tile work = folding.scratch.padded(rows, width);
  if (columns > src.repeat() || columns <= block) {
    fill(work.flat(work.count()), folding.identity, site);
    accumulate_repeats(folding, work, src);
    if (width > block) folding.halve(work, work, work, false, block);
  } else {
    folding.halve(work, work, src, false, block);
  }
  for (int64_t left = block / 2; left >= goal; left /= 2) {
    const Tile upper = work.moved(work.count()).padded(rows, left);
    copy_elements(upper, work.with_columns(left, left), site);
    folding.fold(work.with_columns(0, left), upper, work.with_columns(0, left));
  }
  return work.with_columns(0, goal);
}

// The bitwise calls take 16-bit words. A wider element is several, and two bytes share one.
ASCSIM_ROUTINE void reduce_bitwise(const Folding& folding, const Tile& dst, const Tile& src) {
  const Site site = folding.site;
  const uint64_t identity = folding.op == Op::bit_and ? UINT16_MAX : 0;
  if (src.bits() == 8 && src.columns.size % 2 != 0) {
    copy_elements(src.with_columns(src.columns.size, 1), Tile::scalar(src.type, identity), site);
  }
  const Folding of_words{folding.op, folding.scratch.as(DataType::u16),
                         Tile::scalar(DataType::u16, identity), site};
  const Tile found = fold_to_elements(of_words, src.as(DataType::u16), ceil_div(src.bits(), 16));
  folding.by_scalar_unit(dst, found.as(src.type));
}

// `dst` is a row, with an element for each row of `src`.
ASCSIM_ROUTINE void reduce_rows(const Folding& folding, const Tile& dst, const Tile& src) {
  const Site site = folding.site;
  const int64_t columns = src.columns.size;
  if (src.count() == 0) return;
  hand_over(PIPE_V, PIPE_S, site);
  if (folding.op == Op::add && is_float(src.type) && src.has_packed_rows() && columns > 1 &&
      columns <= src.block() && columns == power_of_two_in(columns) && dst.is_aligned() &&
      src.head() == 0) {
    return sum_packed_rows(dst, src, folding.scratch, site);
  }
  if (!src.is_aligned()) return folding.by_scalar_unit(dst, src);
  if (is_bitwise(folding.op)) return reduce_bitwise(folding, dst, src);
  if (!has_reduce_instruction(folding.op, src)) {
    return folding.by_scalar_unit(dst, fold_to_elements(folding, src, 1));
  }
  if (columns <= src.repeat()) return reduce_short_rows(folding.op, dst, src, site);
  const int64_t whole = power_of_two_in(columns);
  const Tile work = folding.scratch.padded(src.rows.size, whole > src.repeat() ? whole / 2 : whole);
  folding.halve(work, work, src, false, src.repeat());
  reduce_short_rows(folding.op, dst, work.with_columns(0, src.repeat()), site);
}

// The maximum or minimum of one row of floats. The result comes back through a scalar register.
ASCSIM_ROUTINE void reduce_to_extreme(const Folding& folding, const Tile& dst, const Tile& src) {
  const Site site = folding.site;
  const int64_t head = src.columns.stride == 1 ? src.head() : src.columns.size;
  if (head >= src.columns.size) return folding.by_scalar_unit(dst, src);
  Tile rest = src.from_column(head);
  if (rest.columns.size > src.repeat()) {
    const Tile total = folding.scratch.flat(src.repeat());
    fill(total, folding.identity, site);
    accumulate_repeats(folding, total, rest);
    barrier(site);
    rest = total;
  }
  reduce_counted(whole_reduce_call(folding.op, site), folding.op, dst, rest, rest.columns.size);
  on_scalar_unit(PIPE_V, site, [&] {
    abi::simple_call("GetReduceMaxMinCount", false, site);
    if (head == 0) return;
    const HeldElement first = folding.fold_in_registers(src, 0, head);
    put(dst, {}, combine(folding.op, src.type, first, get(dst, {}, site), site), site);
  });
}

ASCSIM_ROUTINE void reduce_planes_of_rows(const Folding& folding, Tile dst, Tile src) {
  if (src.count() == 0) return;
  if (src.rank == 1 && has_reduce_instruction(folding.op, src) && folding.op != Op::add) {
    return reduce_to_extreme(folding, dst, src);
  }
  const int64_t rows = src.rows.size;
  if (src.planes.size > 1 && src.planes.stride == rows * src.rows.stride &&
      dst.planes.stride == rows * dst.rows.stride) {
    src = src.shaped({src.planes.size * rows, src.rows.stride}, src.columns);
    dst = dst.shaped({src.rows.size, dst.rows.stride}, dst.columns);
  } else if (src.planes.size > 1 && dst.rows.stride != 1 &&
             (dst.planes.stride == 1 || src.planes.size > rows)) {
    src = src.with_planes_and_rows_swapped();
    dst = dst.with_planes_and_rows_swapped();
  }
  for (int64_t i = 0; i < src.planes.size; ++i) {
    const Tile results = dst.plane(i).flat(src.rows.size, src.rows.size > 1 ? dst.rows.stride : 1);
    reduce_rows(folding, results, src.plane(i).shaped(src.rows, src.columns));
  }
}

template <Op op, class T, class Number>
ASCSIM_ROUTINE void reduce_last_axis(const Ub& src, const Ub& dst, const Ub& scratch,
                                     Number identity, ASCSIM_SITE) {
  reduce_planes_of_rows({op, tile<T>(scratch), tile<T>(identity), site}, tile<T>(dst),
                        tile<T>(src));
}

}  // namespace ascsim::triton
