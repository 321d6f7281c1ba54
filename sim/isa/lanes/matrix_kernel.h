// The inner loops of a matrix product, which hold a block of sums in the host's vector registers.
#pragma once

#if defined(__x86_64__)
#include <immintrin.h>
#endif

#include <algorithm>

#include "sim/isa/fractal.h"
#include "sim/isa/lanes/loop.h"

namespace ascsim::lanes {

// The operands of a product, as floats. Distances count floats.
struct FloatProduct {
  std::byte* sums;  // as in L0C
  std::int64_t rows;
  std::int64_t column_fractals;
  std::int64_t k;

  const float* left;          // in its fractals
  std::int64_t left_columns;  // of a fractal
  std::int64_t left_pitch;
  std::int64_t left_down;
  std::int64_t left_right;

  const float* right;  // a panel for each column of fractals, with 16 floats for each k
  std::int64_t panel_size;
};

// Vectors are passed by reference, since the code between these functions has no target of its own.
struct PortableBlock {
  using Vector [[gnu::vector_size(16)]] = float;
  static constexpr int kRows = 4;
  static constexpr int kPanels = 1;

  static void add_product(Vector& sum, float left, const Vector& right) {
    for (int lane = 0; lane < 4; ++lane) sum[lane] = __builtin_fmaf(left, right[lane], sum[lane]);
  }
};

#if defined(__x86_64__)
struct Avx2Block {
  using Vector [[gnu::vector_size(32)]] = float;
  static constexpr int kRows = 4;
  static constexpr int kPanels = 1;

  [[ASCSIM_AVX2]] static void add_product(Vector& sum, float left, const Vector& right) {
    sum = _mm256_fmadd_ps(_mm256_set1_ps(left), right, sum);
  }
};

struct Avx512Block {
  using Vector [[gnu::vector_size(64)]] = float;
  static constexpr int kRows = 8;
  static constexpr int kPanels = 2;

  [[ASCSIM_AVX512]] static void add_product(Vector& sum, float left, const Vector& right) {
    sum = _mm512_fmadd_ps(_mm512_set1_ps(left), right, sum);
  }
};
#endif

template <class Block, int kPanels>
void add_block_product(const FloatProduct& product, std::int64_t first_row, std::int64_t panel) {
  using Vector = typename Block::Vector;
  constexpr int kLanes = sizeof(Vector) / sizeof(float);
  constexpr int kVectors = kPanels * kFractalRows / kLanes;  // in a row of the block
  const auto place_of = [&](int row, int vector) {
    const std::int64_t column = vector * kLanes;
    return product.sums + column % kFractalRows * kSumBytes +
           ((panel + column / kFractalRows) * product.rows + first_row + row) * kSumRowBytes;
  };

  Vector sums[Block::kRows][kVectors];
#pragma GCC unroll 32
  for (int i = 0; i < Block::kRows * kVectors; ++i) {
    Vector held;
    std::memcpy(&held, place_of(i / kVectors, i % kVectors), sizeof held);
    sums[i / kVectors][i % kVectors] = held;
  }
  const float* left = product.left + first_row / kFractalRows * product.left_down +
                      first_row % kFractalRows * product.left_pitch;
  const float* right = product.right + panel * product.panel_size;
  for (std::int64_t rest = product.k; rest > 0; rest -= product.left_columns) {
    const std::int64_t count = std::min(rest, product.left_columns);
    for (std::int64_t k = 0; k < count; ++k, right += kFractalRows) {
      Vector columns[kVectors];
#pragma GCC unroll 4
      for (int vector = 0; vector < kVectors; ++vector) {
        const std::int64_t column = vector * kLanes;
        Vector loaded;
        std::memcpy(&loaded,
                    right + column / kFractalRows * product.panel_size + column % kFractalRows,
                    sizeof loaded);
        columns[vector] = loaded;
      }
#pragma GCC unroll 32
      for (int i = 0; i < Block::kRows * kVectors; ++i) {
        Block::add_product(sums[i / kVectors][i % kVectors],
                           left[i / kVectors * product.left_pitch + k], columns[i % kVectors]);
      }
    }
    left += product.left_right;
  }
#pragma GCC unroll 32
  for (int i = 0; i < Block::kRows * kVectors; ++i) {
    const Vector sum = sums[i / kVectors][i % kVectors];
    std::memcpy(place_of(i / kVectors, i % kVectors), &sum, sizeof sum);
  }
}

template <class Block>
void add_float_product(const FloatProduct& given) {
  const FloatProduct product = given;  // so that a store of a sum cannot change it
  std::int64_t panel = 0;
  for (; panel + Block::kPanels <= product.column_fractals; panel += Block::kPanels) {
    for (std::int64_t row = 0; row < product.rows; row += Block::kRows) {
      add_block_product<Block, Block::kPanels>(product, row, panel);
    }
  }
  for (; panel < product.column_fractals; ++panel) {
    for (std::int64_t row = 0; row < product.rows; row += Block::kRows) {
      add_block_product<Block, 1>(product, row, panel);
    }
  }
}

inline auto float_product_at([[maybe_unused]] HostSimd level) {
#if defined(__x86_64__)
  if (level == HostSimd::avx512) return Compiled<add_float_product<Avx512Block>>::avx512;
  if (level == HostSimd::avx2) return Compiled<add_float_product<Avx2Block>>::avx2;
#endif
  return Compiled<add_float_product<PortableBlock>>::portable;
}

}  // namespace ascsim::lanes
