#include "sim/isa/matrix_product.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <vector>

#include "sim/isa/bytes.h"
#include "sim/isa/float16.h"

namespace ascsim {
namespace {

// Its exponents reach far enough for products to overflow and to be subnormal.
TEST(MatrixProduct, EveryLevelFusesInTheOrderOfK) {
  constexpr int kRows = 32;
  constexpr int kColumns = 48;
  constexpr int kDepth = 37;
  constexpr FractalGrid kGrid{0, kFractalBytes, 3 * kFractalBytes};
  std::mt19937 random(1);
  std::vector<std::uint16_t> left(9 * 256);
  std::vector<std::uint16_t> right(left.size());
  for (std::size_t i = 0; i < left.size(); ++i) {
    const int exponent = (static_cast<int>(i / 16 % 3) - 1) * 65;
    for (auto* factor : {&left, &right}) {
      (*factor)[i] =
          float_to_bfloat16(std::ldexp(static_cast<float>(random() % 511) / 255 - 1, exponent));
    }
  }
  const auto element = [&](const std::vector<std::uint16_t>& factor, int row, int k) {
    return bfloat16_to_float(factor[kGrid.offset_of(row, k / 16) / 2 + k % 16]);
  };
  const auto factor_of = [&](const std::vector<std::uint16_t>& elements) {
    return Factor{reinterpret_cast<const std::byte*>(elements.data()), DataType::bf16, kGrid};
  };

  for (int level = 0; level <= static_cast<int>(host_simd()); ++level) {
    std::vector<std::byte> sums(kRows * kColumns * kSumBytes);
    add_product(sums.data(), {factor_of(left), factor_of(right), 2, 3, kDepth}, HostSimd(level));
    for (int i = 0; i < kRows * kColumns; ++i) {
      const int row = i / 16 % kRows;
      const int column = i / 16 / kRows * 16 + i % 16;
      float sum = 0;
      for (int k = 0; k < kDepth; ++k) {
        sum = std::fma(element(left, row, k), element(right, column, k), sum);
      }
      ASSERT_EQ(load_as<std::uint32_t>(sums.data(), i), bits_of(sum)) << level << " " << i;
    }
  }
}

TEST(Transpose, MovesEveryElementOfARaggedMatrix) {
  constexpr int kPitch = 160;
  std::mt19937 random(2);
  std::vector<std::byte> from(40 * kPitch);
  for (std::byte& byte : from) byte = static_cast<std::byte>(random());
  const auto bit = [](const std::vector<std::byte>& matrix, int row, int index) {
    return (matrix[row * kPitch + index / 8] >> index % 8 & std::byte{1}) != std::byte{0};
  };
  for (int round = 0; round < 40; ++round) {
    const int bits = 4 << round % 4;
    const int rows = 1 + static_cast<int>(random() % 40);
    const int columns = 1 + static_cast<int>(random() % 40);
    std::vector<std::byte> to(from.size());
    transpose(to.data(), kPitch, from.data(), kPitch, rows, columns, bits);
    for (int column = 0; column < 40; ++column) {
      for (int index = 0; index < 40 * bits; ++index) {
        const int row = index / bits;
        ASSERT_EQ(bit(to, column, index),
                  row < rows && column < columns && bit(from, row, column * bits + index % bits));
      }
    }
  }
}

}  // namespace
}  // namespace ascsim
