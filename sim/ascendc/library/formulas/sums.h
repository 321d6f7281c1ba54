// The formulas of Mean in float and of ReduceXorSum.
#pragma once

#include "sim/ascendc/library/engine/operators.h"

namespace ascsim::library {

inline void record_mean(Formula& f, const Array& dst, const Array& src) {
  f.store(dst, row_mean(f.floats(src)));
}

// `terms` gets the exclusive or of the two, as floats.
inline void record_xor_terms(Formula& f, const Array& terms, const Array& a, const Array& b) {
  const Term left = f.read(a);
  f.store(terms, left ^ f.read(b));
}
// Beside its formula's space: the terms, their partial sums and the total.
constexpr int64_t xor_sum_bytes(int64_t count) {
  return whole_blocks(4 * count) + CallSteps::partial_bytes(count, 4) + kBlockBytes;
}

}  // namespace ascsim::library
