// The 64 bits that steer a quantisation, in CastDequant and in Fixpipe.
#pragma once

#include <algorithm>
#include <cstdint>

#include "sim/isa/float16.h"

namespace ascsim {

struct ScaleWord {
  std::uint64_t bits = 0;

  static constexpr ScaleWord of(float scale, std::int64_t offset, bool is_signed) {
    return {bits_of(scale) | (static_cast<std::uint64_t>(offset) & 0x1FF) << 37 |
            std::uint64_t{is_signed} << 46};
  }

  // The device uses 10 bits of the float's fraction.
  constexpr float scale() const { return float_from_bits(bits & 0xFFFFE000); }
  // The 2201's Fixpipe can first shift an int32_t right by 1 to 16 bits. 0 is for no shift.
  constexpr int shift() const {
    return (bits >> 36 & 1) != 0 ? static_cast<int>(bits >> 32 & 15) + 1 : 0;
  }
  constexpr int offset() const {
    return static_cast<int>(static_cast<std::int64_t>(bits << 18) >> 55);
  }
  constexpr bool is_signed() const { return (bits >> 46 & 1) != 0; }

  // The scaled and rounded value saturates to 9 bits before the offset is added.
  constexpr std::uint8_t byte_of(int rounded) const {
    const int sum = std::clamp(rounded, -256, 255) + offset();
    return static_cast<std::uint8_t>(is_signed() ? std::clamp(sum, -128, 127)
                                                 : std::clamp(sum, 0, 255));
  }
};

}  // namespace ascsim
