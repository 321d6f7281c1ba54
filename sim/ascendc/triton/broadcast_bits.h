// broadcast of a column of bool.
#pragma once

#include "sim/ascendc/triton/broadcast.h"
#include "sim/ascendc/triton/select.h"

namespace ascsim::triton {

// Where the bits lie side by side, a Select turns each into a word, and the words are broadcast.
ASCSIM_ROUTINE void broadcast_bit_column(const Ub& src, const Ub& dst, const Ub& scratch = Ub(),
                                         ASCSIM_SITE) {
  const Tile to = tile<bool>(dst);
  const Tile from = tile<bool>(src);
  if (to.count() == 0 || !to.is_aligned() || !to.has_packed_rows() || from.head() != 0 ||
      from.rows.stride != 1) {
    return repeat_column(to, from, {}, site);
  }
  const int64_t rows = to.rows.size;
  const Tile blocks = tile<bool>(scratch).as_words();
  const Tile ones = blocks.moved(round_up(rows, 8) * blocks.block());
  const Tile words = ones.moved(2 * blocks.block()).flat(rows);
  cast_bits(words, from.flat(rows), tile<uint16_t>(UINT16_MAX), ones, site);
  barrier(site);
  repeat_column(to.as_words(), words.shaped({rows, 1}, {1, 1}), blocks, site);
}

}  // namespace ascsim::triton
