// The device compiler's intrinsics for bits, registers, caches and cross-core flags.
//
// Like all intrinsics here they are templates in ascsim::built_in, so that a user's function or
// kernel of the same name comes first.
#pragma once

#include "sim/abi/debug.h"
#include "sim/abi/utilities.h"
#include "sim/ascendc/base/atomics.h"
#include "sim/ascendc/base/cross_core.h"
#include "sim/ascendc/base/refusal.h"
#include "sim/ascendc/base/scalar.h"
#include "sim/ascendc/base/system.h"

#define ASCSIM_INTRINSIC template <class... None>

namespace ascsim::built_in {

ASCSIM_INTRINSIC constexpr uint64_t sbitset0(uint64_t bits, int64_t index) {
  return bits & ~(uint64_t{1} << (index & 63));
}
ASCSIM_INTRINSIC constexpr uint64_t sbitset1(uint64_t bits, int64_t index) {
  return bits | uint64_t{1} << (index & 63);
}
ASCSIM_INTRINSIC constexpr int64_t clz(uint64_t bits) { return AscendC::CountLeadingZero(bits); }
ASCSIM_INTRINSIC constexpr int64_t bcnt0(uint64_t bits) { return AscendC::GetBitCount<0>(bits); }
ASCSIM_INTRINSIC constexpr int64_t bcnt1(uint64_t bits) { return AscendC::GetBitCount<1>(bits); }
ASCSIM_INTRINSIC constexpr int64_t sff0(uint64_t bits) { return AscendC::GetSFFValue<0>(bits); }
ASCSIM_INTRINSIC constexpr int64_t sff1(uint64_t bits) { return AscendC::GetSFFValue<1>(bits); }

ASCSIM_INTRINSIC int64_t get_ctrl(ASCSIM_SITE) {
  return static_cast<int64_t>(abi::read_control(site));
}
ASCSIM_INTRINSIC void set_ctrl(uint64_t bits, ASCSIM_SITE) { abi::write_control(bits, site); }
ASCSIM_INTRINSIC int64_t get_sys_cnt(ASCSIM_SITE) { return abi::system_cycle(site); }
ASCSIM_INTRINSIC [[noreturn]] void __trap(ASCSIM_SITE) { abi::trap(site); }

// Kernels cast the result to a pointer into UB.
ASCSIM_INTRINSIC uint64_t get_imm(int64_t offset) { return abi::host_address(offset); }

ASCSIM_INTRINSIC void icache_preload(int64_t length, ASCSIM_SITE) {
  AscendC::ICachePreLoad(length, site);
}

// `lines` is an AscendC::CacheLine and `memory` an AscendC::DcciDst, or the number of one.
template <class T, class Lines, class Memory = int>
void dcci(T* address, Lines lines, Memory memory = {}, ASCSIM_SITE) {
  if (static_cast<AscendC::DcciDst>(memory) == AscendC::DcciDst::CACHELINE_UB) {
    abi::simple_call("dcci", false, site);
  } else {
    abi::clean_cache(gm_ref((const char*)address), static_cast<int>(lines) != 0, site);
  }
}

// The address is that of the device's flag hardware, which needs none here.
ASCSIM_INTRINSIC void set_ffts_base_addr(uint64_t /*address*/, ASCSIM_SITE) {
  abi::simple_call("set_ffts_base_addr", false, site);
}
// Bits 4 and 5 of `message` are the mode, and bits 8 to 11 the flag.
ASCSIM_INTRINSIC void ffts_cross_core_sync(pipe_t pipe, uint64_t message, ASCSIM_SITE) {
  abi::set_cross_core_flag(static_cast<int>(message >> 4 & 3), pipe,
                           static_cast<int64_t>(message >> 8 & 15), site);
}
ASCSIM_INTRINSIC void wait_flag_dev(int64_t flag, ASCSIM_SITE) {
  abi::wait_cross_core_flag(0, PIPE_S, flag, site);
}
ASCSIM_INTRINSIC void wait_flag_dev(pipe_t pipe, int64_t flag, ASCSIM_SITE) {
  abi::wait_cross_core_flag(0, pipe, flag, site);
}
// The 950's flags of mode 4.
ASCSIM_INTRINSIC void set_intra_block(pipe_t pipe, int64_t flag, ASCSIM_SITE) {
  abi::set_cross_core_flag(4, pipe, flag, site);
}
ASCSIM_INTRINSIC void wait_intra_block(pipe_t pipe, int64_t flag, ASCSIM_SITE) {
  abi::wait_cross_core_flag(4, pipe, flag, site);
}

#define ASCSIM_ATOMIC_INTRINSIC(name, operation, type)                        \
  ASCSIM_INTRINSIC void name(ASCSIM_SITE) {                                   \
    abi::set_atomic(#name, abi::AtomicCopy::operation, DataType::type, site); \
  }
ASCSIM_ATOMIC_INTRINSIC(set_atomic_f32, unchanged, f32)
ASCSIM_ATOMIC_INTRINSIC(set_atomic_f16, unchanged, f16)
ASCSIM_ATOMIC_INTRINSIC(set_atomic_bf16, unchanged, bf16)
ASCSIM_ATOMIC_INTRINSIC(set_atomic_s8, unchanged, i8)
ASCSIM_ATOMIC_INTRINSIC(set_atomic_s16, unchanged, i16)
ASCSIM_ATOMIC_INTRINSIC(set_atomic_s32, unchanged, i32)
#undef ASCSIM_ATOMIC_INTRINSIC

// Bits 9 and 10 of CTRL hold the operation of atomic copies.
#define ASCSIM_ATOMIC_INTRINSIC(name, code)                                                \
  ASCSIM_INTRINSIC void name(ASCSIM_SITE) {                                                \
    abi::write_control((abi::read_control(site) & ~uint64_t{3 << 9}) | (code) << 9, site); \
  }
ASCSIM_ATOMIC_INTRINSIC(set_atomic_add, 0)
ASCSIM_ATOMIC_INTRINSIC(set_atomic_max, 1)
ASCSIM_ATOMIC_INTRINSIC(set_atomic_min, 2)
#undef ASCSIM_ATOMIC_INTRINSIC

}  // namespace ascsim::built_in

namespace AscendC {

inline void SetSyncBaseAddr(uint64_t address, ASCSIM_SITE) {
  ascsim::built_in::set_ffts_base_addr(address, site);
}
// The older name of CrossCoreSetFlag in mode 2.
template <pipe_t pipe>
void NotifyEvent(int64_t flag, ASCSIM_SITE) {
  ascsim::abi::set_cross_core_flag(2, pipe, flag, site);
}
inline void WaitEvent(int64_t flag, ASCSIM_SITE) { ascsim::built_in::wait_flag_dev(flag, site); }

}  // namespace AscendC
