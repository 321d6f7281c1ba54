// Moves lanes about, whatever they hold. Lanes have 1, 2, 4 or 8 bytes. A flag is the lowest bit
// of a byte. Results do not overlap sources, unless it is said.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "sim/isa/arch.h"
#include "sim/isa/byte_mask.h"

namespace ascsim::shuffle {

// One narrow lane within each wide one. `wide` is a multiple of `narrow`.
struct Slot {
  int narrow = 1;  // bytes
  int wide = 1;
  int position = 0;  // in narrow lanes
};

// As memcpy, whose string instruction is many times slower on some hosts when the two addresses
// are a little apart modulo 4 KiB, as those of UB and of a NumPy array are.
void copy(void* to, const void* from, std::int64_t bytes);
// The same, but the host need not keep the result in its caches. Another thread sees the result
// once this one has unlocked a mutex.
void stream(void* to, const void* from, std::int64_t bytes);

// In bytes, from start to start.
struct BlockStrides {
  std::int64_t block = kBlockBytes;
  std::int64_t vector = kVectorBytes;
};
void copy_vectors(std::byte* to, BlockStrides to_strides, const std::byte* from,
                  BlockStrides from_strides, std::int64_t count);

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

// Between lanes that lie side by side and lanes at byte offsets, one by one; they may overlap.
void gather(std::byte* to, const std::byte* from, std::span<const std::uint32_t> offsets, int size);
void scatter(std::byte* to, const std::byte* from, std::span<const std::uint32_t> offsets,
             int size);

// For one vector: lane i is the lane of `from` that lane i of `indices` names, modulo their number.
void permute(std::byte* to, const std::byte* from, const std::byte* indices, int size);

// Sets every flag of a lane of `to` if any of that lane of `from` is set, and keeps the others.
void merge_flags(std::byte* to, int to_size, const std::byte* from, int from_size, int lanes);

// Between `bytes` bytes of bits and eight times as many flags.
void pack_flags(void* bits, const std::byte* flags, std::size_t bytes);
void unpack_flags(std::byte* flags, const void* bits, std::size_t bytes);

// Of one vector.
inline ByteMask pack_flags(const std::byte* flags) {
  ByteMask bits{};
  pack_flags(&bits, flags, sizeof bits);
  return bits;
}

}  // namespace ascsim::shuffle
