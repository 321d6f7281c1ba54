// Moves lanes about, whatever they hold. Lanes have 1, 2, 4 or 8 bytes. A flag is the lowest bit
// of a byte. Results do not overlap sources, unless it is said.
#pragma once

#include <cstddef>
#include <cstdint>

#include "sim/isa/byte_mask.h"

namespace ascsim::shuffle {

// One narrow lane within each wide one. `wide` is a multiple of `narrow`.
struct Slot {
  int narrow = 1;  // bytes
  int wide = 1;
  int position = 0;  // in narrow lanes
};

void fill(std::byte* to, std::uint64_t element, int size, int lanes);

// From the slot of each wide lane.
void pick(std::byte* to, const std::byte* from, Slot slot, int lanes);
// Into the slot of each wide lane, whose other bytes become zero.
void spread(std::byte* to, const std::byte* from, Slot slot, int lanes);
// even[0], odd[0], even[1], ... for `lanes` lanes of each, of at most 4 bytes.
void interleave(std::byte* to, const std::byte* even, const std::byte* odd, int size, int lanes);

// For one vector: a lane comes from `on` if the byte of `flags` that lies `offset` bytes into the
// lane is set, and otherwise from `off`. `to` may be exactly any source.
void blend(std::byte* to, const std::byte* on, const std::byte* off, const std::byte* flags,
           int size, int offset = 0);

// Copies the `chosen` bytes of each of `count` vectors. Those of `from` lie side by side.
void copy_chosen(std::byte* to, std::int64_t to_stride, const std::byte* from, std::int64_t count,
                 const ByteMask& chosen);

struct OffsetBounds {
  std::uint32_t least = UINT32_MAX;
  std::uint32_t most = 0;
  std::uint32_t any_bits = 0;
};
OffsetBounds bounds_of(const std::uint32_t* offsets, std::size_t count);

// For one vector: lane i is the lane of `from` that lane i of `indices` names, modulo their number.
void permute(std::byte* to, const std::byte* from, const std::byte* indices, int size);

// Sets every flag of a lane of `to` if any of that lane of `from` is set, and keeps the others.
void merge_flags(std::byte* to, int to_size, const std::byte* from, int from_size, int lanes);

// Between 256 flags and as many bits.
ByteMask pack_flags(const std::byte* flags);
void unpack_flags(std::byte* flags, const ByteMask& bits);

}  // namespace ascsim::shuffle
