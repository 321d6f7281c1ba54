// NumericLimits: a type's extreme values, as a scalar or filled into a tensor.
#pragma once

#include <limits>

#include "sim/ascendc/vector/fill.h"

namespace AscendC {

template <class T>
class NumericLimits {
  static constexpr bool kIsHalf = std::is_same_v<T, half>;
  static constexpr bool kIsFloat16 = kIsHalf || std::is_same_v<T, bfloat16_t>;
  using Limits = std::numeric_limits<std::conditional_t<kIsFloat16, float, T>>;

  static constexpr T choose(uint16_t as_half, uint16_t as_bfloat16, decltype(Limits::max()) other) {
    if constexpr (kIsFloat16) {
      return __builtin_bit_cast(T, kIsHalf ? as_half : as_bfloat16);
    } else {
      return other;
    }
  }

 public:
#define ASCSIM_LIMIT(Name, ...)                                             \
  static constexpr T Name() { return choose(__VA_ARGS__); }                 \
  static void Name(const LocalTensor<T>& dst, int64_t count, ASCSIM_SITE) { \
    Duplicate(dst, Name(), count, site);                                    \
  }
  ASCSIM_LIMIT(Max, 0x7BFF, 0x7F7F, Limits::max())
  ASCSIM_LIMIT(Lowest, 0xFBFF, 0xFF7F, Limits::lowest())
  ASCSIM_LIMIT(Min, 0x0400, 0x0080, Limits::min())
  ASCSIM_LIMIT(DeNormMin, 0x0001, 0x0001, Limits::denorm_min())
  ASCSIM_LIMIT(Infinity, 0x7C00, 0x7F80, Limits::infinity())
  ASCSIM_LIMIT(NegativeInfinity, 0xFC00, 0xFF80, -Limits::infinity())
  ASCSIM_LIMIT(QuietNaN, 0x7E00, 0x7FC0, Limits::quiet_NaN())
  ASCSIM_LIMIT(SignalingNaN, 0x7D00, 0x7FA0, Limits::signaling_NaN())
#undef ASCSIM_LIMIT
};

}  // namespace AscendC
