// One bit for each byte of a 256-byte vector.
#pragma once

#include <cstdint>

namespace ascsim {

// Bit i is bit i % 64 of words[i / 64].
struct ByteMask {
  std::uint64_t words[4];

  // The first `count` bits, 0 to 256.
  static constexpr ByteMask first(std::int64_t count) {
    ByteMask mask{};
    for (std::uint64_t& word : mask.words) {
      if (count > 0) word = count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
      count -= 64;
    }
    return mask;
  }
  static constexpr ByteMask full() { return first(256); }

  constexpr bool test(std::int64_t bit) const { return (words[bit >> 6] >> (bit & 63) & 1) != 0; }
  constexpr void set(std::int64_t bit, bool value = true) {
    const std::uint64_t selected = std::uint64_t{1} << (bit & 63);
    words[bit >> 6] = value ? words[bit >> 6] | selected : words[bit >> 6] & ~selected;
  }
  constexpr bool all() const { return ~(words[0] & words[1] & words[2] & words[3]) == 0; }
  constexpr bool none() const { return (words[0] | words[1] | words[2] | words[3]) == 0; }

  // The first bit at or after `from` that equals `value`, or 256.
  constexpr int find(bool value, int from) const {
    for (; from < 256; from = (from | 63) + 1) {
      const std::uint64_t rest = (value ? words[from >> 6] : ~words[from >> 6]) >> (from & 63);
      if (rest != 0) return from + __builtin_ctzll(rest);
    }
    return 256;
  }

  // The bit after the last one set, or 0.
  constexpr int end() const {
    for (int word = 3; word >= 0; --word) {
      if (words[word] != 0) return 64 * word + 64 - __builtin_clzll(words[word]);
    }
    return 0;
  }

  constexpr ByteMask operator~() const { return {{~words[0], ~words[1], ~words[2], ~words[3]}}; }
  constexpr ByteMask operator&(const ByteMask& other) const {
    return {{words[0] & other.words[0], words[1] & other.words[1], words[2] & other.words[2],
             words[3] & other.words[3]}};
  }
  constexpr ByteMask operator|(const ByteMask& other) const { return ~(~*this & ~other); }
  constexpr bool operator==(const ByteMask& other) const {
    return (*this & ~other).none() && (other & ~*this).none();
  }
};

}  // namespace ascsim
