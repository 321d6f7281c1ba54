// Turns a lane expression into a loop, compiled once for each level of host SIMD.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "sim/isa/bytes.h"
#include "sim/isa/lanes.h"

#if defined(__x86_64__)
#define ASCSIM_AVX2 gnu::target("avx2,fma,f16c")
#define ASCSIM_AVX512 gnu::target("avx2,fma,f16c,avx512f,avx512bw,avx512dq,avx512vl")
#endif

// A result is either exactly a source or apart from it, so lanes are independent.
#if defined(__clang__)
#pragma clang diagnostic ignored "-Wpass-failed"  // some loops have no vector form
#define ASCSIM_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define ASCSIM_INDEPENDENT _Pragma("GCC ivdep")
#endif

#define ASCSIM_LANE [[gnu::always_inline]] inline

namespace ascsim::lanes {

// result[i] = lane(a[i], ...), where `Sources` are the element types of the one to three sources.
template <class... Sources, class Lane>
ASCSIM_LANE void each_lane(void* result, const void* a, const void* b, const void* c,
                           std::size_t count, Lane lane) {
  [&]<class A, class B = A, class C = A>() __attribute__((always_inline)) {
    ASCSIM_INDEPENDENT
    for (std::size_t i = 0; i < count; ++i) {
      if constexpr (sizeof...(Sources) == 1) {
        store_as(result, i, lane(load_as<A>(a, i)));
      } else if constexpr (sizeof...(Sources) == 2) {
        store_as(result, i, lane(load_as<A>(a, i), load_as<B>(b, i)));
      } else {
        store_as(result, i, lane(load_as<A>(a, i), load_as<B>(b, i), load_as<C>(c, i)));
      }
    }
  }
  .template operator()<Sources...>();
}

// The same for `kSources` sources of one type.
template <class T, int kSources, class Lane>
ASCSIM_LANE void each_lane_of(void* result, const void* a, const void* b, const void* c,
                              std::size_t count, Lane lane) {
  if constexpr (kSources == 1) each_lane<T>(result, a, b, c, count, lane);
  if constexpr (kSources == 2) each_lane<T, T>(result, a, b, c, count, lane);
  if constexpr (kSources == 3) each_lane<T, T, T>(result, a, b, c, count, lane);
}

// `kLoop`, with all that it calls inlined, for each level.
template <auto kLoop>
struct Compiled;
template <class Result, class... Arguments, Result (*kLoop)(Arguments...)>
struct Compiled<kLoop> {
#define ASCSIM_COMPILED(name, ...)                                           \
  [[gnu::flatten, __VA_ARGS__]] static Result name(Arguments... arguments) { \
    return kLoop(arguments...);                                              \
  }
  ASCSIM_COMPILED(portable, )
#if defined(__x86_64__)
  ASCSIM_COMPILED(avx2, ASCSIM_AVX2)
  ASCSIM_COMPILED(avx512, ASCSIM_AVX512)
#endif
#undef ASCSIM_COMPILED

  static constexpr decltype(kLoop) at([[maybe_unused]] HostSimd level) {
#if defined(__x86_64__)
    if (level == HostSimd::avx512) return avx512;
    if (level == HostSimd::avx2) return avx2;
#endif
    return portable;
  }
};

// Calls `kLoop` at the host's own level.
template <auto kLoop, class... Arguments>
auto on_this_host(Arguments... arguments) {
  static const auto loop = Compiled<kLoop>::at(host_simd());
  return loop(arguments...);
}

template <class T>
ASCSIM_LANE void compare_lanes(void* result, const void* a, const void* b, const void* c,
                               std::size_t count, const LaneMode& mode) {
  const auto run = [&](const void* left, const void* right, auto holds) {
    each_lane<T, T>(result, left, right, c, count,
                    [&](T x, T y) { return static_cast<std::uint8_t>(holds(x, y)); });
  };
  const Comparison comparison = mode.comparison;
  if (comparison == Comparison::gt || comparison == Comparison::ge) std::swap(a, b);
  if (comparison == Comparison::lt || comparison == Comparison::gt) {
    run(a, b, [](T x, T y) { return x < y; });
  } else if (comparison == Comparison::le || comparison == Comparison::ge) {
    run(a, b, [](T x, T y) { return x <= y; });
  } else if (std::is_floating_point_v<T> && comparison == Comparison::ne && !mode.nan_is_unequal) {
    run(a, b, [](T x, T y) { return x < y || x > y; });
  } else {
    const bool wanted = comparison == Comparison::eq;
    run(a, b, [=](T x, T y) { return (x == y) == wanted; });
  }
}

}  // namespace ascsim::lanes
