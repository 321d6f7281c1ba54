// Adds what the host code found to `total`, by way of the workspace, and to `marks` its types.
#include "kernel_operator.h"
using namespace AscendC;

extern "C" __global__ __aicore__ void probe(GM_ADDR total, GM_ADDR extra, GM_ADDR total_out,
                                            GM_ADDR marks, GM_ADDR workspace, GM_ADDR tiling) {
  GET_TILING_DATA(plan, tiling);
  if (GetSysWorkSpacePtr() == nullptr) return;
  TPipe pipe;
  GlobalTensor<float> sum, scratch;
  GlobalTensor<int32_t> mark;
  sum.SetGlobalBuffer((__gm__ float*)total_out);
  scratch.SetGlobalBuffer((__gm__ float*)GetUserWorkspace(workspace));
  mark.SetGlobalBuffer((__gm__ int32_t*)marks);
  scratch.SetValue(plan.slot, plan.lists.weights[1] + plan.lists.rows + plan.letters);
  sum.SetValue(0, sum.GetValue(0) + scratch.GetValue(plan.slot));
  mark.SetValue(0, mark.GetValue(0) + 100 * ORIG_DTYPE_EXTRA + sizeof(DTYPE_EXTRA));
}
