// The tile gather, for any kernel to call: one copy from GM to UB for each index.
#pragma once

#include "../common/kernel.h"

namespace vector_ops {

constexpr uint32_t kMaxRank = 32;

// A number for each axis of a tensor, as in Axes{2, {rows, columns}}.
struct Axes {
  uint32_t rank;
  int64_t at[kMaxRank];
};

// Indices in UB. The scalar unit reads them, so it must have waited for their copy (MTE2_S).
template <typename Index>
struct IndexTile {
  AscendC::LocalTensor<Index> values;
  uint32_t count;
  int64_t position = 0;  // of the first, in the whole list; only a failed assertion shows it
};

// Gathers src[..., index[i], ...] along `dim`, which is not the last axis, into `dst`.
//
// On each other axis it reads readShape elements from srcOffset, or as many as there are. The
// result has that shape, with index.count at `dim`, and each row of its last axis starts on a
// 32-byte block. All work is on MTE2, so the caller orders it as it would one copy.
// The hardware checks no index; the assertion does, unless ASCENDC_DUMP is defined as 0.
template <typename T, typename Index>
__aicore__ inline void GatherTile(const AscendC::LocalTensor<T>& dst,
                                  const AscendC::GlobalTensor<T>& src, uint32_t dim,
                                  const IndexTile<Index>& index, const Axes& srcShape,
                                  const Axes& srcOffset, const Axes& readShape) {
  const uint32_t last = srcShape.rank - 1;
  uint32_t extent[kMaxRank];
  uint32_t dstStride[kMaxRank];
  int64_t srcStride[kMaxRank];
  int64_t origin = 0;
  for (int32_t axis = last; axis >= 0; --axis) {
    const bool isDim = axis == static_cast<int32_t>(dim);
    const int64_t offset = isDim ? 0 : srcOffset.at[axis];
    extent[axis] = isDim ? index.count : Smaller(readShape.at[axis], srcShape.at[axis] - offset);
    if (extent[axis] == 0) {
      return;
    }
    if (axis == static_cast<int32_t>(last)) {
      srcStride[axis] = dstStride[axis] = 1;
    } else {
      const bool isRow = axis + 1 == static_cast<int32_t>(last);
      srcStride[axis] = srcStride[axis + 1] * srcShape.at[axis + 1];
      dstStride[axis] = isRow ? PitchOf<T>(extent[last]) : dstStride[axis + 1] * extent[axis + 1];
    }
    origin += offset * srcStride[axis];
  }

  // A copy takes a row as each burst, and steps along one axis: the longest that its fields allow.
  const uint32_t rowBytes = extent[last] * sizeof(T);
  AscendC::DataCopyExtParams copy{1, rowBytes, 0, 0, 0};
  uint32_t burstAxis = last;
  uint32_t rows = 1;
  for (uint32_t axis = 0; axis < last; ++axis) {
    if (axis == dim) {
      continue;
    }
    rows *= extent[axis];
    const int64_t gap = srcStride[axis] * sizeof(T) - rowBytes;
    if (extent[axis] > copy.blockCount && extent[axis] <= kMaxBursts && gap <= UINT32_MAX) {
      burstAxis = axis;
      copy.blockCount = extent[axis];
      copy.srcStride = gap;
      copy.dstStride = (dstStride[axis] - dstStride[last - 1]) * sizeof(T) / kBlockBytes;
    }
  }

  // Any other axes take further copies, a "plane" at a time.
  const AscendC::DataCopyPadExtParams<T> noPadding{false, 0, 0, 0};
  const int64_t size = srcShape.at[dim], srcStep = srcStride[dim];
  const uint32_t dstStep = dstStride[dim];
  for (uint32_t plane = 0; plane < rows / copy.blockCount; ++plane) {
    int64_t from = origin;
    uint32_t to = 0;
    for (uint32_t axis = last, rest = plane; rest > 0;) {
      if (--axis != dim && axis != burstAxis) {
        from += rest % extent[axis] * srcStride[axis];
        to += rest % extent[axis] * dstStride[axis];
        rest /= extent[axis];
      }
    }
    for (uint32_t i = 0; i < index.count; ++i) {
      const int64_t value = index.values.GetValue(i);
      ascendc_assert(value >= 0 && value < size, "index[%d] is %d, outside [0, %d)\n",
                     index.position + i, value, size);
      AscendC::DataCopyPad(dst[to + i * dstStep], src[from + value * srcStep], copy, noPadding);
    }
  }
}

}  // namespace vector_ops
