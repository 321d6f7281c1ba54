// Covers aligned tiles with one lane-wise call, in as few instructions as their shape allows.
#pragma once

#include "sim/ascendc/triton/engine/steps.h"

namespace ascsim::triton {

// dst = call(a, b). A source may be a scalar, have one row for all, or have a block for each row.
struct Lanewise {
  abi::Call call;
  Tile dst, a, b = {};
  abi::CastMode cast_mode = abi::CastMode::none;

  // For one row.
  ASCSIM_ROUTINE void in_one_instruction() const {
    const bool is_dense = a.columns.stride == 1 && b.columns.stride == 1;
    const int64_t count = dst.columns.size;
    if (!is_dense) set_counter_mode(true, call.site);
    abi::elementwise(call, is_dense ? first_lanes(count) : repeats_of(count), operand_of(dst),
                     operand_of(a), operand_of(b), {cast_mode});
    if (!is_dense) set_counter_mode(false, call.site);
  }

  // The repeats run down the rows or along them, whichever takes fewer instructions.
  ASCSIM_ROUTINE void by_repeats() const {
    const int64_t lanes = smaller(dst.repeat(), a.repeat());
    const int64_t rows = dst.rows.size;
    const int64_t whole = dst.columns.size / lanes;
    const int64_t tail = dst.columns.size % lanes;
    const bool reaches = reaches_next_row(dst) && reaches_next_row(a) && reaches_next_row(b);
    if (reaches && rows >= whole) {
      for (int64_t i = 0; i < whole; ++i) issue(0, i * lanes, lanes, rows, true);
    } else {
      for (int64_t row = 0; row < rows; ++row) issue(row, 0, lanes, whole, false);
    }
    if (tail == 0) return;
    for (int64_t row = 0; row < (reaches ? 1 : rows); ++row) {
      issue(row, whole * lanes, tail, reaches ? rows : 1, reaches);
    }
  }

  void run() const { dst.rank == 1 ? in_one_instruction() : by_repeats(); }

  ASCSIM_ROUTINE void issue(int64_t row, int64_t column, int64_t lanes, int64_t repeats,
                            bool down_the_rows) const {
    for (int64_t done = 0; done < repeats; done += kMostRepeats) {
      abi::Operand operands[3];
      int at = 0;
      for (const Tile* tile : {&dst, &a, &b}) {
        const int64_t along = repeats > 1 ? lanes * tile->columns.stride : 0;
        const int64_t stride = down_the_rows ? row_stride(*tile) : along;
        const int64_t start = row * row_stride(*tile) + column * tile->columns.stride;
        operands[at++] = operand_of(tile->moved(start + done * stride), stride);
      }
      abi::elementwise(call, repeats_of(lanes, smaller(kMostRepeats, repeats - done)), operands[0],
                       operands[1], operands[2], {cast_mode});
    }
  }

  static int64_t row_stride(const Tile& tile) { return tile.rows.size > 1 ? tile.rows.stride : 0; }
  static bool reaches_next_row(const Tile& tile) {
    return row_stride(tile) <= kLongestRepeatStride * tile.block();
  }
};

}  // namespace ascsim::triton
