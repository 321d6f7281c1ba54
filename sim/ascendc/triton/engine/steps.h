// The Ascend C calls that several families issue. Each enters the runtime as its typed form does.
#pragma once

#include "sim/abi/copies.h"
#include "sim/abi/sync.h"
#include "sim/abi/vector_move.h"
#include "sim/ascendc/triton/engine/tile.h"
#include "sim/ascendc/vector/operands.h"

namespace ascsim::triton {

inline constexpr int64_t kMostBursts = 4095;

inline void barrier(Site site) { abi::pipe_barrier(PIPE_V, site); }

// The compiler may put a result over its own source, and then loop over the rows with no barrier.
// A row's result may lie where an earlier row was read.
inline void await_earlier_rows(const Ub& dst, const Ub& src, Site site) {
  if (dst.address == src.address && dst.offset > 0) barrier(site);
}

// What `to` does next waits for all that `from` has been given.
ASCSIM_ROUTINE void hand_over(pipe_t from, pipe_t to, Site site) {
  abi::set_flag({from, to}, kLibraryEvent, site);
  abi::wait_flag({from, to}, kLibraryEvent, site);
}

inline void set_counter_mode(bool counts, Site site) {
  abi::set_mask_mode(counts ? "SetMaskCount" : "SetMaskNorm", counts, site);
}

inline abi::Extent repeats_of(int64_t lanes, int64_t repeats = 1) {
  return LaneMask(lanes).times(repeats);
}

// `repeat_stride` is in elements.
ASCSIM_ROUTINE abi::Operand operand_of(const Tile& tile, int64_t repeat_stride) {
  using Kind = abi::Operand::Kind;
  if (tile.place == Tile::Place::nowhere) return {};
  if (tile.place == Tile::Place::scalar) {
    return {Kind::scalar, in_ub(0, tile.type), {}, static_cast<uint64_t>(tile.first)};
  }
  return {Kind::tensor, tile.ref(), {tile.columns.stride, repeat_stride / tile.block()}};
}

// With repeats that follow one another along its row.
inline abi::Operand operand_of(const Tile& tile) {
  return operand_of(tile, tile.repeat() * tile.columns.stride);
}

// A DataCopy within UB, of each row's whole blocks.
ASCSIM_ROUTINE void copy_blocks(const Tile& dst, const Tile& src, Site site) {
  const int64_t blocks = ceil_div(src.columns.size, src.block());
  const int64_t source_gap = src.rows.stride / src.block() - blocks;
  const int64_t destination_gap = dst.rows.stride / dst.block() - blocks;
  const int64_t most = source_gap < 0 || destination_gap < 0 ? 1 : kMostBursts;
  for (int64_t row = 0; row < src.rows.size; row += most) {
    const int64_t bursts = smaller(most, src.rows.size - row);
    abi::copy(dst.ref(row * dst.rows.stride), src.ref(row * src.rows.stride),
              {abi::Bursts::Form::blocks, bursts, blocks, source_gap, destination_gap}, site);
  }
}

// A Copy in counter mode, where each repeat is a whole row. A `src` of one row goes to every row.
ASCSIM_ROUTINE void copy_rows(const Tile& dst, const Tile& src, Site site) {
  constexpr int64_t kLongestStride = 4095;
  const int64_t source_stride = src.rows.size > 1 ? src.rows.stride : 0;
  const bool reaches = dst.rows.stride <= kLongestStride * dst.block() &&
                       source_stride <= kLongestStride * src.block();
  const int64_t most = reaches ? kMostRepeats : 1;
  set_counter_mode(true, site);
  for (int64_t row = 0; row < dst.rows.size; row += most) {
    abi::copy_lanes(ASCSIM_CALL(Copy),
                    repeats_of(dst.columns.size, smaller(most, dst.rows.size - row)),
                    operand_of(dst.moved(row * dst.rows.stride), reaches ? dst.rows.stride : 0),
                    operand_of(src.moved(row * source_stride), reaches ? source_stride : 0));
  }
  set_counter_mode(false, site);
}

// Brcb: each of `count` adjacent elements fills a block. It writes eight blocks at a time.
ASCSIM_ROUTINE void spread_to_blocks(const Tile& dst, const Tile& src, int64_t count, Site site) {
  const int64_t most = src.bits() == 16 ? kMostRepeats - 1 : kMostRepeats;  // keeps src aligned
  const int64_t repeats = ceil_div(count, 8);
  for (int64_t done = 0; done < repeats; done += most) {
    abi::broadcast_blocks(ASCSIM_CALL(Brcb), operand_of(dst.moved(done * dst.repeat()).flat(1)),
                          src.ref(8 * done), smaller(most, repeats - done));
  }
}

// GatherMask's built-in patterns.
enum class Kept : uint8_t { even = 1, odd = 2, first_of_four = 3, all = 7 };

// Puts the kept elements of `src`, whose rows start at blocks, side by side.
ASCSIM_ROUTINE void pack(const Tile& dst, const Tile& src, Kept kept, Site site) {
  const Tile pattern = Tile::scalar(DataType::u8, static_cast<uint64_t>(kept));
  abi::gather_masked(ASCSIM_CALL(GatherMask), dst.ref(),
                     {operand_of(src, src.rows.size > 1 ? src.rows.stride : 0), operand_of(pattern),
                      true, src.columns.size, src.rows.size});
}

}  // namespace ascsim::triton
