// Inputs for a lane function, and a way to run one on them.
#pragma once

#include <cstdint>
#include <cstring>
#include <random>
#include <vector>

#include "sim/isa/lanes.h"

namespace ascsim::lane_samples {

using Bits = std::vector<std::uint64_t>;

inline constexpr Rounding kRoundings[] = {Rounding::nearest_even, Rounding::nearest_away,
                                          Rounding::floor,        Rounding::ceil,
                                          Rounding::truncate,     Rounding::odd};

// Seeded patterns: random ones, zeros, infinities, extremes, and ties at every place.
inline Bits samples(DataType type, std::size_t count, unsigned seed) {
  const int width = bit_width_of(type);
  const std::uint64_t all = ~0ULL >> (64 - width);
  std::mt19937_64 random(seed);
  Bits bits(count);
  for (std::uint64_t& x : bits) {
    x = random();
    if (random() % 2 != 0 && width > 16) {  // a moderate exponent, or a small integer
      x = is_float(type) ? x - (x & (all >> 6 ^ all >> 1)) + ((all >> 2) + 1) : x >> random() % 64;
    }
    if (random() % 2 != 0) x &= ~0ULL << random() % width;
    if (random() % 8 == 0) x = (all >> random() % width << random() % width) | x << (width - 1);
    x &= all;
  }
  return bits;
}

// Arrays start at an odd address.
inline Bits run(LaneFunction lanes, DataType result, DataType source,
                const std::vector<Bits>& sources, const LaneMode& mode = {}) {
  const std::size_t count = sources[0].size();
  std::vector<std::uint8_t> arrays[4];
  for (auto& array : arrays) array.resize(8 * count + 9);
  for (std::size_t s = 0; s < sources.size(); ++s) {
    const std::size_t width = bit_width_of(s == 2 ? result : source);
    for (std::size_t i = 0; i < count; ++i) {
      std::uint8_t* const at = arrays[s].data() + 1 + i * width / 8;
      const std::uint64_t word = sources[s][i] << i * width % 8 | *at;
      std::memcpy(at, &word, 8);
    }
  }
  lanes(&arrays[3][1], &arrays[0][1], &arrays[1][1], &arrays[2][1], count, mode);
  Bits out(count);
  const std::size_t width = bit_width_of(result);
  for (std::size_t i = 0; i < count; ++i) {
    std::memcpy(&out[i], &arrays[3][1 + i * width / 8], 8);
    out[i] = out[i] >> i * width % 8 & ~0ULL >> (64 - width);
  }
  return out;
}

}  // namespace ascsim::lane_samples
