// What Mmad computes. The vendor does not document the order or the rounding of a float sum. Here
// each sum takes its products in the order of k, with one fused multiply-add for each, so that it
// has the same bits on every host. Integer sums are exact, and saturate.
#pragma once

#include "sim/isa/data_type.h"
#include "sim/isa/fractal.h"
#include "sim/isa/lanes.h"

namespace ascsim {

// One of the two matrices. Its columns run along k, so the right one is seen transposed.
struct Factor {
  const std::byte* data = nullptr;
  DataType type = DataType::f16;
  FractalGrid grid{};
};

// How float operands are first rounded to HF32.
struct Hf32Rounding {
  int fraction_bits = 0;  // 0 for not at all
  bool ties_to_even = true;
};

struct MatrixProduct {
  Factor left;
  Factor right;
  std::int64_t row_fractals = 0;
  std::int64_t column_fractals = 0;
  std::int64_t k = 0;
  bool left_is_vector = false;  // its one row is contiguous, and stands for all 16
  Hf32Rounding hf32{};
  bool saturates = false;  // an infinite sum clamps, and NaN is 0
};

// Adds the product to whole fractals of sums, which lie column by column. The bits of a NaN among
// the sums depend on the host, so they must pass through sim/isa/sum_conversion.h.
void add_product(std::byte* sums, const MatrixProduct& product, HostSimd level = host_simd());

}  // namespace ascsim
