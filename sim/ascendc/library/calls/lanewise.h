// What the lane-wise calls share: their checks, and the forms that most of them have.
#pragma once

#include "sim/ascendc/library/calls/signature.h"
#include "sim/ascendc/library/formulas/lanewise.h"

namespace ascsim::library {

inline constexpr ArchTypes kFloatsOnBoth = on_both(kFloats);

// `types` are those of the first source.
ASCSIM_PLANNING void apply(const LibraryCall& call, const ArchTypes& types, LaneFormula record,
                           const LaneArguments& lanes, int64_t count,
                           InPlace in_place = InPlace::not_promised) {
  CallSteps steps(call, lanes.a.type(), types);
  Formula formula({1, steps.in_range("count", count, 0)});
  record(formula, lanes);
  evaluate(steps, formula, in_place);
}

// Whether a call is given an algorithm other than its default, which only the 3510 offers.
template <class Algo>
bool chooses(const LibraryCall& call, Algo algo) {
  if (algo != Algo{}) abi::require_3510(call, "a choice of algorithm");
  return algo != Algo{};
}

}  // namespace ascsim::library

// `Template` is in parentheses, and what follows the types is the formula.
#define ASCSIM_UNARY_CALL(Name, Template, Types, ...)                                          \
  ASCSIM_DEFINE_BOTH(Name, Template, (Ub<T> dst, Ub<T> src), (CountOrAll count = {}),          \
                     apply(call, Types, __VA_ARGS__, {matrix("dst", dst), matrix("src", src)}, \
                           count_or_all(count, src)))
#define ASCSIM_BINARY_CALL(Name, Template, Types, ...)                                             \
  ASCSIM_DEFINE_BOTH(Name, Template, (Ub<T> dst, Ub<T> src0, Ub<T> src1), (CountOrAll count = {}), \
                     apply(call, Types, __VA_ARGS__,                                               \
                           {matrix("dst", dst), matrix("src0", src0), matrix("src1", src1)},       \
                           count_or_all(count, src0)))
#define ASCSIM_USUAL_TEMPLATE (class T, bool isReuseSource = false)

// The configuration of a call that has nothing to configure.
#define ASCSIM_PLAIN_CONFIG(Name, DEFAULT)      \
  namespace AscendC {                           \
  struct Name##Config {                         \
    bool isReuseSource;                         \
  };                                            \
  inline constexpr Name##Config DEFAULT{false}; \
  }
