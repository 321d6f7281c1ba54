// Adds two vectors in one tile.
#include "kernel_operator.h"
using namespace AscendC;

extern "C" __global__ __aicore__ void add_kernel(GM_ADDR x, GM_ADDR y, GM_ADDR z, uint32_t count) {
  TPipe pipe;
  TBuf<TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, 2 * count * sizeof(float));
  const LocalTensor<float> tile = buffer.Get<float>();
  GlobalTensor<float> gm;
  gm.SetGlobalBuffer((__gm__ float*)x);
  DataCopy(tile, gm, count);
  gm.SetGlobalBuffer((__gm__ float*)y);
  DataCopy(tile[count], gm, count);
  PipeBarrier<PIPE_ALL>();
  Add(tile, tile, tile[count], count);
  PipeBarrier<PIPE_ALL>();
  gm.SetGlobalBuffer((__gm__ float*)z);
  DataCopy(gm, tile, count);
}
