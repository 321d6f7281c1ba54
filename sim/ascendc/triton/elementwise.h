// The element-wise routines, such as vadd and vexp. A source is broadcast along any axis of size 1.
#pragma once

#include "sim/ascendc/triton/engine/operations.h"
#include "sim/ascendc/triton/fill.h"

namespace ascsim::triton {

inline bool is_column_of(const Tile& src, const Tile& dst) {
  return src.is_tensor() && src.columns.size == 1 && dst.columns.size > 1;
}

// How many of the first columns the vector unit cannot reach.
ASCSIM_ROUTINE int64_t columns_for_scalar_unit(const Tile& dst, const Tile& a, const Tile& b) {
  const int64_t head = dst.head();
  // The bytes of a word cannot be told apart, and bits that are broadcast have no instruction.
  bool reaches = dst.has_even_rows() && (dst.bits() > 1 || head == 0);
  for (const Tile* src : {&a, &b}) {
    if (!src->is_tensor()) continue;
    reaches &= src->head() == head;
    reaches &= is_column_of(*src, dst) ? src->columns.stride == 1 && head == 0 && dst.bits() > 1
                                       : src->has_even_rows();
  }
  return reaches ? smaller(head, dst.columns.size) : dst.columns.size;
}

// Gives a scalar, or each element of a column, a block of its own. `scratch` moves past them.
ASCSIM_ROUTINE Tile as_blocks(const Tile& src, Tile& scratch, Site site) {
  const int64_t rows = src.rows.size;
  const Tile blocks = scratch.padded(rows, scratch.block());
  if (!src.is_tensor()) {
    fill(blocks.row(0), src, site);
  } else if (rows > 1 && src.rows.stride == 1 && src.has_words() && src.head() == 0) {
    spread_to_blocks(blocks, src, rows, site);
  } else {
    for (int64_t i = 0; i < rows; ++i) fill(blocks.row(i), fetch_scalar(src, {0, i}, site), site);
  }
  barrier(site);
  scratch = scratch.moved((rows > 1 ? round_up(rows, 8) : 1) * scratch.block());
  return blocks.shaped(blocks.rows, {1, 0});
}

// For aligned operands of one plane.
ASCSIM_ROUTINE void compute_plane(Op op, const Tile& dst, Tile a, Tile b, Tile scratch, Site site) {
  const bool with_scalar = b.place == Tile::Place::scalar && takes_scalar(op);
  const Tile both = dst.rank == 1 ? scratch.flat(dst.columns.size)
                                  : scratch.padded(dst.rows.size, dst.columns.size);
  if (op == Op::bit_xor)
    scratch = scratch.moved(dst.rows.size * round_up(dst.columns.size, dst.block()));
  for (Tile* src : {&a, &b}) {
    const bool is_scalar = src->place == Tile::Place::scalar && !with_scalar;
    if (src->columns.stride != 0 && (is_scalar || is_column_of(*src, dst))) {
      *src = as_blocks(*src, scratch, site);
    }
  }
  if (!is_bitwise(op)) return Lanewise{call_of(op, with_scalar, site), dst, a, b}.run();

  const auto on_halves = [&](Op step, const Tile& to, const Tile& left, const Tile& right) {
    constexpr DataType kHalves = DataType::i16;
    Lanewise{call_of(step, false, site), to.as(kHalves), left.as(kHalves), right.as(kHalves)}.run();
  };
  if (op != Op::bit_xor) return on_halves(op, dst, a, b);
  on_halves(Op::bit_and, both, a, b);
  barrier(site);
  on_halves(Op::bit_not, both, both, {});
  barrier(site);
  on_halves(Op::bit_or, dst, a, b);
  barrier(site);
  on_halves(Op::bit_and, dst, both, dst);
}

// Where each row is one block, a whole plane serves as a row.
inline bool has_rows_of_one_block(const Tile& tile, const Tile& dst) {
  return tile.is_tensor() && tile.planes.size == dst.planes.size &&
         tile.columns.size == tile.block() &&
         (tile.rows.size == 1 || tile.rows.stride == tile.block());
}
inline Tile with_planes_as_rows(const Tile& tile, const Tile& dst) {
  return tile.shaped(tile.planes, {tile.rows.size * tile.block(), tile.rows.size == dst.rows.size});
}

// dst = op(a, b), where either source may be a scalar, and `b` may be absent.
ASCSIM_ROUTINE void compute(Op op, Tile dst, Tile a, Tile b, const Tile& scratch, Site site) {
  if (dst.count() == 0) return;
  if (const int64_t head = columns_for_scalar_unit(dst, a, b); head > 0) {
    const auto starts_before = [&](const Tile& src) {
      return src.is_tensor() && src.first < dst.first;
    };
    const auto value_at = [&](Position at) {
      const HeldElement left = get(a, at, site);
      return combine(op, dst.type, left, get(b, at, site), site);
    };
    set_each(dst.with_columns(0, head), site, value_at, starts_before(a) || starts_before(b));
    if (head == dst.columns.size) return;
    dst = dst.from_column(head);
    a = a.moved(head).with_columns(0, dst.columns.size);
    b = b.moved(head).with_columns(0, dst.columns.size);
  }
  if (dst.planes.size > 1 && has_rows_of_one_block(dst, dst) && has_rows_of_one_block(a, dst) &&
      has_rows_of_one_block(b, dst)) {
    return compute_plane(op, with_planes_as_rows(dst, dst), with_planes_as_rows(a, dst),
                         with_planes_as_rows(b, dst), scratch, site);
  }
  const bool shares_scratch = op == Op::bit_xor || is_column_of(a, dst) || is_column_of(b, dst) ||
                              !a.is_tensor() ||
                              (b.place == Tile::Place::scalar && !takes_scalar(op));
  for (int64_t i = 0; i < dst.planes.size; ++i) {
    if (i > 0 && shares_scratch) barrier(site);
    compute_plane(op, dst.plane(i), a.plane(i), b.plane(i), scratch, site);
  }
}

// A copy of exactly the tile's elements, which a DataCopy would round up to blocks.
inline void copy_by_vector(const Tile& dst, const Tile& src, Site site) {
  const bool has_max = dst.type == DataType::f32 || dst.type == DataType::f16;
  compute(has_max ? Op::max : Op::bit_or, dst, src, src, {}, site);
}

template <Op op, class T, class Left, class Right>
ASCSIM_ROUTINE void binary(const Left& a, const Right& b, const Ub& dst, const Ub& scratch = Ub(),
                           ASCSIM_SITE) {
  compute(op, tile<T>(dst), tile<T>(a), tile<T>(b), tile<T>(scratch), site);
}

template <Op op, class T>
ASCSIM_ROUTINE void unary(const Ub& src, const Ub& dst, const Ub& scratch = Ub(), ASCSIM_SITE) {
  compute(op, tile<T>(dst), tile<T>(src), {}, tile<T>(scratch), site);
}

}  // namespace ascsim::triton
