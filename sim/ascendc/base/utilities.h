// Small helpers of the toolkit that kernels call, most of them wrappers of other calls.
#pragma once

#include "sim/abi/utilities.h"
#include "sim/ascendc/base/debug.h"
#include "sim/ascendc/base/refusal.h"
#include "sim/ascendc/base/system.h"
#include "sim/ascendc/vector/mask.h"

// It acts only in the vendor's CPU mode. Users write it with or without a semicolon.
#define ASCENDC_REPORT_NOT_SUPPORT(...)
#define ASCENDC_DEBUG_ASSERT(...) ((void)0)

// A global variable of which each block has its own copy. See sim/exec/block_locals.h.
#define __BLOCK_LOCAL__ __attribute__((section("ascsim_block_locals")))

namespace AscendC {

struct AscendCUtils {
  static constexpr int32_t GetBitSize(int32_t bytes) { return bytes * ONE_BYTE_BIT_SIZE; }
  static constexpr int32_t GetC0Size() { return DEFAULT_C0_SIZE; }
  static constexpr int32_t GetC0Count(int32_t elementBytes) { return GetC0Size() / elementBytes; }

  template <class T, bool isSetMask = true>
  static void SetMask(int64_t lanes, ASCSIM_SITE) {
    if (isSetMask) SetVectorMask<T>(lanes, site);
  }
  template <class T, bool isSetMask = true>
  static void SetMask(uint64_t high, uint64_t low, ASCSIM_SITE) {
    if (isSetMask) SetVectorMask<T>(high, low, site);
  }
  static void ResetMask(ASCSIM_SITE) { AscendC::ResetMask(site); }

  // With 1, half and bfloat16_t overflow to infinity. With 0, they saturate.
  static void SetOverflow(uint64_t overflows, ASCSIM_SITE) {
    ascsim::abi::set_control("SetOverflow", 48, 48, overflows != 0, site);
  }
};

enum class EngineType : int32_t { AIC = AscendC::AIC, AIV = AscendC::AIV };

// Calls the function on the cores of one kind.
template <EngineType engine, auto function, class... Arguments>
void Async(Arguments&&... arguments) {
  if constexpr (static_cast<int32_t>(engine) == g_coreType) function(arguments...);
}

// ascsim has no device code and so no addresses in it. The line serves to tell places apart.
inline int64_t GetProgramCounter(ASCSIM_SITE) { return site.line; }

// SetStoreAtomicConfig stops at any other setting.
inline void GetStoreAtomicConfig(uint16_t& type, uint16_t& operation) { type = operation = 0; }

struct CheckLocalMemoryIAParam {
  uint8_t enableBit = 0;
  uint32_t startAddr = 0;
  uint32_t endAddr = 0;
  bool isScalarRead = false;
  bool isScalarWrite = false;
  bool isVectorRead = false;
  bool isVectorWrite = false;
  bool isMteRead = false;
  bool isMteWrite = false;
  bool isEnable = false;
  uint32_t reserved = 0;
};
[[gnu::always_inline]] inline void CheckLocalMemoryIA(const CheckLocalMemoryIAParam& params,
                                                      ASCSIM_SITE) {
  if (params.isEnable) ASCSIM_NOT_MODELLED("CheckLocalMemoryIA");
}

// The 950's conversion of a small float. Of a pair of 4-bit floats, it takes the low one.
template <class T, class U = float,
          std::enable_if_t<ascsim::type_of<T>() == ascsim::DataType::f8_e4m3 ||
                               ascsim::type_of<T>() == ascsim::DataType::f8_e5m2 ||
                               ascsim::type_of<T>() == ascsim::DataType::f4_e2m1 ||
                               ascsim::type_of<T>() == ascsim::DataType::f4_e1m2,
                           int> = 0>
U Cast(T value, ASCSIM_SITE) {
  return ascsim::abi::small_float_value(value.bits, ascsim::type_of<T>(), site);
}
template <class T, class U = float, std::enable_if_t<std::is_same_v<T, hifloat8_t>, int> = 0>
U Cast(T value, ASCSIM_SITE) {
  return ascsim::abi::hifloat8_value(value.bits, site);
}

// Prints a block's elements to a line, after the index of the first.
template <class T>
void LocalTensor<T>::Print(int64_t count, ascsim::Site site) const {
  const int64_t per_line = ascsim::elements_in<T>(ONE_BLK_SIZE);
  if (count < 0) count = GetSize();
  for (int64_t index = 0; index < count; ++index) {
    const auto value = ascsim::promoted(GetValue(index, site));
    if (index % per_line == 0) PRINTF("%04d:", index);
    PRINTF(std::is_floating_point_v<decltype(value)> ? " %f" : " %d", value);
    if (index % per_line == per_line - 1 || index == count - 1) PRINTF("\n");
  }
}

}  // namespace AscendC
