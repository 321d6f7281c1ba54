// broadcast_scalar: one value in every element.
#pragma once

#include "sim/ascendc/triton/engine/elements.h"
#include "sim/ascendc/triton/engine/lanewise.h"

namespace ascsim::triton {

// Duplicate has no 64-bit form, so the low and the high words are written under alternating masks.
ASCSIM_ROUTINE void fill_wide_row(const Tile& row, uint64_t bits, Site site) {
  const Tile words = row.as(DataType::u32);
  const int64_t lanes = words.repeat();
  for (const int half : {1, 0}) {
    const Tile value = Tile::scalar(DataType::u32, bits >> 32 * half & UINT32_MAX);
    for (int64_t done = 0; done < words.columns.size;) {
      const int64_t left = words.columns.size - done;
      const int64_t repeats = left < lanes ? 1 : smaller(left / lanes, kMostRepeats);
      const uint64_t mask[2] = {0x5555555555555555U << half >> (lanes - smaller(left, lanes)), 0};
      abi::elementwise(ASCSIM_CALL(Duplicate), LaneMask(mask).times(repeats),
                       operand_of(words.moved(done)), operand_of(value));
      done += repeats * lanes;
    }
  }
}

ASCSIM_ROUTINE void fill(const Tile& dst, const Tile& value, Site site) {
  if (dst.count() == 0) return;
  if (!dst.is_aligned()) return copy_elements(dst, value, site);
  if (dst.planes.size > 1) {
    for (int64_t i = 0; i < dst.planes.size; ++i) fill(dst.plane(i), value, site);
  } else if (dst.bits() == 64) {
    for (int64_t i = 0; i < dst.rows.size; ++i) fill_wide_row(dst.row(i), value.first, site);
  } else if (dst.bits() == 1) {
    fill(dst.as_words(), Tile::scalar(DataType::u16, value.first != 0 ? UINT16_MAX : 0), site);
  } else if (dst.bits() == 8) {
    const int64_t pairs = dst.columns.size / 2;
    copy_elements(dst.from_column(2 * pairs), value, site);
    fill(dst.with_columns(0, 2 * pairs).as_words(),
         Tile::scalar(DataType::u16, (value.first & UINT8_MAX) * 0x0101), site);
  } else if (dst.rank > 1 && dst.columns.size <= dst.repeat()) {
    Lanewise{ASCSIM_CALL(Duplicate), dst, value}.by_repeats();
  } else {
    for (int64_t i = 0; i < dst.rows.size; ++i) {
      Lanewise{ASCSIM_CALL(Duplicate), dst.row(i), value}.in_one_instruction();
    }
  }
}

template <class T, class Number>
ASCSIM_ROUTINE void broadcast_scalar(Number value, const Ub& dst, ASCSIM_SITE) {
  fill(tile<T>(dst), tile<T>(value), site);
}

}  // namespace ascsim::triton
