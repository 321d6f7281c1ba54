"""Runs a few statements as a kernel. A file's cases share one source, which is built once."""

import numpy as np
import pytest

_PREFACE = """
#include "kernel_operator.h"
using namespace AscendC;

// Each case gets `in` as x and `out` as y, in UB, and may leave its result in y.
struct Rig {
  GlobalTensor<float> in, out;
  TPipe pipe;
  TBuf<TPosition::VECIN> x_room, y_room;
  LocalTensor<float> x, y;

  __aicore__ Rig(__gm__ float* from, __gm__ float* to) {
    in.SetGlobalBuffer(from);
    out.SetGlobalBuffer(to);
    pipe.InitBuffer(x_room, 1024);
    pipe.InitBuffer(y_room, 1024);
    x = x_room.Get<float>();
    y = y_room.Get<float>();
    DataCopy(x, in, 256);
    DataCopy(y, out, 256);
    PipeBarrier<PIPE_ALL>();
  }
  __aicore__ ~Rig() {
    PipeBarrier<PIPE_ALL>();
    DataCopy(out, y, 256);
    ResetMask();
  }
};
#define ALL PipeBarrier<PIPE_ALL>()
"""
_KERNEL = """
__global__ __aicore__ void {name}(__gm__ float* from, __gm__ float* to, GM_ADDR spare) {{
  Rig rig(from, to);
  auto &x = rig.x, &y = rig.y;
  auto &in = rig.in, &out = rig.out;
  auto& pipe = rig.pipe;
  __ubuf__ float *px = (__ubuf__ float*)x.GetPhyAddr(), *py = (__ubuf__ float*)y.GetPhyAddr();
  {body};
}}
"""


@pytest.fixture(scope="session")
def build_cases(compile_text):
    """build_cases({name: body}) gives run(name, x), which returns y and the report."""

    def build(cases, chip="910B1", declarations=""):
        kernels = (_KERNEL.format(name=f"case_{name}", body=body) for name, body in cases.items())
        program = compile_text(_PREFACE + declarations + "".join(kernels), chip)

        def run(name, x, **keywords):
            y, spare = np.zeros(256, np.float32), np.zeros(2048, np.uint8)
            return y, program.launch(f"case_{name}", x, y, spare, **keywords)

        return run

    return build
