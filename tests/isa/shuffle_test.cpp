#include "sim/isa/shuffle.h"

#include <gtest/gtest.h>

#include <random>
#include <vector>

namespace ascsim::shuffle {
namespace {

using Bytes = std::vector<std::byte>;

Bytes random_bytes(std::size_t count, unsigned seed) {
  std::mt19937 random(seed);
  Bytes bytes(count);
  for (std::byte& byte : bytes) byte = static_cast<std::byte>(random());
  return bytes;
}

TEST(Shuffle, CopiesEveryLengthAndNothingBeyondIt) {
  const Bytes from = random_bytes(320, 1);
  for (int length = 0; length <= 300; ++length) {
    for (const auto move : {copy, stream}) {
      Bytes to = random_bytes(320, 2);
      Bytes expected = to;
      std::copy_n(from.begin() + 3, length, expected.begin() + length % 17);
      move(to.data() + length % 17, from.data() + 3, length);
      ASSERT_EQ(to, expected) << length;
    }
  }
}

TEST(Shuffle, FlagsAreTheBitsInOrder) {
  for (std::size_t length = 1; length <= 70; ++length) {
    const Bytes bits = random_bytes(length, length);
    Bytes flags(8 * length);
    unpack_flags(flags.data(), bits.data(), length);
    for (std::size_t i = 0; i < flags.size(); ++i) {
      ASSERT_EQ(flags[i], bits[i / 8] >> i % 8 & std::byte{1});
      flags[i] |= std::byte{0xFE};  // only the lowest bit counts
    }
    Bytes packed(length);
    pack_flags(packed.data(), flags.data(), length);
    ASSERT_EQ(packed, bits);
  }
}

}  // namespace
}  // namespace ascsim::shuffle
