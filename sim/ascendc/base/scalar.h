// Arithmetic on single numbers. It is timed as the plain C++ of the line that calls it.
#pragma once

#include "sim/ascendc/base/language.h"
#include "sim/ascendc/base/types.h"

// The device compiler builds these in. The empty pack lets any other min or max win over them.
namespace ascsim::built_in {

template <class A, class B, class... None,
          std::enable_if_t<sizeof...(None) == 0 && std::is_convertible_v<A, double>, int> = 0>
constexpr std::common_type_t<A, B> min(const A& a, const B& b, None... /*none*/) {
  return b < a ? b : a;
}
template <class A, class B, class... None,
          std::enable_if_t<sizeof...(None) == 0 && std::is_convertible_v<A, double>, int> = 0>
constexpr std::common_type_t<A, B> max(const A& a, const B& b, None... /*none*/) {
  return a < b ? b : a;
}

}  // namespace ascsim::built_in

using namespace ascsim::built_in;

namespace AscendC {

template <int bit>
constexpr int64_t GetBitCount(uint64_t value) {
  return __builtin_popcountll(bit == 1 ? value : ~value);
}
template <int bit>
constexpr int64_t GetSFFValue(uint64_t value) {
  const uint64_t ones = bit == 1 ? value : ~value;
  return ones == 0 ? -1 : __builtin_ctzll(ones);
}
constexpr int64_t CountLeadingZero(uint64_t value) {
  return value == 0 ? 64 : __builtin_clzll(value);
}
constexpr int64_t CountBitsCntSameAsSignBit(int64_t value) {
  return value == 0 || value == -1 ? -1 : CountLeadingZero(value < 0 ? ~value : value) - 1;
}

// The old spellings.
template <int bit>
constexpr int64_t ScalarGetCountOfValue(uint64_t value) {
  return GetBitCount<bit>(value);
}
template <int bit>
constexpr int64_t ScalarGetSFFValue(uint64_t value) {
  return GetSFFValue<bit>(value);
}
constexpr int64_t ScalarCountLeadingZero(uint64_t value) { return CountLeadingZero(value); }

constexpr bfloat16_t Cast(const float& value) { return value; }
constexpr float Cast(const bfloat16_t& value) { return value; }
constexpr bfloat16_t ToBfloat16(const float& value) { return value; }
constexpr float ToFloat(const bfloat16_t& value) { return value; }

ASCSIM_ONLY_ON_950 constexpr int32_t CeilDivision(int32_t value, int32_t divisor) {
  return divisor == 0 ? 0 : static_cast<int32_t>((int64_t{value} + divisor - 1) / divisor);
}
constexpr uint32_t DivCeil(uint32_t value, uint32_t divisor) {
  return (value + divisor - 1) / divisor;
}
constexpr uint32_t AlignUp(uint32_t value, uint32_t multiple) {
  return DivCeil(value, multiple) * multiple;
}

}  // namespace AscendC
