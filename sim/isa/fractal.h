// Matrices as the cube core holds them. A fractal has 16 rows, each of one 32-byte block.
#pragma once

#include <cstddef>
#include <cstdint>

#include "sim/isa/arch.h"

namespace ascsim {

inline constexpr std::int64_t kFractalRows = 16;
inline constexpr std::int64_t kFractalBytes = kFractalRows * kBlockBytes;
// In L0C a row of a fractal holds 16 sums of four bytes.
inline constexpr std::int64_t kSumBytes = 4;
inline constexpr std::int64_t kSumRowBytes = kFractalRows * kSumBytes;
inline constexpr std::int64_t kSumFractalBytes = kFractalRows * kSumRowBytes;

// The columns of a fractal, which the vendor calls C0.
constexpr std::int64_t fractal_columns(int element_bits) { return 8 * kBlockBytes / element_bits; }

// Whether an Mmad is so small that it can overtake the one before it. Two such Mmads into the same
// sums need a barrier between them. The hardware keeps larger ones in order.
constexpr bool is_small_product(std::int64_t m, std::int64_t n) {
  return (m / kFractalRows) * (n / kFractalRows) < 10;
}

// Where the fractals of a matrix lie, in bytes.
struct FractalGrid {
  std::int64_t start = 0;
  std::int64_t down = kFractalBytes;   // from a fractal to the one with the next 16 rows
  std::int64_t right = kFractalBytes;  // to the one with the next columns

  // Of the block with this number in a row.
  constexpr std::int64_t offset_of(std::int64_t row, std::int64_t block) const {
    return start + row / kFractalRows * down + row % kFractalRows * kBlockBytes + block * right;
  }
  // Of the byte with this number in a row.
  constexpr std::int64_t offset_of_byte(std::int64_t row, std::int64_t byte) const {
    return offset_of(row, byte / kBlockBytes) + byte % kBlockBytes;
  }
};

// Writes the columns of `from` as the rows of `to`. A pitch is the bytes from one row to the next.
// Elements have 4, 8, 16 or 32 bits, and the two matrices do not overlap.
void transpose(std::byte* to, std::int64_t to_pitch, const std::byte* from, std::int64_t from_pitch,
               std::int64_t rows, std::int64_t columns, int element_bits);

}  // namespace ascsim
