// A kernel's rounding modes: their names, what each does, and the sets that the tables share.
#pragma once

#include <array>
#include <cstdint>

#include "sim/abi/vector.h"
#include "sim/isa/lane_mode.h"

namespace ascsim {

// As a kernel spells it.
constexpr const char* name_of(abi::CastMode mode) {
  return std::array{
      "CAST_NONE",  "CAST_RINT",  "CAST_FLOOR", "CAST_CEIL",
      "CAST_ROUND", "CAST_TRUNC", "CAST_ODD",   "CAST_HYBRID"}[static_cast<int>(mode)];
}

constexpr Rounding rounding_of(abi::CastMode mode) {
  using enum Rounding;
  return std::array{nearest_even, nearest_even, floor, ceil,
                    nearest_away, truncate,     odd,   nearest_away}[static_cast<int>(mode)];
}

// A bit for each CastMode.
using CastModes = std::uint8_t;

constexpr CastModes bit_of(abi::CastMode mode) { return 1U << static_cast<int>(mode); }

namespace cast_modes {

using abi::CastMode;

inline constexpr CastModes kPlain = bit_of(CastMode::none);
inline constexpr CastModes kRint = bit_of(CastMode::rint);
inline constexpr CastModes kTrunc = bit_of(CastMode::trunc);
inline constexpr CastModes kOdd = bit_of(CastMode::odd);
inline constexpr CastModes kRounds =
    kRint | kTrunc | bit_of(CastMode::floor) | bit_of(CastMode::ceil) | bit_of(CastMode::round);
inline constexpr CastModes kEither = kPlain | kRounds;

}  // namespace cast_modes
}  // namespace ascsim
