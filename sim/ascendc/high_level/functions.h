// Sigmoid and the rounding family. Their sequences here need no scratch space.
#pragma once

#include "sim/abi/vector_high_level.h"
#include "sim/ascendc/vector/operands.h"

namespace ascsim {

// A count, or all of the source if it is left out.
struct CountOrAll {
  CountOrAll() = default;
  template <class Count, std::enable_if_t<std::is_convertible_v<Count, int64_t>, int> = 0>
  CountOrAll(Count count) : count(static_cast<int64_t>(count)), given(true) {}

  int64_t count = 0;
  bool given = false;
};

}  // namespace ascsim

namespace AscendC {

struct RintConfig {
  bool isReuseSource;
};
inline constexpr RintConfig DEFAULT_RINT_CONFIG{false};

// What follows the name gives the template parameters.
#define ASCSIM_FUNCTION(Name, ...)                                                               \
  template <__VA_ARGS__>                                                                         \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, ascsim::CountOrAll count = {}, \
            ASCSIM_SITE) {                                                                       \
    ascsim::abi::apply_function(ASCSIM_CALL(Name), dst.ref(), src.ref(),                         \
                                count.given ? count.count : src.GetSize());                      \
  }                                                                                              \
  template <__VA_ARGS__>                                                                         \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>&,   \
            ascsim::CountOrAll count = {}, ASCSIM_SITE) {                                        \
    AscendC::Name(dst, src, count, site);                                                        \
  }
ASCSIM_FUNCTION(Sigmoid, class T, bool isReuseSource = false)
ASCSIM_FUNCTION(Floor, class T, bool isReuseSource = false)
ASCSIM_FUNCTION(Ceil, class T, bool isReuseSource = false)
ASCSIM_FUNCTION(Round, class T, bool isReuseSource = false)
ASCSIM_FUNCTION(Trunc, class T, bool isReuseSource = false)
ASCSIM_FUNCTION(Frac, class T, bool isReuseSource = false)
ASCSIM_FUNCTION(Rint, const RintConfig& config = DEFAULT_RINT_CONFIG, class T)
#undef ASCSIM_FUNCTION

// On two integers, it is a division that rounds up.
constexpr uint32_t Ceil(uint32_t value, uint32_t divisor) {
  return (value + divisor - 1) / divisor;
}

}  // namespace AscendC
