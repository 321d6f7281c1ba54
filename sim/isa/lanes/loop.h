// Turns a lane expression into a loop, compiled once for each level of host SIMD.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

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

template <class T>
ASCSIM_LANE T load(const void* array, std::size_t lane) {
  T value;
  std::memcpy(&value, static_cast<const std::byte*>(array) + lane * sizeof(T), sizeof(T));
  return value;
}

template <class T>
ASCSIM_LANE void store(void* array, std::size_t lane, T value) {
  std::memcpy(static_cast<std::byte*>(array) + lane * sizeof(T), &value, sizeof(T));
}

// Calls visit with a value of the unsigned type that has `size` bytes.
template <class Visit>
auto with_unsigned(int size, Visit visit) {
  if (size == 1) return visit(std::uint8_t{});
  if (size == 2) return visit(std::uint16_t{});
  if (size == 4) return visit(std::uint32_t{});
  return visit(std::uint64_t{});
}

// result[i] = lane(a[i], ...), where `Sources` are the element types of the one to three sources.
template <class... Sources, class Lane>
ASCSIM_LANE void each_lane(void* result, const void* a, const void* b, const void* c,
                           std::size_t count, Lane lane) {
  [&]<class A, class B = A, class C = A>() __attribute__((always_inline)) {
    ASCSIM_INDEPENDENT
    for (std::size_t i = 0; i < count; ++i) {
      if constexpr (sizeof...(Sources) == 1) {
        store(result, i, lane(load<A>(a, i)));
      } else if constexpr (sizeof...(Sources) == 2) {
        store(result, i, lane(load<A>(a, i), load<B>(b, i)));
      } else {
        store(result, i, lane(load<A>(a, i), load<B>(b, i), load<C>(c, i)));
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
template <LaneFunction kLoop>
struct Compiled {
#define ASCSIM_COMPILED(name, ...)                                                           \
  [[gnu::flatten, __VA_ARGS__]] static void name(void* result, const void* a, const void* b, \
                                                 const void* c, std::size_t count,           \
                                                 const LaneMode& mode) {                     \
    kLoop(result, a, b, c, count, mode);                                                     \
  }
  ASCSIM_COMPILED(portable, )
#if defined(__x86_64__)
  ASCSIM_COMPILED(avx2, ASCSIM_AVX2)
  ASCSIM_COMPILED(avx512, ASCSIM_AVX512)
#endif
#undef ASCSIM_COMPILED

  static constexpr LaneFunction at([[maybe_unused]] HostSimd level) {
#if defined(__x86_64__)
    if (level == HostSimd::avx512) return avx512;
    if (level == HostSimd::avx2) return avx2;
#endif
    return portable;
  }
};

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
  } else {
    const bool wanted = comparison == Comparison::eq;
    run(a, b, [=](T x, T y) { return (x == y) == wanted; });
  }
}

}  // namespace ascsim::lanes
