// The values inside a vector function. Each byte has a flag that says whether it is uninitialised.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>

#include "sim/isa/arch.h"

// For the few functions that every call runs. A whole call takes only tens of nanoseconds.
#define ASCSIM_HOT [[gnu::always_inline]] inline

namespace ascsim::vf {

inline constexpr int kBytes = kVectorBytes;  // of one register
inline constexpr int kPairBytes = 2 * kBytes;

alignas(64) inline constexpr std::array<std::byte, kPairBytes> kZeros{};
alignas(64) inline constexpr auto kFlags = [] {
  std::array<std::byte, kPairBytes> flags{};
  flags.fill(std::byte{1});
  return flags;
}();

inline bool is_set(std::byte flag) { return (flag & std::byte{1}) != std::byte{0}; }

struct View {
  const std::byte* bytes = kZeros.data();
  const std::byte* uninit = kZeros.data();
  bool clean = true;  // if false, some bytes may be uninitialised

  View operator+(int offset) const { return {bytes + offset, uninit + offset, clean}; }

  // A lane of any size, without its sign.
  std::uint64_t lane(int index, int size) const {
    std::uint64_t value = 0;
    if (size == 4) {
      std::memcpy(&value, bytes + index * 4, 4);
    } else if (size == 2) {
      std::memcpy(&value, bytes + index * 2, 2);
    } else if (size == 8) {
      std::memcpy(&value, bytes + index * 8, 8);
    } else {
      value = static_cast<std::uint8_t>(bytes[index]);
    }
    return value;
  }
  bool any_uninit(int offset, int size) const {
    return !clean && std::memchr(uninit + offset, 1, size) != nullptr;
  }
};

// Room for a result of one register or two. Its bytes start undefined.
struct Data {
  alignas(64) std::byte bytes[kPairBytes];
  alignas(64) std::byte uninit[kPairBytes];  // valid only if `clean` is false
  bool clean = true;

  Data() {}  // NOLINT(modernize-use-equals-default): `Data data{}` must not clear it
  operator View() const { return {bytes, clean ? kZeros.data() : uninit, clean}; }

  // Returns the flags, so that the caller can mark bytes as uninitialised.
  std::byte* flags() {
    if (clean) std::memset(uninit, 0, sizeof uninit);
    clean = false;
    return uninit;
  }

  // Applies move(to, from...) to the bytes, and also to their flags. So `move` may only copy bytes
  // and write zeros.
  template <class Move, class... Views>
  View rearrange(Move move, const Views&... from) {
    move(bytes, from.bytes...);
    if (!(from.clean && ...)) move(flags(), from.uninit...);
    return *this;
  }
};

// A flag for each bit of at most 64 bytes.
View unpack_bits(Data& flags, View bits, int bytes);
// A bit for every `stride`th flag of a mask. A byte is uninitialised only if all its bits are, so
// that a mask's tail does not affect the lanes before it.
View pack_bits(Data& bits, View flags, int stride);

// A mask, interpreted for lanes of one size.
struct Mask {
  View flags{kFlags.data()};
  int stride = 1;        // the number of flags for each lane
  int offset = 0;        // of the flag that governs the lane
  int leading = kBytes;  // n if exactly the lanes of the first n flags are active; otherwise -1

  bool full() const { return leading == kBytes; }
  bool active(int lane) const { return is_set(flags.bytes[lane * stride + offset]); }
  bool unknown(int lane) const { return is_set(flags.uninit[lane * stride + offset]); }
};

}  // namespace ascsim::vf
