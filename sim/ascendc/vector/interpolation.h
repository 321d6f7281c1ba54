// BilinearInterpolation, as the sequence of Gatherb, Brcb, Mul and Add that the vendor documents.
#pragma once

#include "sim/ascendc/base/buffers.h"
#include "sim/ascendc/base/sync.h"
#include "sim/ascendc/vector/arithmetic.h"
#include "sim/ascendc/vector/fill.h"
#include "sim/ascendc/vector/gather.h"

namespace AscendC {

// Each of `vRepeat` results is a weighted sum of `hRepeat` repeats, whose blocks are gathered from
// src0. src1 holds a weight for each block if `repeatMode` is set, and else one for each repeat.
template <class T>
void BilinearInterpolation(const LocalTensor<T>& dst, const LocalTensor<T>& src0,
                           const LocalTensor<uint32_t>& src0Offset, const LocalTensor<T>& src1,
                           ascsim::LaneMask mask, int64_t hRepeat, bool repeatMode,
                           int64_t dstBlkStride, int64_t vROffset, int64_t vRepeat,
                           const LocalTensor<uint8_t>& sharedTmpBuffer, ASCSIM_SITE) {
  static_assert(std::is_same_v<T, half>, "BilinearInterpolation takes only half");
  constexpr int64_t kLanes = B16_DATA_NUM_PER_REPEAT;
  LocalTensor<T> terms = sharedTmpBuffer.ReinterpretCast<T>();
  // The 950 works in registers and is given no scratch, so ascsim borrows unused UB.
  if (__NPU_ARCH__ == 3510) PopStackBuffer<T, TPosition::VECCALC>(terms, site);
  const LocalTensor<T> weights = terms[hRepeat * kLanes];
  // Each weight fills a block. One Brcb takes at most 255 repeats, and starts on a block of src1.
  constexpr int64_t kAtOnce = 254 * 8;
  const int64_t count = hRepeat * vRepeat * (repeatMode ? 8 : 1);
  for (int64_t done = 0; done < count; done += kAtOnce) {
    const int64_t part = count - done < kAtOnce ? count - done : kAtOnce;
    Brcb(weights[done * 16], src1[done], (part + 7) / 8, {1, 8}, site);
  }

  for (int64_t row = 0; row < vRepeat; ++row) {
    const int64_t first = row * hRepeat;
    const LocalTensor<T> sum = dst[row * vROffset];
    Gatherb(terms.template ReinterpretCast<uint16_t>(), src0.template ReinterpretCast<uint16_t>(),
            src0Offset[first * 8], hRepeat, {1, 8}, site);
    PipeBarrier<PIPE_V>(site);
    if (repeatMode) {
      Mul(terms, terms, weights[first * kLanes], mask, hRepeat, {1, 1, 1, 8, 8, 8}, site);
    } else {
      Mul(terms, terms, weights[first * 16], mask, hRepeat, {1, 1, 0, 8, 8, 1}, site);
    }
    PipeBarrier<PIPE_V>(site);
    Copy(sum, terms, mask, 1, {dstBlkStride, 1, 8, 8}, site);
    for (int64_t term = 1; term < hRepeat; ++term) {
      PipeBarrier<PIPE_V>(site);
      Add(sum, sum, terms[term * kLanes], mask, 1, {dstBlkStride, dstBlkStride, 1, 8, 8, 8}, site);
    }
    PipeBarrier<PIPE_V>(site);
  }
}

}  // namespace AscendC
