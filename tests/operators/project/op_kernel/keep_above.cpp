// Of every kStep-th element of some tensors, keeps those above a threshold.
#include "keep_above_tiling.h"
#include "kernel_operator.h"
using namespace AscendC;

template <class Element, int kStep, bool kNegate>
__global__ __aicore__ void keep_above(GM_ADDR parts, GM_ADDR threshold, GM_ADDR kept,
                                      GM_ADDR shapes, GM_ADDR workspace, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(KeepAboveTiling);
  GET_TILING_DATA(plan, tiling);
  TPipe pipe;
  GlobalTensor<Element> out;
  out.SetGlobalBuffer((__gm__ Element*)kept);
  // The words of the list, up to its pointers.
  GlobalTensor<uint64_t> words;
  words.SetGlobalBuffer((__gm__ uint64_t*)parts);
  for (uint64_t at = 0; at < words.GetValue(0) / 8; ++at) printf("%lu ", words.GetValue(at));
  const ListTensorDesc list(parts);
  uint64_t count = 0;
  for (uint32_t index = 0; index < list.GetSize(); ++index) {
    uint64_t shape[8];
    TensorDesc<Element> part;
    part.SetShapeAddr(shape);
    list.GetDesc(part, index);
    const GlobalTensor<Element> in = part.GetDataObj();
    for (uint64_t at = 0; at < in.GetSize(); at += kStep) {
      const Element value = in.GetValue(at);
      if (value > plan.threshold) out.SetValue(count++, kNegate ? -value : value);
    }
  }
  GlobalTensor<uint64_t> shape;
  shape.SetGlobalBuffer((__gm__ uint64_t*)shapes);
  shape.SetValue(0, 1);
  shape.SetValue(1, count);
}
