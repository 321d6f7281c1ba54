// How the library declares its calls, and hands their arguments to a formula.
#pragma once

#include "sim/ascendc/high_level/functions.h"
#include "sim/ascendc/library/engine/evaluate.h"
#include "sim/ascendc/vector/operands.h"

// Defines AscendC::Name, at global scope. The two lists are in parentheses, and the body sees the
// use of the call as `call`.
#define ASCSIM_DEFINE_WITH(given_scratch, Name, Template, Parameters, ...) \
  namespace ascsim::library {                                              \
  template <ASCSIM_UNWRAP Template>                                        \
  void Name(ASCSIM_UNWRAP Parameters, ASCSIM_SITE) {                       \
    const LibraryCall call{#Name, site, given_scratch};                    \
    __VA_ARGS__;                                                           \
  }                                                                        \
  }                                                                        \
  namespace AscendC {                                                      \
  using ascsim::library::Name;                                             \
  }
#define ASCSIM_DEFINE(Name, Template, Parameters, ...) \
  ASCSIM_DEFINE_WITH(nullptr, Name, Template, Parameters, __VA_ARGS__)

// The form whose scratch tensor goes between two lists of parameters.
#define ASCSIM_DEFINE_SCRATCH(Name, Template, Before, After, ...)                              \
  ASCSIM_DEFINE_WITH(&sharedTmpBuffer.ref(), Name, Template,                                   \
                     (ASCSIM_UNWRAP Before, Ub<uint8_t> sharedTmpBuffer, ASCSIM_UNWRAP After), \
                     __VA_ARGS__)
// That form, and the one without the tensor.
#define ASCSIM_DEFINE_BOTH(Name, Template, Before, After, ...)      \
  ASCSIM_DEFINE_SCRATCH(Name, Template, Before, After, __VA_ARGS__) \
  ASCSIM_DEFINE(Name, Template, (ASCSIM_UNWRAP Before, ASCSIM_UNWRAP After), __VA_ARGS__)

namespace ascsim::library {

using namespace AscendC;

template <class T>
using Ub = const LocalTensor<T>&;

// A number of elements. Being a class, it is a worse match than any integer parameter, so a
// kernel's own function of the same name is chosen over the library's.
struct ElementCount {
  template <class Number, std::enable_if_t<std::is_convertible_v<Number, int64_t>, int> = 0>
  ElementCount(Number count) : count(static_cast<int64_t>(count)) {}
  operator int64_t() const { return count; }

  int64_t count;
};

template <class T>
Array matrix(const char* role, Ub<T> tensor, int64_t pitch = 0) {
  return {role, tensor.ref(), Shaping::matrix, pitch};
}
template <class T>
Array laid_out(Shaping layout, const char* role, Ub<T> tensor, int64_t pitch = 0) {
  return {role, tensor.ref(), layout, pitch};
}

// For a parameter that is either a tensor or a scalar of type T.
template <class T, class Argument>
Array tensor_or_scalar(const char* role, const Argument& argument,
                       Shaping layout = Shaping::matrix) {
  if constexpr (kIsLocalTensor<Argument>) {
    static_assert(std::is_same_v<typename Argument::PrimType, T>, "the operands differ in type");
    return laid_out(layout, role, argument);
  } else {
    return {role, retyped({}, type_of<T>()), Shaping::scalar, 0,
            element_bits(static_cast<T>(argument))};
  }
}

template <class T>
int64_t count_or_all(const CountOrAll& count, Ub<T> tensor) {
  return count.given ? count.count : tensor.GetSize();
}

}  // namespace ascsim::library
