// The formulas of the calls whose mask has an element, and not a bit, for each lane.
#pragma once

#include "sim/ascendc/library/engine/operators.h"

namespace ascsim::library {

// The types that both architectures can turn into floats stand for all others of their size.
inline Term is_clear(Formula& f, Array mask) {
  const int size = size_of(mask.type());
  mask.ref.type = size == 1 ? DataType::u8 : size == 2 ? DataType::i16 : kInt;
  return is_zero(f.floats(mask));
}

// `number` takes the place of `src` where the mask is 0, or else where it is not.
inline void record_byte_select(Formula& f, const Array& dst, const Array& src, const Array& mask,
                               double number, bool where_clear) {
  const Term clear = is_clear(f, mask);
  const Term x = f.floats(src);
  f.store(dst, where_clear ? choose(clear, number, x) : choose(clear, x, number));
}

inline void record_drop_out(Formula& f, const Array& dst, const Array& src, const Array& mask,
                            double factor) {
  const Term kept = ~is_clear(f, mask);
  f.store(dst, (f.floats(src) & kept) * factor);
}

}  // namespace ascsim::library
