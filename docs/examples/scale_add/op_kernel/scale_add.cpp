// The kernel of ScaleAdd. The operator's build provides DTYPE_X and the tiling struct.
#include "kernel_operator.h"
using namespace AscendC;

using Element = DTYPE_X;

__aicore__ inline LocalTensor<Element> Load(TQue<TPosition::VECIN, 2>& queue, GM_ADDR from,
                                            uint32_t start, const DataCopyExtParams& extent) {
  GlobalTensor<Element> gm;
  gm.SetGlobalBuffer((__gm__ Element*)from + start);
  LocalTensor<Element> tile = queue.AllocTensor<Element>();
  DataCopyPad(tile, gm, extent, DataCopyPadExtParams<Element>{});
  queue.EnQue(tile);
  return queue.DeQue<Element>();
}

extern "C" __global__ __aicore__ void scale_add(GM_ADDR x, GM_ADDR bias, GM_ADDR y,
                                                GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  GET_TILING_DATA(plan, tiling);
  TPipe pipe;
  TQue<TPosition::VECIN, 2> xs, biases;
  TQue<TPosition::VECOUT, 2> ys;
  pipe.InitBuffer(xs, 2, plan.tile * sizeof(Element));
  pipe.InitBuffer(biases, 2, plan.tile * sizeof(Element));
  pipe.InitBuffer(ys, 2, plan.tile * sizeof(Element));
  GlobalTensor<Element> y_gm;
  y_gm.SetGlobalBuffer((__gm__ Element*)y);

  const uint32_t step = GetBlockNum() * plan.tile;
  for (uint32_t start = GetBlockIdx() * plan.tile; start < plan.length; start += step) {
    const uint32_t count = plan.length - start < plan.tile ? plan.length - start : plan.tile;
    const DataCopyExtParams extent{1, static_cast<uint32_t>(count * sizeof(Element)), 0, 0, 0};
    LocalTensor<Element> x_tile = Load(xs, x, start, extent);
    LocalTensor<Element> y_tile = ys.AllocTensor<Element>();
    Muls(y_tile, x_tile, static_cast<Element>(plan.scale), count);
    xs.FreeTensor(x_tile);
    if (TILING_KEY_IS(1)) {
      LocalTensor<Element> bias_tile = Load(biases, bias, start, extent);
      PipeBarrier<PIPE_V>();
      Add(y_tile, y_tile, bias_tile, count);
      biases.FreeTensor(bias_tile);
    }
    ys.EnQue(y_tile);
    y_tile = ys.DeQue<Element>();
    DataCopyPad(y_gm[start], y_tile, extent);
    ys.FreeTensor(y_tile);
  }
}
