// What a bitonic network works on, and how vector calls reach half of it.
#pragma once

#include "tile.h"

namespace vector_ops::sorting {

__aicore__ inline uint32_t Log2(uint32_t powerOfTwo) {
  uint32_t bits = 0;
  while (powerOfTwo >> bits > 1) {
    ++bits;
  }
  return bits;
}

__aicore__ inline void KeepLowBits(const LocalTensor<uint32_t>& words, uint32_t bits,
                                   uint32_t count) {
  AscendC::ShiftLeft(words, words, 32 - bits, count);
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::ShiftRight(words, words, 32 - bits, count);
  AscendC::PipeBarrier<PIPE_V>();
}

// Keys, and the position in the tile that each came from. A stage reads one pair of planes and
// writes the other.
struct NetworkData {
  LocalTensor<int32_t> keys;
  LocalTensor<int32_t> positions;
  LocalTensor<int32_t> nextKeys;
  LocalTensor<int32_t> nextPositions;
  uint32_t count;

  // Once the stage has finished.
  __aicore__ inline void Advance() {
    AscendC::PipeBarrier<PIPE_V>();
    *this = {nextKeys, nextPositions, keys, positions, count};
  }
};

__aicore__ inline NetworkData InPlanes(const Scratch& scratch, const Tile& tile) {
  return {scratch.Plane(0), scratch.Plane(1), scratch.Plane(2), scratch.Plane(3), tile.count};
}

// The elements whose place has one bit clear, in as few calls as the 8-bit strides allow. Their
// partners, which have that bit set, are the same calls moved on by the bit's value.
struct LowerHalf {
  uint32_t calls;
  uint32_t callStride;  // in elements
  uint8_t repeats;
  uint8_t repeatStride;  // in blocks
  uint64_t lanes[2];
};

__aicore__ inline LowerHalf LowerHalfOf(uint32_t count, uint32_t bit) {
  constexpr uint8_t kAdjacent = kRepeatBytes / kBlockBytes;
  if (bit < kFloatLanes) {
    const uint64_t alternate = UINT64_MAX / ((uint64_t{1} << bit) + 1);  // `bit` on, `bit` off
    return {1, 0, static_cast<uint8_t>(count / kFloatLanes), kAdjacent, {alternate, 0}};
  }
  const uint8_t groups = count / (2 * bit);
  const uint8_t vectors = bit / kFloatLanes;  // in the lower half of a group
  const uint32_t groupBlocks = 2 * bit / kFloatsPerBlock;
  if (vectors < groups && groupBlocks <= UINT8_MAX) {
    return {vectors, kFloatLanes, groups, static_cast<uint8_t>(groupBlocks), {UINT64_MAX, 0}};
  }
  return {groups, 2 * bit, vectors, kAdjacent, {UINT64_MAX, 0}};
}

// Negates the keys whose place has `bit` set.
__aicore__ inline void NegateUpperHalf(const NetworkData& data, uint32_t bit) {
  LowerHalf part = LowerHalfOf(data.count, bit);
  uint32_t at = bit;
  if (bit < kFloatLanes) {  // the mask moves instead of the address, which must be a block's
    part.lanes[0] <<= bit;
    at = 0;
  }
  for (uint32_t call = 0; call < part.calls; ++call, at += part.callStride) {
    AscendC::Muls(data.keys[at], data.keys[at], -1, part.lanes, part.repeats,
                  {1, 1, part.repeatStride, part.repeatStride});
  }
  AscendC::PipeBarrier<PIPE_V>();
}

}  // namespace vector_ops::sorting
