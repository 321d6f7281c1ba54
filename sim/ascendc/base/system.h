// Questions about the core and the launch, the control register, and hints.
#pragma once

#include "sim/abi/sync.h"
#include "sim/ascendc/base/global_tensor.h"

namespace AscendC {

// It counts vector cores, so it reaches GetBlockNum() * GetTaskRatio() - 1.
inline int64_t GetBlockIdx() { return block_idx * sub_block_num + sub_block_idx; }
inline int64_t GetBlockNum() { return block_num; }
inline int64_t GetSubBlockIdx() { return sub_block_idx; }
inline int64_t GetSubBlockNum() { return sub_block_num; }
inline int64_t GetTaskRatio() { return sub_block_num; }
inline int64_t GetSystemCycle(ASCSIM_SITE) { return ascsim::abi::system_cycle(site); }

constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }
constexpr uint32_t GetVecLen() { return ONE_REPEAT_BYTE_SIZE; }
ASCSIM_ONLY_ON_950 constexpr uint32_t GetUBSizeInBytes() { return TOTAL_UB_SIZE; }
inline uint32_t GetRuntimeUBSize(ASCSIM_SITE) {
  return static_cast<uint32_t>(ascsim::abi::ub_bytes(site));
}
inline void GetArchVersion(uint32_t& version) { version = __NPU_ARCH__ == 2201 ? 0x220 : 0x310; }

inline void InitSocState(ASCSIM_SITE) { ascsim::abi::initialise_modes(site); }

template <int8_t first, int8_t last>
void SetCtrlSpr(int64_t value, ASCSIM_SITE) {
  ascsim::abi::set_control("SetCtrlSpr", first, last, value, site);
}
template <int8_t first, int8_t last>
int64_t GetCtrlSpr(ASCSIM_SITE) {
  return ascsim::abi::get_control("GetCtrlSpr", first, last, site);
}
template <int8_t first, int8_t last>
void ResetCtrlSpr(ASCSIM_SITE) {
  ascsim::abi::reset_control(first, last, site);
}

enum class SaturationMode : uint8_t { FLOAT, CAST };
template <SaturationMode mode>
void SetSaturationFlag(bool enabled, ASCSIM_SITE) {
  ascsim::abi::set_saturation(mode == SaturationMode::CAST, enabled, site);
}
template <SaturationMode mode>
bool GetSaturationFlag(ASCSIM_SITE) {
  return ascsim::abi::get_saturation(mode == SaturationMode::CAST, site);
}

template <int count = 1>
void Nop(ASCSIM_SITE) {
  ascsim::abi::simple_call("Nop", true, site);
  ascsim::abi::scalar_cycles(count - 1, site);
}

// Hints and profiler marks, which change no value. They cost their own instruction and gain
// nothing.
inline void ICachePreLoad(int64_t /*length*/, ASCSIM_SITE) {
  ascsim::abi::simple_call("ICachePreLoad", false, site);
}
constexpr int64_t GetICachePreloadStatus() { return 0; }  // idle
template <class T>
void DataCachePreload(const GlobalTensor<uint64_t>& /*src*/, T /*offset*/, ASCSIM_SITE) {
  ascsim::abi::simple_call("DataCachePreload", false, site);
}
inline void MetricsProfStart(ASCSIM_SITE) {
  ascsim::abi::simple_call("MetricsProfStart", false, site);
}
inline void MetricsProfStop(ASCSIM_SITE) {
  ascsim::abi::simple_call("MetricsProfStop", false, site);
}
template <pipe_t pipe, uint16_t index = 0>
void MarkStamp(uint16_t /*index*/ = 0, ASCSIM_SITE) {
  ascsim::abi::simple_call("MarkStamp", true, site);
}

}  // namespace AscendC

inline int64_t get_block_idx() { return block_idx; }
inline int64_t get_block_num() { return block_num; }
