// C = A x B in fp16, with B stored as [N, K]. L1 holds two panels of each operand, L0A and L0B two
// steps each, and the unit flag hands the one tile in L0C to Fixpipe.
#pragma once

#include "shares.h"

constexpr uint32_t kTileRows = __NPU_ARCH__ == 2201 ? 128 : 256, kTileColumns = 256, kStep = 64;
constexpr uint32_t kPanel = 64 * 1024;  // halves

// Calls visit(row, column) for each of a group's tiles in one round, rows fastest.
template <typename Visit>
__aicore__ inline void ForEachTile(const Bands& bands, uint32_t group, uint32_t round,
                                   Visit& visit) {
  const Share rows = bands.RowsOf(group, round), columns = bands.ColumnsOf(group);
  for (uint32_t column = 0; column < columns.count; column += kTileColumns) {
    for (uint32_t row = 0; row < rows.count; row += kTileRows) {
      visit(rows.first + row, columns.first + column);
    }
  }
}

// The panels of one operand, whose tiles have kRows rows. Its two buffers use two event ids.
template <uint32_t kRows, uint32_t kFirstId>
struct Panels {
  static constexpr uint32_t kWidth = kPanel / kRows, kSteps = kWidth / kStep;
  LocalTensor<half> l1;
  GlobalTensor<half> gm;
  uint32_t depth;

  __aicore__ inline void Request(uint32_t row, uint32_t panel) const {
    if (panel * kWidth >= depth) return;
    WaitFlag<HardEvent::MTE1_MTE2>(kFirstId + panel % 2);
    RowsToFractals(l1[panel % 2 * kPanel], gm[row * depth + panel * kWidth], kRows, kWidth, depth);
    SetFlag<HardEvent::MTE2_MTE1>(kFirstId + panel % 2);
  }
  __aicore__ inline LocalTensor<half> Open(uint32_t step) const {
    const uint32_t buffer = step / kSteps % 2;
    if (step % kSteps == 0) WaitFlag<HardEvent::MTE2_MTE1>(kFirstId + buffer);
    return l1[buffer * kPanel + step % kSteps * kStep * kRows];
  }
  __aicore__ inline void Close(uint32_t step) const {
    if (Finishes(step)) SetFlag<HardEvent::MTE1_MTE2>(kFirstId + step / kSteps % 2);
  }
  __aicore__ inline void RequestAfter(uint32_t row, uint32_t step) const {
    if (step == 0) Request(row, 1);
    if (Finishes(step)) Request(row, step / kSteps + 2);
  }
  __aicore__ static inline bool Finishes(uint32_t step) { return (step + 1) % kSteps == 0; }
};

__aicore__ inline void LoadStep(const LocalTensor<half>& l0a, const LocalTensor<half>& a,
                                const LocalTensor<half>& l0b, const LocalTensor<half>& b) {
#if __NPU_ARCH__ == 2201
  LoadData3DParamsV2<half> image;
  image.l1H = 1;
  image.l1W = image.mExtension = kTileRows;
  image.channelSize = image.kExtension = kStep;
  image.strideW = image.strideH = image.filterW = image.filterH = 1;
  image.dilationFilterW = image.dilationFilterH = 1;
  LoadData(l0a, a, image);
  for (uint32_t at = 0; at < kStep * kTileColumns; at += 16 * kTileColumns) {
    LoadFractals(l0b[at], b[at], kTileColumns / 16);
  }
#else
  LoadData2DParamsV2 load;
  load.mStep = load.srcStride = load.dstStride = kTileRows / 16;
  load.kStep = kStep / 16;
  LoadData(l0a, a, load);
  LoadData(l0b, b, load);
#endif
}

#if __NPU_ARCH__ == 2201
using TileOut = FixpipeParamsV220;
#else
using TileOut = FixpipeParamsArch3510<CO2Layout::ROW_MAJOR>;
#endif

__aicore__ inline TileOut WholeTile(uint32_t rowStride) {
  TileOut out;
  out.nSize = kTileColumns;
  out.mSize = out.srcStride = kTileRows;
  out.dstStride = rowStride;
  out.unitFlag = 3;
  return out;
}

// finish(sums, row, column) moves a tile out of L0C.
template <typename Finish>
struct PanelMatmul {
  Panels<kTileRows, 0> a;
  Panels<kTileColumns, 2> b;
  Finish finish;

  __aicore__ inline void operator()(uint32_t row, uint32_t column) {
    const LocalTensor<float> sums(TPosition::CO1, 0, kTileRows * kTileColumns);
    const LocalTensor<half> l0a(TPosition::A2, 0, kPanel / 2), l0b(TPosition::B2, 0, kPanel / 2);
    a.Request(row, 0);
    b.Request(column, 0);
    MmadParams product;
    product.m = kTileRows;
    product.n = kTileColumns;
    product.k = kStep;
    for (uint32_t step = 0, steps = a.depth / kStep; step < steps; ++step) {
      const uint32_t pair = step % 2;
      const LocalTensor<half> left = l0a[pair * kPanel / 4], right = l0b[pair * kPanel / 4];
      WaitFlag<HardEvent::M_MTE1>(pair);
      const LocalTensor<half> aPart = a.Open(step), bPart = b.Open(step);
      LoadStep(left, aPart, right, bPart);
      a.Close(step);
      b.Close(step);
      Handshake<HardEvent::MTE1_M>(pair);
      product.cmatrixInitVal = step == 0;
      product.unitFlag = step + 1 == steps ? 3 : 2;
      Mmad(sums, left, right, product);
      SetFlag<HardEvent::M_MTE1>(pair);
      b.RequestAfter(column, step);
      a.RequestAfter(row, step);
    }
    finish(sums, row, column);
  }
};

template <typename Finish>
__aicore__ inline void RunPanelMatmul(GM_ADDR a, GM_ADDR b, const Bands& bands, Finish finish) {
  const LocalTensor<half> aPanels(TPosition::A1, 0, 2 * kPanel);
  const LocalTensor<half> bPanels(TPosition::B1, 2 * kPanel * sizeof(half), 2 * kPanel);
  PanelMatmul<Finish> matmul{
      {aPanels, GmAt<half>(a), bands.depth}, {bPanels, GmAt<half>(b), bands.depth}, finish};
  for (uint32_t round = 0; round < bands.rounds; ++round) {
    for (uint32_t id = 0; id < 4; ++id) SetFlag<HardEvent::MTE1_MTE2>(id);
    for (uint32_t id = 0; id < 2; ++id) SetFlag<HardEvent::M_MTE1>(id);
    ForEachTile(bands, GetBlockIdx(), round, matmul);
    for (uint32_t id = 0; id < 4; ++id) WaitFlag<HardEvent::MTE1_MTE2>(id);
    for (uint32_t id = 0; id < 2; ++id) WaitFlag<HardEvent::M_MTE1>(id);
  }
}
