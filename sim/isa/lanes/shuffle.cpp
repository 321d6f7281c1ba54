#include "sim/isa/shuffle.h"

#if defined(__x86_64__)
#include <emmintrin.h>
#endif

#include <algorithm>

#include "sim/isa/arch.h"
#include "sim/isa/lanes/loop.h"

namespace ascsim::shuffle {
namespace {

constexpr std::uint64_t kFlagBits = 0x0101010101010101;

template <class Visit>
void with_slot(Slot slot, Visit visit) {
  with_unsigned(slot.narrow, [&]<class Narrow>(Narrow narrow) {
    with_unsigned(slot.wide, [&]<class Wide>(Wide wide) {
      if constexpr (sizeof(Narrow) <= sizeof(Wide)) visit(narrow, wide);
    });
  });
}

using Block [[gnu::vector_size(kBlockBytes)]] = char;

ASCSIM_LANE void copy_block(void* to, const void* from, std::int64_t to_at, std::int64_t from_at) {
  Block block;
  std::memcpy(&block, static_cast<const std::byte*>(from) + from_at, sizeof block);
  std::memcpy(static_cast<std::byte*>(to) + to_at, &block, sizeof block);
}

// `bytes` is at least two blocks. The last pair may overlap the one before it.
void copy_loop(void* to, const void* from, std::int64_t bytes) {
  const auto copy_pair = [&](std::int64_t at) {
    copy_block(to, from, at, at);
    copy_block(to, from, at + kBlockBytes, at + kBlockBytes);
  };
  const std::int64_t last = bytes - 2 * kBlockBytes;
  for (std::int64_t at = 0; at < last; at += 2 * kBlockBytes) copy_pair(at);
  copy_pair(last);
}

void copy_vectors_loop(std::byte* to, BlockStrides to_strides, const std::byte* from,
                       BlockStrides from_strides, std::int64_t count) {
  for (; count > 0; --count, to += to_strides.vector, from += from_strides.vector) {
#pragma GCC unroll 8
    for (int block = 0; block < kBlocksPerVector; ++block) {
      copy_block(to, from, block * to_strides.block, block * from_strides.block);
    }
  }
}

void unpack_flags_loop(std::byte* flags, const void* bits, std::size_t bytes) {
  // Each byte of a word keeps its own bit of the eight, and the sum carries that to the byte's top.
  lanes::each_lane<std::uint8_t>(flags, bits, nullptr, nullptr, bytes, [](std::uint64_t copies) {
    copies |= copies << 8;
    copies |= copies << 16;
    copies |= copies << 32;
    return ((copies & 0x8040201008040201) + 0x7F * kFlagBits) >> 7 & kFlagBits;
  });
}

void pack_flags_loop(void* bits, const std::byte* flags, std::size_t bytes) {
  lanes::each_lane<std::uint64_t>(bits, flags, nullptr, nullptr, bytes, [](std::uint64_t word) {
    word &= kFlagBits;
    word |= word >> 7;
    word |= word >> 14;
    return static_cast<std::uint8_t>(word | word >> 28);
  });
}

void copy_chosen_loop(std::byte* to, std::int64_t to_stride, const std::byte* from,
                      std::int64_t count, const ByteMask* chosen) {
  using Byte = std::uint8_t;
  alignas(64) std::byte flags[kVectorBytes];
  unpack_flags_loop(flags, chosen, sizeof(ByteMask));
  for (; count > 0; --count, to += to_stride, from += kVectorBytes) {
    lanes::each_lane<Byte, Byte, Byte>(to, to, from, flags, kVectorBytes,
                                       [](Byte old, Byte x, Byte flag) {
                                         const auto keep = static_cast<Byte>(flag - 1);
                                         return static_cast<Byte>((old & keep) | (x & ~keep));
                                       });
  }
}

OffsetBounds bounds_loop(const std::uint32_t* offsets, std::size_t count) {
  OffsetBounds bounds;
  for (std::size_t i = 0; i < count; ++i) {
    const auto offset = load_as<std::uint32_t>(offsets, i);
    bounds = {std::min(bounds.least, offset), std::max(bounds.most, offset),
              bounds.any_bits | offset};
  }
  return bounds;
}

}  // namespace

void copy(void* to, const void* from, std::int64_t bytes) {
  if (bytes < 2 * kBlockBytes) return void(std::memcpy(to, from, bytes));
  lanes::on_this_host<copy_loop>(to, from, bytes);
}

void stream(void* to, const void* from, std::int64_t bytes) {
#if defined(__x86_64__)
  constexpr std::int64_t kLine = 64;
  const std::int64_t head = std::min(bytes, -reinterpret_cast<std::intptr_t>(to) & (kLine - 1));
  const std::int64_t end = bytes - (bytes - head) % kLine;
  auto* const target = static_cast<std::byte*>(to);
  const auto* const source = static_cast<const std::byte*>(from);
  std::memcpy(target, source, head);
#pragma GCC unroll 4
  for (std::int64_t at = head; at < end; at += sizeof(__m128i)) {
    _mm_stream_si128(reinterpret_cast<__m128i*>(target + at),
                     _mm_loadu_si128(reinterpret_cast<const __m128i*>(source + at)));
  }
  std::memcpy(target + end, source + end, bytes - end);
#else
  copy(to, from, bytes);
#endif
}

void copy_vectors(std::byte* to, BlockStrides to_strides, const std::byte* from,
                  BlockStrides from_strides, std::int64_t count) {
  lanes::on_this_host<copy_vectors_loop>(to, to_strides, from, from_strides, count);
}

void fill(std::byte* to, std::uint64_t element, int size, int lanes) {
  with_unsigned(size, [=]<class T>(T) {
    for (int i = 0; i < lanes; ++i) store_as(to, i, static_cast<T>(element));
  });
}

void pick(std::byte* to, const std::byte* from, Slot slot, int lanes) {
  const int shift = 8 * slot.narrow * slot.position;
  with_slot(slot, [=]<class Narrow, class Wide>(Narrow, Wide) {
    lanes::each_lane<Wide>(to, from, nullptr, nullptr, lanes,
                           [=](Wide x) { return static_cast<Narrow>(x >> shift); });
  });
}

void spread(std::byte* to, const std::byte* from, Slot slot, int lanes) {
  const int shift = 8 * slot.narrow * slot.position;
  with_slot(slot, [=]<class Narrow, class Wide>(Narrow, Wide) {
    lanes::each_lane<Narrow>(to, from, nullptr, nullptr, lanes,
                             [=](Narrow x) { return static_cast<Wide>(Wide{x} << shift); });
  });
}

void interleave(std::byte* to, const std::byte* even, const std::byte* odd, int size, int lanes) {
  with_unsigned(size, [=]<class T>(T) {
    ASCSIM_INDEPENDENT
    for (std::size_t i = 0; i < static_cast<std::size_t>(lanes); ++i) {
      store_as(to, 2 * i, load_as<T>(even, i));
      store_as(to, 2 * i + 1, load_as<T>(odd, i));
    }
  });
}

void blend(std::byte* to, const std::byte* on, const std::byte* off, const std::byte* flags,
           int size, int offset) {
  with_unsigned(size, [=]<class T>(T) {
    const int shift = sizeof(T) == 1 ? 0 : 8 * offset;
    lanes::each_lane<T, T, T>(to, on, off, flags, kVectorBytes / sizeof(T), [=](T a, T b, T flag) {
      const auto keep = static_cast<T>(T{0} - static_cast<T>(flag >> shift & 1));
      return static_cast<T>((a & keep) | (b & ~keep));
    });
  });
}

void copy_chosen(std::byte* to, std::int64_t to_stride, const std::byte* from, std::int64_t count,
                 const ByteMask& chosen) {
  lanes::on_this_host<copy_chosen_loop>(to, to_stride, from, count, &chosen);
}

OffsetBounds bounds_of(const std::uint32_t* offsets, std::size_t count) {
  return lanes::on_this_host<bounds_loop>(offsets, count);
}

void gather(std::byte* to, const std::byte* from, std::span<const std::uint32_t> offsets,
            int size) {
  with_unsigned(size, [=]<class T>(T) {
    const std::size_t count = offsets.size();
#pragma GCC unroll 8
    for (std::size_t i = 0; i < count; ++i) store_as(to, i, load_as<T>(from + offsets[i]));
  });
}

void scatter(std::byte* to, const std::byte* from, std::span<const std::uint32_t> offsets,
             int size) {
  with_unsigned(size, [=]<class T>(T) {
    for (std::size_t i = 0; i < offsets.size(); ++i)
      store_as(to + offsets[i], 0, load_as<T>(from, i));
  });
}

void permute(std::byte* to, const std::byte* from, const std::byte* indices, int size) {
  with_unsigned(size, [=]<class T>(T) {
    constexpr std::size_t kLanes = kVectorBytes / sizeof(T);
    lanes::each_lane<T>(to, indices, nullptr, nullptr, kLanes,
                        [=](T index) { return load_as<T>(from, index % kLanes); });
  });
}

void merge_flags(std::byte* to, int to_size, const std::byte* from, int from_size, int lanes) {
  with_unsigned(to_size, [=]<class To>(To) {
    with_unsigned(from_size, [=]<class From>(From) {
      lanes::each_lane<To, From>(to, to, from, nullptr, lanes, [](To old, From x) {
        return (x & static_cast<From>(kFlagBits)) != 0 ? static_cast<To>(kFlagBits) : old;
      });
    });
  });
}

void pack_flags(void* bits, const std::byte* flags, std::size_t bytes) {
  lanes::on_this_host<pack_flags_loop>(bits, flags, bytes);
}

void unpack_flags(std::byte* flags, const void* bits, std::size_t bytes) {
  lanes::on_this_host<unpack_flags_loop>(flags, bits, bytes);
}

}  // namespace ascsim::shuffle
