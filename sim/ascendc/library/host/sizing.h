// What the host's size functions share. They plan the very formulas that the kernel runs.
#pragma once

#include <string_view>

#include "sim/ascendc/graph/tensor.h"
#include "sim/ascendc/library/engine/plan.h"
#include "sim/ascendc/tiling/platform/platform_ascendc.h"

namespace ascsim::library {

using HostPlatform = platform_ascendc::PlatformAscendC;
using std::uint32_t;

// The last axis is a row.
inline Area area_of(const ge::Shape& shape) {
  if (shape.GetDimNum() == 0) return {0, 0};
  const int64_t columns = shape.GetDim(shape.GetDimNum() - 1);
  return {columns > 0 ? shape.GetShapeSize() / columns : 0, columns};
}

constexpr DataType float_of(uint32_t size) { return size == 2 ? kHalf : kFloat; }

inline DataType type_for(ge::DataType type) {
  const std::string_view name = operators::element_type(type).in_kernels;
  for (int known = 0; known < kDataTypeCount; ++known) {
    if (name == name_of(DataType(known))) return DataType(known);
  }
  return DataType::other;
}

// record(Formula&) writes the formula.
template <class Record>
ScratchRange range_of(Area area, Record&& record, int64_t reduced = -1) {
  Formula formula(area, reduced);
  record(formula);
  return Plan(formula).range();
}

// For a size function whose arguments leave open which of two forms the kernel uses.
constexpr ScratchRange either(const ScratchRange& a, const ScratchRange& b) {
  return {greater(a.least, b.least), greater(a.most, b.most)};
}
constexpr ScratchRange exactly(int64_t bytes) { return {bytes, bytes}; }

// A call that needs nothing still asks for a block, since no buffer may be empty.
constexpr uint32_t buffer_bytes(int64_t bytes) {
  return static_cast<uint32_t>(lesser(greater(whole_blocks(bytes), kBlockBytes), 0xffffffe0));
}
inline void report(const ScratchRange& range, uint32_t& most, uint32_t& least) {
  most = buffer_bytes(range.most);
  least = buffer_bytes(range.least);
}

// The scratch space as a multiple of the data's size. range_for(count) gives it in bytes.
template <class RangeFor>
void report_factor(RangeFor&& range_for, uint32_t size, uint32_t& copies, uint32_t& extra) {
  constexpr int64_t kCount = 1024;
  copies = static_cast<uint32_t>(ceil_div(range_for(kCount).most, kCount * greater(size, 1)));
  extra = 0;
}

}  // namespace ascsim::library

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarations.
// Defines AscendC::Name for the host, at global scope. The parameters are in parentheses.
#define ASCSIM_HOST(Result, Name, Parameters, ...) \
  namespace ascsim::library {                      \
  inline Result Name Parameters { __VA_ARGS__; }   \
  }                                                \
  namespace AscendC {                              \
  using ascsim::library::Name;                     \
  }
// NOLINTEND(bugprone-macro-parentheses)

// GetNameMaxMinTmpSize, whose last two parameters get the range.
#define ASCSIM_SIZES(Name, Parameters, ...)                                         \
  ASCSIM_HOST(void, Get##Name##MaxMinTmpSize,                                       \
              (ASCSIM_UNWRAP Parameters, uint32_t & maxValue, uint32_t & minValue), \
              report(__VA_ARGS__, maxValue, minValue))
// GetNameMaxTmpSize and GetNameMinTmpSize.
#define ASCSIM_EACH_SIZE(Name, Parameters, ...)            \
  ASCSIM_HOST(uint32_t, Get##Name##MaxTmpSize, Parameters, \
              return buffer_bytes((__VA_ARGS__).most))     \
  ASCSIM_HOST(uint32_t, Get##Name##MinTmpSize, Parameters, return buffer_bytes((__VA_ARGS__).least))
// GetNameTmpBufferFactorSize. What follows the element's size gives the range for `count` of them.
#define ASCSIM_FACTOR(Name, Parameters, size, ...)                                  \
  ASCSIM_HOST(                                                                      \
      void, Get##Name##TmpBufferFactorSize,                                         \
      (ASCSIM_UNWRAP Parameters, uint32_t & maxLiveNodeCount, uint32_t & extraBuf), \
      report_factor([&](int64_t count) { return __VA_ARGS__; }, size, maxLiveNodeCount, extraBuf))
