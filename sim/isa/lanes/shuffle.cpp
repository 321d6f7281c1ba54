#include "sim/isa/shuffle.h"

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
