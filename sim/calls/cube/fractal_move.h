// Moves a matrix from L1 to L0A or L0B: what every form of LoadData comes down to.
#pragma once

#include "sim/calls/cube/operands.h"

namespace ascsim::cube {

// MTE1 is taken to write L0A and L0B in order. Published kernels rely on that, when one load
// overwrites the padding of the one before.
inline constexpr LocalAccessOptions kLoadedFractals{.alignment = kFractalBytes, .in_order = true};

// Offsets count from the two tensors. Sizes are those of the matrix in L1.
struct FractalMove {
  FractalGrid from;
  FractalGrid to;
  std::int64_t rows = kFractalRows;
  std::int64_t blocks = 1;  // in a row
  int element_bits = 16;
  bool transposes = false;

  // A matrix that is repeated has only one row or one column of fractals.
  std::int64_t repeats = 1;
  std::int64_t source_step = 0;
  std::int64_t destination_step = 0;

  // Further rows that are not read. They, and the rest of each fractal, become `padding`.
  std::int64_t padding_rows = 0;
  std::uint64_t padding = 0;
};

// Declares the operands and moves the data, but issues no record. Returns the bytes that arrive.
std::int64_t move_fractals(Operation& op, const abi::LocalRef& to, const abi::LocalRef& from,
                           const FractalMove& move);

}  // namespace ascsim::cube
