// What the kernels share: sizes, the split of work among cores, and copies of rows.
#pragma once

#include "kernel_operator.h"

namespace vector_ops {

constexpr uint32_t kBlockBytes = 32;    // UB addresses and strides come in blocks
constexpr uint32_t kRepeatBytes = 256;  // that a vector instruction takes at a time
constexpr uint32_t kMaxRepeats = 255;   // of one vector instruction
constexpr uint32_t kMaxBursts = 4095;   // of one copy
constexpr uint32_t kFloatLanes = kRepeatBytes / sizeof(float);
constexpr uint32_t kFloatsPerBlock = kBlockBytes / sizeof(float);

template <typename T>
__aicore__ inline T Smaller(T a, T b) {
  return a < b ? a : b;
}

template <typename T>
__aicore__ inline T DivideUp(T n, uint32_t unit) {
  return (n + unit - 1) / unit;
}

// The elements that a row of `length` takes in UB, where each row starts on a block.
template <typename T>
__aicore__ inline uint32_t PitchOf(uint32_t length) {
  return DivideUp<uint32_t>(length * sizeof(T), kBlockBytes) * (kBlockBytes / sizeof(T));
}

// While one lives, narrowing to 16 bits keeps infinity and NaN. By default it makes them finite.
class KeepNonFinite {
 public:
  __aicore__ inline KeepNonFinite() : before_(AscendC::GetCtrlSpr<kBit, kBit>()) {
    AscendC::SetCtrlSpr<kBit, kBit>(1);
  }
  __aicore__ inline ~KeepNonFinite() { AscendC::SetCtrlSpr<kBit, kBit>(before_); }

 private:
  static constexpr int8_t kBit = 48;
  int64_t before_;
};

template <typename T>
__aicore__ inline __ubuf__ T* AddressOf(const AscendC::LocalTensor<T>& tensor) {
  return (__ubuf__ T*)tensor.GetPhyAddr();
}

struct Range {
  int64_t begin;
  int64_t end;
};

// This core's part of `count` items. The parts are contiguous, and differ by one item at most.
__aicore__ inline Range ShareOfThisCore(int64_t count) {
  const int64_t core = AscendC::GetBlockIdx();
  const int64_t cores = AscendC::GetBlockNum();
  return {count * core / cores, count * (core + 1) / cores};
}

template <typename T>
__aicore__ inline AscendC::GlobalTensor<T> GlobalAt(GM_ADDR address) {
  AscendC::GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
  return tensor;
}

// Makes the event's second pipe wait for all that its first has been given so far.
template <AscendC::HardEvent event>
__aicore__ inline void Synchronize() {
  const auto id = static_cast<event_t>(GetTPipePtr()->FetchEventID(event));
  AscendC::SetFlag<event>(id);
  AscendC::WaitFlag<event>(id);
}

// Copies `rows` rows that are adjacent in GM to UB, where they start `pitch` elements apart.
template <typename T>
__aicore__ inline void LoadRows(const AscendC::LocalTensor<T>& dst,
                                const AscendC::GlobalTensor<T>& src, uint32_t rows, uint32_t length,
                                uint32_t pitch) {
  const uint32_t bytes = length * sizeof(T);
  const AscendC::DataCopyPadExtParams<T> noPadding{false, 0, 0, 0};
  if (rows == 1 || pitch == length) {
    AscendC::DataCopyPad(dst, src, AscendC::DataCopyExtParams{1, rows * bytes, 0, 0, 0}, noPadding);
    return;
  }
  const uint32_t gap = (pitch - length) * sizeof(T) / kBlockBytes;
  for (uint32_t row = 0; row < rows; row += kMaxBursts) {
    const auto bursts = static_cast<uint16_t>(Smaller(rows - row, kMaxBursts));
    AscendC::DataCopyPad(dst[row * pitch], src[row * length],
                         AscendC::DataCopyExtParams{bursts, bytes, 0, gap, 0}, noPadding);
  }
}

// The reverse of LoadRows.
template <typename T>
__aicore__ inline void StoreRows(const AscendC::GlobalTensor<T>& dst,
                                 const AscendC::LocalTensor<T>& src, uint32_t rows, uint32_t length,
                                 uint32_t pitch) {
  const uint32_t bytes = length * sizeof(T);
  if (rows == 1 || pitch == length) {
    AscendC::DataCopyPad(dst, src, AscendC::DataCopyExtParams{1, rows * bytes, 0, 0, 0});
    return;
  }
  const uint32_t gap = (pitch - length) * sizeof(T) / kBlockBytes;
  for (uint32_t row = 0; row < rows; row += kMaxBursts) {
    const auto bursts = static_cast<uint16_t>(Smaller(rows - row, kMaxBursts));
    AscendC::DataCopyPad(dst[row * length], src[row * pitch],
                         AscendC::DataCopyExtParams{bursts, bytes, gap, 0, 0});
  }
}

// The same, at the least pitch.
template <typename T>
__aicore__ inline void LoadRows(const AscendC::LocalTensor<T>& dst,
                                const AscendC::GlobalTensor<T>& src, uint32_t rows,
                                uint32_t length) {
  LoadRows(dst, src, rows, length, PitchOf<T>(length));
}

template <typename T>
__aicore__ inline void StoreRows(const AscendC::GlobalTensor<T>& dst,
                                 const AscendC::LocalTensor<T>& src, uint32_t rows,
                                 uint32_t length) {
  StoreRows(dst, src, rows, length, PitchOf<T>(length));
}

}  // namespace vector_ops
