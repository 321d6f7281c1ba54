// A scale and an offset between two element types, which is all that the quantisation calls are.
#pragma once

#include "sim/ascendc/library/engine/operators.h"

namespace ascsim::library {

// The scales or the offsets. Those in a table are gathered: lane i takes the one at i / group.
struct Factors {
  Array array{};
  double number = 0;  // if the layout is `scalar`
  int64_t first = 0;
  int64_t group = 1;
};

struct Scaling {
  Array dst;
  Array src;
  Factors scale;
  Factors offset;
  bool offset_first = false;
  DataType work_type = kFloat;
  CastMode rounding = CastMode::rint;
};

// Two types of scale are not numbers: a float in the low half of a uint64_t, and the bare exponent
// of fp8_e8m0_t, which is given as a uint8_t.
ASCSIM_PLANNING Term read_factors(Formula& f, const Factors& factors, DataType work_type) {
  Array array = factors.array;
  if (array.layout == Shaping::scalar) return factors.number;
  if (array.layout != Shaping::table) return converted(f.read(array), work_type);
  const int size = size_of(array.type());
  if (size == 8) array.ref.type = kFloat;
  const Term index = factors.group == 1 ? f.position() : quotient(f.position(), factors.group);
  const Term found = f.gather(array, (index + factors.first) * size);
  if (size != 1) return converted(found, work_type);
  const Term bits = shifted(converted(found, DataType::u32), 23).as(kInt);
  const Term power = maximum(bits, 1 << 22).as(kFloat);  // the least is subnormal
  return multiply_add(power, 0, power);                  // and the largest is NaN
}

inline constexpr TypeSet kFloat8s(DataType::f8_e4m3, DataType::f8_e5m2);
inline constexpr TypeSet kFloat4s(DataType::f4_e2m1, DataType::f4_e1m2);

ASCSIM_PLANNING void record_scaling(Formula& f, const Scaling& scaling) {
  const DataType work_type = scaling.work_type;
  const DataType type = scaling.dst.type();
  const bool has_offset = scaling.offset.array.given();
  Term x = f.read(scaling.src);
  if (kFloat4s.contains(x.type)) x = converted(x, DataType::bf16);
  x = converted(x, work_type);
  if (has_offset && scaling.offset_first) x = x + read_factors(f, scaling.offset, work_type);
  x = x * read_factors(f, scaling.scale, work_type);
  if (has_offset && !scaling.offset_first) x = x + read_factors(f, scaling.offset, work_type);
  if (kFloat4s.contains(type)) {
    x = f.cast(converted(x, DataType::bf16), type, scaling.rounding);
  } else if (type == DataType::i8 && work_type == kFloat) {
    x = rounded(x, scaling.rounding);  // so that the way through half changes nothing
  }
  f.store(scaling.dst, x);
}

}  // namespace ascsim::library
