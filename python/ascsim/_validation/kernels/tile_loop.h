// The loop that most measured kernels share: copy a tile in, compute, copy it out.
#pragma once

#include "kernel_operator.h"

using namespace AscendC;

template <typename T>
__aicore__ inline LocalTensor<T> UbAt(uint32_t address, uint32_t count) {
  return LocalTensor<T>(TPosition::VECCALC, address, count);
}

template <typename T>
__aicore__ inline GlobalTensor<T> GmAt(GM_ADDR address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer((__gm__ T*)address);
  return tensor;
}

template <typename T>
__aicore__ inline __ubuf__ T* Pointer(const LocalTensor<T>& tensor) {
  return (__ubuf__ T*)tensor.GetPhyAddr();
}

__aicore__ inline uint32_t Least(uint32_t a, uint32_t b) { return a < b ? a : b; }

template <HardEvent event>
__aicore__ inline void Handshake(uint32_t id) {
  SetFlag<event>(id);
  WaitFlag<event>(id);
}

// Tile t uses buffer set t % sets. With `prefetch`, a tile's copy is issued one tile early.
template <typename Steps>
__aicore__ inline void RunTiles(Steps& steps, uint32_t tiles, uint32_t sets,
                                bool prefetch = false) {
  for (uint32_t set = 0; set < sets; ++set) {
    SetFlag<HardEvent::V_MTE2>(set);
    SetFlag<HardEvent::MTE3_V>(set);
  }
  for (uint32_t tile = 0, loaded = 0; tile < tiles; ++tile) {
    for (; loaded < Least(tile + (prefetch ? 2 : 1), tiles); ++loaded) {
      WaitFlag<HardEvent::V_MTE2>(loaded % sets);
      steps.CopyIn(loaded, loaded % sets);
      SetFlag<HardEvent::MTE2_V>(loaded % sets);
    }
    const uint32_t set = tile % sets;
    WaitFlag<HardEvent::MTE2_V>(set);
    WaitFlag<HardEvent::MTE3_V>(set);
    steps.Compute(tile, set);
    SetFlag<HardEvent::V_MTE2>(set);
    Handshake<HardEvent::V_MTE3>(set);
    steps.CopyOut(tile, set);
    SetFlag<HardEvent::MTE3_V>(set);
  }
  for (uint32_t set = 0; set < sets; ++set) {
    WaitFlag<HardEvent::V_MTE2>(set);
    WaitFlag<HardEvent::MTE3_V>(set);
  }
}
