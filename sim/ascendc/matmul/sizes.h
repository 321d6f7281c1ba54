// How much of the cube's memories a tiling takes. Kernels and the host's tiler share these rules.
#pragma once

#include <algorithm>
#include <cstdint>

#include "sim/isa/fractal.h"

namespace ascsim::matmul_api {

// How A or B is stored. Its "outer" axis is M or N, and its "depth" is K.
struct OperandForm {
  int bits = 16;
  bool depth_is_rows = false;  // true for a transposed A, and for a B that is not transposed

  // The elements in 32 bytes, which are one row of a fractal.
  constexpr std::int64_t c0() const { return fractal_columns(bits); }
  // A load that transposes moves whole squares.
  constexpr std::int64_t square() const { return std::max(kFractalRows, c0()); }
  constexpr std::int64_t outer_unit() const { return depth_is_rows ? square() : kFractalRows; }
  constexpr std::int64_t depth_unit() const { return depth_is_rows ? square() : c0(); }

  constexpr std::int64_t bytes(std::int64_t elements) const { return elements * bits / 8; }
  // In L1, L0A or L0B.
  constexpr std::int64_t block_bytes(std::int64_t outer, std::int64_t depth) const {
    return bytes(round_up(outer, outer_unit()) * round_up(depth, depth_unit()));
  }
};

constexpr std::int64_t sum_bytes(OperandForm a, OperandForm b, std::int64_t m, std::int64_t n) {
  return round_up(m, a.outer_unit()) * round_up(n, b.outer_unit()) * kSumBytes;
}

// The L1 that one base block's bias and scales take. Their copies move multiples of 128 bytes.
constexpr std::int64_t row_bytes(std::int64_t base_n, std::int64_t element_bytes) {
  return round_up(base_n * element_bytes, 128);
}

// How one operand's base blocks are kept in L1: the step and depth fields of TCubeTiling.
struct Caching {
  std::int64_t outer_step = 1;
  std::int64_t depth_step = 1;
  std::int64_t blocks = 1;
};

// Spends up to `room` base blocks. An operand that is reused holds all of K if it can. Otherwise it
// takes two buffers.
constexpr Caching caching_within(std::int64_t room, bool is_reused, std::int64_t depth_blocks) {
  if (room < 2) return {};
  if (is_reused && depth_blocks <= room) {
    return {1, depth_blocks, depth_blocks * (2 * depth_blocks <= room ? 2 : 1)};
  }
  std::int64_t step = 1;
  while (4 * step <= room && 4 * step <= depth_blocks) step *= 2;
  return {1, step, 2 * step};
}

}  // namespace ascsim::matmul_api
