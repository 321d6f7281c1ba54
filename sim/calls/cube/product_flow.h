// Follows uninitialised data and watched values through an Mmad. A sum comes from one row of each
// factor, up to k: what lies past k in a fractal has no effect.
#pragma once

#include "sim/calls/cube/operands.h"
#include "sim/isa/matrix_product.h"

namespace ascsim::cube {

// Addresses, as a Flow takes them.
struct ProductAddresses {
  std::int64_t sums;
  std::int64_t left;
  std::int64_t right;
  std::optional<std::int64_t> bias;
  bool accumulates;
};

void describe_product(Flow& flow, const Core& core, const MatrixProduct& product,
                      const ProductAddresses& at);

}  // namespace ascsim::cube
