// vsel whose condition is a tensor of int8_t.
#pragma once

#include "sim/ascendc/triton/cast.h"
#include "sim/ascendc/triton/compare.h"
#include "sim/ascendc/triton/select.h"

namespace ascsim::triton {

// A 64-bit element is selected as two words, so each byte of the condition has to become two bits.
// It is widened to 32 bits and copied into both halves, and the halves are compared with zero.
ASCSIM_ROUTINE void select_wide(const Tile& dst, const Tile& condition, const Tile& a,
                                const Tile& b, const Tile& scratch, Site site) {
  if (dst.count() == 0) return;
  if (!dst.is_aligned() || !condition.is_aligned() || !a.is_aligned() || !b.is_aligned()) {
    return select_by_scalar_unit(dst, condition, a, b, site);
  }
  const int64_t count = dst.columns.size;
  const Tile words = scratch.as(DataType::i32).flat(count);
  const Tile halves = words.moved(round_up(count, words.block())).as(DataType::f16).flat(count);
  const Tile bits = halves.as(DataType::boolean).flat(2 * count);
  cast_tile(halves, condition, 0, site);
  barrier(site);
  cast_tile(words, halves, 0, site);
  barrier(site);
  Lanewise{ASCSIM_CALL(Muls), words, words, tile<int32_t>(0x10001)}.in_one_instruction();
  barrier(site);
  compare_tiles(Comparison::ne, bits, words.as(DataType::f16), tile<half>(0), site);
  select_tiles(dst.as_words(), bits, a.as_words(), b.as_words(), words.as_words(), site);
}

// For narrower types, the bytes only hold packed bits.
template <class T>
ASCSIM_ROUTINE void select_by_bytes(const Ub& condition, const Ub& a, const Ub& b, const Ub& dst,
                                    const Ub& scratch = Ub(), ASCSIM_SITE) {
  const Tile bytes = tile<int8_t>(condition);
  if constexpr (sizeof(T) == 8) {
    select_wide(tile<T>(dst), bytes, tile<T>(a), tile<T>(b), tile<T>(scratch), site);
  } else {
    select_tiles(tile<T>(dst), bytes.as(DataType::boolean), tile<T>(a), tile<T>(b),
                 tile<T>(scratch), site);
  }
}

}  // namespace ascsim::triton
