// What the measured kernels share: small helpers, and a loop that copies in, computes and copies
// out.
#pragma once

#include "kernel_operator.h"

using namespace AscendC;

template <typename T>
__aicore__ inline LocalTensor<T> UbAt(uint32_t address, uint32_t count) {
  return LocalTensor<T>(TPosition::VECIN, address, count);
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

struct Share {
  uint32_t first, count;
};

// This block's consecutive items. The first blocks take one more than the others.
__aicore__ inline Share ShareOf(uint32_t items) {
  const uint32_t block = GetBlockIdx(), blocks = GetBlockNum();
  const uint32_t each = items / blocks, spare = items % blocks;
  return {block * each + Least(block, spare), each + (block < spare ? 1 : 0)};
}

template <HardEvent event>
__aicore__ inline void Handshake(uint32_t id) {
  SetFlag<event>(id);
  WaitFlag<event>(id);
}

// Tile t uses buffer set t % sets, where `sets` is 1 or 2. With `prefetch`, a tile's copy is issued
// one tile early.
template <typename Steps>
__aicore__ inline void RunTiles(Steps& steps, uint32_t tiles, uint32_t sets,
                                bool prefetch = false) {
  for (uint32_t set = 0; set < sets; ++set) {
    SetFlag<HardEvent::V_MTE2>(set);
    SetFlag<HardEvent::MTE3_V>(set);
  }
  for (uint32_t tile = 0, loaded = 0; tile < tiles; ++tile) {
    for (; loaded < Least(tile + (prefetch ? 2 : 1), tiles); ++loaded) {
      WaitFlag<HardEvent::V_MTE2>(loaded & (sets - 1));
      steps.CopyIn(loaded, loaded & (sets - 1));
      SetFlag<HardEvent::MTE2_V>(loaded & (sets - 1));
    }
    const uint32_t set = tile & (sets - 1);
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
