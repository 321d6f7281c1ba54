#include "sim/isa/shuffle.h"

#include <algorithm>

#include "sim/isa/arch.h"
#include "sim/isa/lanes/loop.h"

namespace ascsim::shuffle {
namespace {

using lanes::load;
using lanes::store;
using lanes::with_unsigned;

constexpr std::uint64_t kFlagBits = 0x0101010101010101;

template <class Visit>
void with_slot(Slot slot, Visit visit) {
  with_unsigned(slot.narrow, [&]<class Narrow>(Narrow narrow) {
    with_unsigned(slot.wide, [&]<class Wide>(Wide wide) {
      if constexpr (sizeof(Narrow) <= sizeof(Wide)) visit(narrow, wide);
    });
  });
}

void copy_chosen_loop(void* to, const void* from, const void* flags, const void* /*c*/,
                      std::size_t count, const LaneMode& /*mode*/) {
  using Byte = std::uint8_t;
  for (std::size_t at = 0; at < count * kVectorBytes; at += kVectorBytes) {
    Byte* const vector = static_cast<Byte*>(to) + at;
    lanes::each_lane<Byte, Byte, Byte>(
        vector, vector, static_cast<const Byte*>(from) + at, flags, kVectorBytes,
        [](Byte old, Byte x, Byte flag) { return flag != 0 ? x : old; });
  }
}

void bounds_loop(void* result, const void* offsets, const void* /*b*/, const void* /*c*/,
                 std::size_t count, const LaneMode& /*mode*/) {
  OffsetBounds bounds;
  for (std::size_t i = 0; i < count; ++i) {
    const auto offset = load<std::uint32_t>(offsets, i);
    bounds = {std::min(bounds.least, offset), std::max(bounds.most, offset),
              bounds.any_bits | offset};
  }
  store(result, 0, bounds);
}

}  // namespace

void fill(std::byte* to, std::uint64_t element, int size, int lanes) {
  with_unsigned(size, [=]<class T>(T) {
    for (int i = 0; i < lanes; ++i) store(to, i, static_cast<T>(element));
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
      store(to, 2 * i, load<T>(even, i));
      store(to, 2 * i + 1, load<T>(odd, i));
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
  static const LaneFunction loop = lanes::Compiled<copy_chosen_loop>::at(host_simd());
  alignas(64) std::byte flags[kVectorBytes];
  unpack_flags(flags, chosen);
  const std::int64_t step = to_stride == kVectorBytes ? count : 1;
  for (std::int64_t i = 0; i < count; i += step) {
    loop(to + i * to_stride, from + i * kVectorBytes, flags, nullptr, step, {});
  }
}

OffsetBounds bounds_of(const std::uint32_t* offsets, std::size_t count) {
  static const LaneFunction loop = lanes::Compiled<bounds_loop>::at(host_simd());
  OffsetBounds bounds;
  loop(&bounds, offsets, nullptr, nullptr, count, {});
  return bounds;
}

void permute(std::byte* to, const std::byte* from, const std::byte* indices, int size) {
  with_unsigned(size, [=]<class T>(T) {
    constexpr std::size_t kLanes = kVectorBytes / sizeof(T);
    lanes::each_lane<T>(to, indices, nullptr, nullptr, kLanes,
                        [=](T index) { return load<T>(from, index % kLanes); });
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

// The product gathers the eight flags of a word in its top byte.
ByteMask pack_flags(const std::byte* flags) {
  ByteMask bits{};
  for (std::size_t i = 0; i < sizeof bits; ++i) {
    const std::uint64_t word = load<std::uint64_t>(flags, i) & kFlagBits;
    store(&bits, i, static_cast<std::uint8_t>(word * 0x0102040810204080 >> 56));
  }
  return bits;
}

// Each byte of a word keeps its own bit of the eight, and the sum carries that to the byte's top.
void unpack_flags(std::byte* flags, const ByteMask& bits) {
  for (std::size_t i = 0; i < sizeof bits; ++i) {
    const std::uint64_t own = load<std::uint8_t>(&bits, i) * kFlagBits & 0x8040201008040201;
    store(flags, i, (own + 0x7F * kFlagBits) >> 7 & kFlagBits);
  }
}

}  // namespace ascsim::shuffle
