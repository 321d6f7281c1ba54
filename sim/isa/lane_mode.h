// The modes that change what a lane computes.
#pragma once

#include <cstdint>

namespace ascsim {

enum class Rounding : std::uint8_t { nearest_even, nearest_away, floor, ceil, truncate, odd };

enum class Comparison : std::uint8_t { lt, gt, eq, le, ge, ne };

struct LaneMode {
  Rounding rounding = Rounding::nearest_even;  // cast and round
  Comparison comparison = Comparison::eq;
  bool saturate_float16 = false;  // a 16-bit float result is finite: infinity clamps, NaN is 0
  bool saturate_integer = false;  // an integer result clamps rather than wraps
  bool flush_subnormals = false;  // exp, exp_sub, ln, sqrt and div on the 3510
  bool spares_bfloat16 = false;   // from saturate_float16, as the 3510's arithmetic does
  bool fp8_keeps_nan = false;     // although it saturates
  bool nan_is_unequal = true;     // otherwise every comparison with NaN is false, as on the 2201
};

}  // namespace ascsim
