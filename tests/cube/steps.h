// The steps of a matrix product on one cube core, for the tests' snippets to put together.
#pragma once

#include "kernel_operator.h"
using namespace AscendC;

// Kernels get three arrays, x, y and w, and write to z. Their numbers are m, n, k and p.
struct Rig {
  GM_ADDR x;
  GM_ADDR y;
  GM_ADDR w;
  GM_ADDR z;
  int m, n, k;
  __gm__ int64_t* p;
  TPipe* pipe;
  TBuf<TPosition::A1> a1;
  TBuf<TPosition::B1> b1;
  TBuf<TPosition::C1> c1;
  TBuf<TPosition::A2> a2;
  TBuf<TPosition::B2> b2;
  TBuf<TPosition::CO1> co1;
  TBuf<TPosition::C2> bt;
  TBuf<TPosition::C2PIPE2GM> fb;
};

#define A1(T) r.a1.Get<T>()
#define B1(T) r.b1.Get<T>()
#define C1(T) r.c1.Get<T>()
#define A2(T) r.a2.Get<T>()
#define B2(T) r.b2.Get<T>()
#define CO1(T) r.co1.Get<T>()
#define BT(T) r.bt.Get<T>()
#define FB r.fb.Get<uint64_t>()
#define X(T) global<T>(r.x)
#define Y(T) global<T>(r.y)
#define W(T) global<T>(r.w)
#define Z(T) global<T>(r.z)
#define SYNC PipeBarrier<PIPE_ALL>()
#define EVENT(name) SetFlag<HardEvent::name>(0), WaitFlag<HardEvent::name>(0)

template <class T>
constexpr int C0 = std::is_same_v<T, int4b_t> ? 64 : 32 / sizeof(T);
template <class T>
using SumOf =
    std::conditional_t<std::is_same_v<T, int8_t> || std::is_same_v<T, int4b_t>, int32_t, float>;

__aicore__ inline int parts(int count, int size = 16) { return (count + size - 1) / size; }
__aicore__ inline int padded(int count, int size = 16) { return parts(count, size) * size; }

template <class T>
__aicore__ inline GlobalTensor<T> global(GM_ADDR memory) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(memory));
  return tensor;
}

// The matrix gets `height` rows in L1. ND2NZ counts 4-bit elements in pairs.
template <class T>
__aicore__ inline void to_l1(const LocalTensor<T>& to, GM_ADDR from, int rows, int columns,
                             int height) {
  const int width = C0<T> == 64 ? columns / 2 : columns;
  DataCopy(to, global<T>(from), Nd2NzParams(1, rows, width, 0, width, height, 1, 0));
}

// x is m x k, and y is n x k, so that neither needs transposing.
template <class T>
__aicore__ inline void copy_in(Rig& r) {
  to_l1(A1(T), r.x, r.m, r.k, padded(r.m));
  to_l1(B1(T), r.y, r.n, r.k, padded(r.n));
}

template <class T>
__aicore__ inline void load_a(Rig& r) {
  const int rows = parts(r.m), columns = parts(r.k, C0<T>);
#if __NPU_ARCH__ == 2201
  for (int i = 0; i < rows; ++i) {
    LoadData(A2(T)[i * columns * 16 * C0<T>], A1(T), {i, columns, rows, 0, 0, false, 0});
  }
#else
  LoadData(A2(T), A1(T), {0, 0, rows, columns, rows, rows, false, 0});
#endif
}

template <class T>
__aicore__ inline void load_b(Rig& r) {
  LoadData(B2(T), B1(T), {0, parts(r.n) * parts(r.k, C0<T>), 1, 0, 0, false, 0});
}

template <class T>
__aicore__ inline void load(Rig& r) {
  copy_in<T>(r);
  SYNC;
  load_a<T>(r);
  load_b<T>(r);
  SYNC;
}

__aicore__ inline MmadParams shape(Rig& r, int unitFlag = 0, bool fromZero = true) {
  return {r.m, r.n, r.k, unitFlag, false, fromZero};
}

template <class T>
__aicore__ inline void multiply(Rig& r, int unitFlag = 0, bool fromZero = true) {
  Mmad(CO1(SumOf<T>), A2(T), B2(T), shape(r, unitFlag, fromZero));
}

// Leaves x times the transpose of y in L0C.
template <class T>
__aicore__ inline void sums(Rig& r) {
  load<T>(r);
  multiply<T>(r);
  SYNC;
}

__aicore__ inline FixpipeParamsV220 rows(Rig& r, QuantMode_t mode = NoQuant, int unitFlag = 0) {
  return {r.n, r.m, padded(r.m), r.n, false, mode, uint64_t(r.p[0]), 1, 0, 0, unitFlag};
}

template <class T>
__aicore__ inline void copy_out(Rig& r, int unitFlag = 0) {
  Fixpipe(Z(SumOf<T>), CO1(SumOf<T>), rows(r, NoQuant, unitFlag));
}

template <class T>
__aicore__ inline void finish(Rig& r) {
  SYNC;
  multiply<T>(r);
  SYNC;
  copy_out<T>(r);
}

// The 3D form, for a window of a matrix with `height` rows and `width` columns in L1.
template <class T>
__aicore__ inline LoadData3DParamsV2<T> window(int height, int width, int rows, int columns,
                                               bool transposes = false) {
  LoadData3DParamsV2<T> params;
  params.l1H = 1;
  params.l1W = height;
  params.channelSize = padded(width, C0<T>);
  params.mExtension = rows;
  params.kExtension = columns;
  params.enTranspose = transposes;
  return params;
}
