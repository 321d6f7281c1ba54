// transpose, of two axes of a tile.
#pragma once

#include "sim/ascendc/triton/engine/elements.h"

namespace ascsim::triton {

// The 16 blocks on one side of a TransDataTo5HD.
struct TransposedBlocks {
  abi::LocalRef refs[abi::kTransposeLists];

  // Block i lies `step` elements after block i - 1.
  TransposedBlocks(const Tile& tile, int64_t step) {
    for (int i = 0; i < abi::kTransposeLists; ++i) refs[i] = tile.ref(i * step);
  }
  // Two runs of eight such blocks, `apart` elements from each other, in turns or one after the
  // other.
  TransposedBlocks(const Tile& tile, int64_t step, int64_t apart, bool in_turns) {
    for (int i = 0; i < abi::kTransposeLists; ++i) {
      refs[i] = tile.ref(in_turns ? i / 2 * step + i % 2 * apart : i % 8 * step + i / 8 * apart);
    }
  }
};

struct TransposeRepeats {
  int64_t count;
  int64_t dst_stride;  // in blocks
  int64_t src_stride;
};

ASCSIM_ROUTINE void transpose_blocks(const TransposedBlocks& dst, const TransposedBlocks& src,
                                     TransposeRepeats repeats, Site site, bool dst_high = false,
                                     bool src_high = false) {
  if (repeats.count == 1) repeats = {1, 0, 0};  // a single repeat would start one stride on
  abi::transpose_blocks(ASCSIM_CALL(TransDataTo5HD), src.refs[0].type,
                        {dst.refs, nullptr, nullptr, dst_high, repeats.dst_stride},
                        {src.refs, nullptr, nullptr, src_high, repeats.src_stride}, repeats.count);
}

// Repeats over pieces of `height` rows, which is 32 for bytes, and 8 or 16 for 32-bit elements.
ASCSIM_ROUTINE void transpose_pieces(const Tile& dst, const Tile& src, int64_t height,
                                     TransposeRepeats repeats, Site site) {
  const int64_t to = dst.rows.stride;
  const int64_t from = src.rows.stride;
  if (src.bits() == 16) return transpose_blocks({dst, to}, {src, from}, repeats, site);
  if (src.bits() == 32 && height == 16) {
    return transpose_blocks({dst, to, 8, true}, {src, from}, repeats, site);
  }
  if (src.bits() == 32) {
    return transpose_blocks({dst, to, 8 * to, true}, {src, from, 8, false}, repeats, site);
  }
  for (const int lower : {0, 1}) {
    for (const int right : {0, 1}) {
      transpose_blocks({dst.moved(16 * right * to), to}, {src.moved(16 * lower * from), from},
                       repeats, site, lower != 0, right != 0);
    }
  }
}

// Four by four 64-bit elements. A first transpose gives each 16-bit part a block, the blocks are
// put in their new order, and a second transpose joins them again.
ASCSIM_ROUTINE void transpose_wide_piece(const Tile& dst, const Tile& src, const Tile& scratch,
                                         Site site) {
  const Tile first = scratch.as(DataType::u16);
  const int64_t block = first.block();
  const Tile second = first.moved(64 * block);
  copy_blocks(scratch.padded(4, 4), src.shaped({4, src.rows.stride}, {4, 1}), site);
  barrier(site);
  transpose_blocks({second, block}, {first, 4 * block}, {4, 16, 1}, site);
  barrier(site);
  for (int64_t row = 0; row < 4; ++row) {
    copy_blocks(first.moved(4 * row * block).shaped({4, 16 * block}, {4 * block, 1}),
                second.moved(16 * row * block).padded(4, 4 * block), site);
  }
  barrier(site);
  transpose_blocks({second, 4 * block}, {first, block}, {4, 1, 16}, site);
  barrier(site);
  copy_blocks(dst.shaped({4, dst.rows.stride}, {4, 1}), second.as(dst.type).padded(4, 4), site);
  barrier(site);
}

// Both axes are rounded up to blocks. The compiler pads both buffers for that.
ASCSIM_ROUTINE void transpose_plane(Tile dst, Tile src, const Tile& scratch, Site site) {
  if (src.count() == 0) return;
  const int64_t block = src.block();
  const int64_t rows = round_up(src.rows.size, block);
  int64_t columns = round_up(src.columns.size, block);
  const auto is_aligned = [](const Tile& tile) {
    return tile.is_aligned() && tile.rows.stride % tile.block() == 0;
  };
  const bool has_pairs = src.bits() != 32 || src.rows.stride % 16 == 0 || dst.rows.stride % 16 == 0;
  if (!is_aligned(dst) || !is_aligned(src) || !has_pairs || src.count() == 1) {
    return copy_elements(dst.shaped(dst.columns, dst.rows), src, site);
  }
  if (src.rows.size == 1) src.rows.stride = columns;
  if (dst.rows.size == 1) dst.rows.stride = rows;
  if (src.type == DataType::bf16) src.type = dst.type = DataType::u16;

  const int64_t height = src.bits() == 32 && rows % 16 == 0 ? 16 : block;
  const int64_t width = src.bits() == 32 && height == 8 ? 16 : block;
  columns = round_up(columns, width);
  const bool along_rows = rows / height <= columns / width;
  const int64_t most = src.bits() == 64 ? 1 : kMostRepeats;
  for (int64_t row = 0; row < rows; row += height * (along_rows ? 1 : most)) {
    for (int64_t column = 0; column < columns; column += width * (along_rows ? most : 1)) {
      const Tile to = dst.moved(column * dst.rows.stride + row);
      const Tile from = src.moved(row * src.rows.stride + column);
      if (src.bits() == 64) {
        transpose_wide_piece(to, from, scratch, site);
      } else if (along_rows) {
        const int64_t count = smaller(most, (columns - column) / width);
        transpose_pieces(to, from, height, {count, width * dst.rows.stride / block, width / block},
                         site);
      } else {
        const int64_t count = smaller(most, (rows - row) / height);
        transpose_pieces(to, from, height,
                         {count, height / block, height * src.rows.stride / block}, site);
      }
    }
  }
  barrier(site);
}

// The first axis with the last.
template <class T>
ASCSIM_ROUTINE void transpose_with_last_axis(const Ub& src, const Ub& dst, const Ub& scratch = Ub(),
                                             ASCSIM_SITE) {
  const Tile to = tile<T>(dst);
  const Tile from = tile<T>(src);
  if (from.rank == 2) return transpose_plane(to, from, tile<T>(scratch), site);
  for (int64_t i = 0; i < from.rows.size; ++i) {
    transpose_plane(to.across_planes(i), from.across_planes(i), tile<T>(scratch), site);
  }
}

// The first two of three axes.
template <class T>
ASCSIM_ROUTINE void transpose_without_last_axis(const Ub& src, const Ub& dst, ASCSIM_SITE) {
  Tile to = tile<T>(dst).with_planes_and_rows_swapped();
  Tile from = tile<T>(src);
  if (!to.is_aligned() || !from.is_aligned()) return copy_elements(to, from, site);
  if (from.planes.size >= from.rows.size) {
    to = to.with_planes_and_rows_swapped();
    from = from.with_planes_and_rows_swapped();
  }
  for (int64_t i = 0; i < from.planes.size; ++i) copy_blocks(to.plane(i), from.plane(i), site);
}

}  // namespace ascsim::triton
