// vsel, and vcast from bool, which selects between one and zero.
#pragma once

#include "sim/ascendc/triton/fill.h"

namespace ascsim::triton {

// Select takes only half and float, which other types of their size pass as.
inline Tile as_selectable(Tile tile) {
  tile.type = tile.bits() == 16 ? DataType::f16 : DataType::f32;
  return tile;
}

// Select finds its bits, or its scalar, through the compare register, which is loaded from UB.
// The vector pipe drains first, so the blocks of an earlier Select are then free.
ASCSIM_ROUTINE void load_compare_register(const Tile& block, const Tile& value, Site site) {
  copy_elements(block.as(value.type).flat(1), value, site);
  abi::set_compare_register(block.ref(), site);
}

inline void point_select_at(const Tile& bits, const Tile& block, Site site) {
  load_compare_register(block, Tile::scalar(DataType::u64, bits.address()), site);
}

// With no `b`, the scalar is in the compare register. With no `bits`, their address is.
ASCSIM_ROUTINE void issue_select(const Tile& dst, const Tile* bits, const Tile& a, const Tile& b,
                                 Site site) {
  const abi::LocalRef choices = in_ub(bits != nullptr ? bits->address() : 0, DataType::u8);
  set_counter_mode(true, site);
  abi::select(ASCSIM_CALL(Select), repeats_of(dst.columns.size), operand_of(as_selectable(dst)),
              bits != nullptr ? &choices : nullptr, operand_of(as_selectable(a)),
              operand_of(as_selectable(b)),
              b.is_tensor() ? abi::SelectMode::tensor_tensor : abi::SelectMode::tensor_scalar);
  set_counter_mode(false, site);
}

ASCSIM_ROUTINE void select_by_scalar_unit(const Tile& dst, const Tile& condition, const Tile& a,
                                          const Tile& b, Site site) {
  set_each(dst, site, [&](Position at) {
    const HeldElement choice = get(condition, at, site);
    const HeldElement first = get(a, at, site);
    const HeldElement second = get(b, at, site);
    abi::integer_operations(1, site);
    return (choice.bits != 0 ? first : second).also_from(choice);
  });
}

inline bool suits_select(const Tile& tile) {
  return tile.head() == 0 && (tile.columns.stride == 1 || tile.count() == 1);
}

// dst = condition ? a : b, for one row. The scratch has a block, and one more for each scalar.
ASCSIM_ROUTINE void select_tiles(const Tile& dst, const Tile& condition, Tile a, Tile b,
                                 const Tile& scratch, Site site) {
  if (dst.count() == 0) return;
  if (!dst.has_words() || !suits_select(dst) || !suits_select(condition) || !suits_select(a) ||
      !suits_select(b)) {
    return select_by_scalar_unit(dst, condition, a, b, site);
  }
  point_select_at(condition, scratch, site);
  Tile block = scratch.flat(scratch.block());
  for (Tile* src : {&a, &b}) {
    if (src->is_tensor()) {
      src->columns.stride = 1;
    } else {
      block = block.moved(block.block());
      fill(block, *src, site);
      *src = block.flat(1, 0);
    }
  }
  barrier(site);
  issue_select(dst.flat(dst.columns.size), nullptr, a, b, site);
}

// The scratch has three blocks.
ASCSIM_ROUTINE void cast_bits(const Tile& dst, const Tile& bits, const Tile& one,
                              const Tile& scratch, Site site) {
  constexpr int64_t kMostWithScalar = 252 * 64;
  const Tile zero = Tile::scalar(dst.type, 0);
  if (dst.count() == 0) return;
  if (!dst.is_aligned() || !bits.is_aligned()) {
    return select_by_scalar_unit(dst, bits, one, zero, site);
  }
  const Tile ones = scratch.flat(scratch.block());
  for (int64_t i = 0; i < dst.rows.size; ++i) {
    const Tile row = bits.row(i);
    if (dst.columns.size > kMostWithScalar) {
      select_tiles(dst.row(i), row, one, zero, scratch, site);
    } else {
      load_compare_register(ones.moved(ones.block()), zero, site);
      fill(ones, one, site);
      barrier(site);
      issue_select(dst.row(i), &row, ones.flat(1, 0), {}, site);
    }
  }
}

template <class T, class Left, class Right>
ASCSIM_ROUTINE void select(const Ub& condition, const Left& a, const Right& b, const Ub& dst,
                           const Ub& scratch = Ub(), ASCSIM_SITE) {
  select_tiles(tile<T>(dst), tile<bool>(condition), tile<T>(a), tile<T>(b), tile<T>(scratch), site);
}

template <class To>
ASCSIM_ROUTINE void cast_from_bool(const Ub& src, const Ub& dst, const Ub& scratch,
                                   int64_t /*mode*/, ASCSIM_SITE) {
  cast_bits(tile<To>(dst), tile<bool>(src), tile<To>(1), tile<To>(scratch), site);
}

}  // namespace ascsim::triton
