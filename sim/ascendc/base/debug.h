// printf, DumpTensor and assertions.
#pragma once

#include <cassert>
#include <cstdio>

#include "sim/abi/debug.h"
#include "sim/ascendc/base/global_tensor.h"
#include "sim/ascendc/base/local_tensor.h"

// Kernels also call the C library's names. Ours behave as those do outside a kernel.
extern "C" int printf(const char* format, ...) __asm__("ascsim_printf");
extern "C" void __assert_fail(const char* condition, const char* file, unsigned line,
                              const char* function) noexcept __asm__("ascsim_assert_fail");

namespace ascsim {

template <class T>
constexpr auto promoted(T value) {
  if constexpr (is_float(type_of<T>())) {
    return static_cast<double>(value);
  } else {
    return value;
  }
}

template <class T>
abi::PrintArgument print_argument(T value) {
  using Kind = abi::PrintArgument::Kind;
  if constexpr (std::is_floating_point_v<decltype(promoted(value))>) {
    return {Kind::real, sizeof(T), 0, static_cast<double>(value)};
  } else if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>) {
    return {Kind::pointer, sizeof(T), reinterpret_cast<uintptr_t>(value)};
  } else if constexpr (std::is_signed_v<T>) {
    return {Kind::integer, sizeof(T), static_cast<uint64_t>(value)};
  } else {
    return {Kind::unsigned_integer, sizeof(T), element_bits(value)};
  }
}

template <class... Arguments>
[[noreturn]] void fail_assertion(Site site, const char* condition, const char* format = "",
                                 Arguments... values) {
  const abi::PrintArgument arguments[] = {print_argument(values)..., {}};
  abi::fail_assertion(condition, {format, arguments, sizeof...(values)}, site);
}

}  // namespace ascsim

// A better match than the C function, so that arguments keep their types, half included.
template <class First, class... Rest>
int printf(const char* format, First first, Rest... rest) {
  if (!ascsim::abi::in_kernel()) {
    return std::printf(format, ascsim::promoted(first), ascsim::promoted(rest)...);
  }
  const ascsim::abi::PrintArgument arguments[] = {ascsim::print_argument(first),
                                                  ascsim::print_argument(rest)...};
  return ascsim::abi::print({format, arguments, 1 + sizeof...(rest)});
}

#define ascendc_assert(condition, ...) \
  ((condition) ? void()                \
               : ::ascsim::fail_assertion(::ascsim::Site::here(), #condition, ##__VA_ARGS__))
#define ASCENDC_ASSERT(condition, ...) ((void)0)  // acts only in the vendor's CPU mode

#include <assert.h>  // ours, which now makes assert the above

namespace AscendC {

using ::printf;

template <class... Arguments>
void PRINTF(const char* format, Arguments... values) {
  const ascsim::abi::PrintArgument arguments[] = {ascsim::print_argument(values)..., {}};
  ascsim::abi::print({format, arguments, sizeof...(values)});
}

template <class T>
void DumpTensor(const LocalTensor<T>& tensor, uint32_t tag, int64_t count,
                const ShapeInfo& shape = {}, ASCSIM_SITE) {
  ascsim::abi::dump(tensor.ref(), {tag, ascsim::bytes_of<T>(count), shape.shape, shape.shapeDim},
                    site);
}
template <class T>
void DumpTensor(const GlobalTensor<T>& tensor, uint32_t tag, int64_t count,
                const ShapeInfo& shape = {}, ASCSIM_SITE) {
  ascsim::abi::dump(tensor.ref(), {tag, ascsim::bytes_of<T>(count), shape.shape, shape.shapeDim},
                    site);
}
template <class T, template <class> class Tensor>
void DumpAccChkPoint(const Tensor<T>& tensor, uint32_t tag, int64_t offset, int64_t count,
                     ASCSIM_SITE) {
  DumpTensor(tensor[offset], tag, count, {}, site);
}

inline void PrintTimeStamp(uint32_t tag, ASCSIM_SITE) {
  PRINTF("desc_id is %u, block is %d, timestamp is %d\n", tag, block_idx,
         ascsim::abi::system_cycle(site));
}

[[noreturn]] inline void Trap(ASCSIM_SITE) { ascsim::abi::trap(site); }

}  // namespace AscendC
