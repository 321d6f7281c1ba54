#include "kernel_operator.h"
#include "lib/matmul_intf.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void linear(GM_ADDR x, GM_ADDR w, GM_ADDR y, GM_ADDR workspace,
                                             GM_ADDR tiling) {
  GET_TILING_DATA(data, tiling);
  const TCubeTiling& t = data.cube;
  TPipe pipe;
  matmul::Matmul<MatmulType<TPosition::GM, CubeFormat::ND, half>,
                 MatmulType<TPosition::GM, CubeFormat::ND, half, true>,
                 MatmulType<TPosition::GM, CubeFormat::ND, float>>
      mm;
  REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &t);
  if (GetBlockIdx() >= t.usedCoreNum) return;
  const int down = DivCeil(t.M, t.singleCoreM);
  const int row = GetBlockIdx() % down * t.singleCoreM;
  const int column = GetBlockIdx() / down * t.singleCoreN;
  GlobalTensor<half> a, b;
  GlobalTensor<float> c;
  a.SetGlobalBuffer((__gm__ half*)x + row * t.Ka);
  b.SetGlobalBuffer((__gm__ half*)w + column * t.Kb);
  c.SetGlobalBuffer((__gm__ float*)y + row * t.N + column);
  mm.SetTail(min(t.singleCoreM, t.M - row), min(t.singleCoreN, t.N - column));
  mm.SetTensorA(a);
  mm.SetTensorB(b, true);
  mm.IterateAll(c);
  mm.End();
}
