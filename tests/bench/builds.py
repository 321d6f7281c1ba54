"""Measures the wall time of a new point of a sweep: a build with another value, and a launch.

usage: python tests/bench/builds.py [WORD]   WORD picks the rows that have it in their name

Each row starts with an empty cache, so its first point also precompiles ascsim's headers.
"""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

import ascsim
import ml_dtypes
import numpy as np

ROOT = Path(__file__).parents[2]
MEASURED = ROOT / "python/ascsim/_validation/kernels"
TILES = (256, 512, 1024, 1536, 2048, 4096)
COUNT = 12288  # a multiple of each tile
QUEUED_ADD = """
#include "kernel_operator.h"
using namespace AscendC;

struct Tiling {
  uint32_t count;
};

template <class T>
class KernelAdd {
 public:
  __aicore__ KernelAdd(GM_ADDR x, GM_ADDR y, GM_ADDR z) {
    xGm.SetGlobalBuffer((__gm__ T*)x);
    yGm.SetGlobalBuffer((__gm__ T*)y);
    zGm.SetGlobalBuffer((__gm__ T*)z);
    pipe.InitBuffer(xQueue, 2, TILE * sizeof(T));
    pipe.InitBuffer(yQueue, 2, TILE * sizeof(T));
    pipe.InitBuffer(zQueue, 2, TILE * sizeof(T));
  }
  __aicore__ void Process(uint32_t count) {
    for (uint32_t at = GetBlockIdx() * TILE; at < count; at += GetBlockNum() * TILE) {
      CopyIn(at);
      Compute();
      CopyOut(at);
    }
  }

 private:
  __aicore__ void CopyIn(uint32_t at) {
    LocalTensor<T> x = xQueue.AllocTensor<T>(), y = yQueue.AllocTensor<T>();
    DataCopy(x, xGm[at], TILE);
    DataCopy(y, yGm[at], TILE);
    xQueue.EnQue(x);
    yQueue.EnQue(y);
  }
  __aicore__ void Compute() {
    LocalTensor<T> x = xQueue.DeQue<T>(), y = yQueue.DeQue<T>(), z = zQueue.AllocTensor<T>();
    Add(z, x, y, TILE);
    zQueue.EnQue(z);
    xQueue.FreeTensor(x);
    yQueue.FreeTensor(y);
  }
  __aicore__ void CopyOut(uint32_t at) {
    LocalTensor<T> z = zQueue.DeQue<T>();
    DataCopy(zGm[at], z, TILE);
    zQueue.FreeTensor(z);
  }

  TPipe pipe;
  TQue<TPosition::VECIN, 2> xQueue, yQueue;
  TQue<TPosition::VECOUT, 2> zQueue;
  GlobalTensor<T> xGm, yGm, zGm;
};

#ifdef AS_TEMPLATE
template <class T>
#else
using T = float;
#endif
__global__ __vector__ void add(GM_ADDR x, GM_ADDR y, GM_ADDR z, Tiling tiling) {
  KernelAdd<T>(x, y, z).Process(tiling.count);
}
"""


def ones(count, *types):
    return [np.ones(count, dtype) for dtype in types]


def queued_add(chip, tile):
    program = ascsim.compile(QUEUED_ADD, chip, defines={"TILE": tile})
    program.launch("add", *ones(COUNT, "f4", "f4", "f4"), np.uint32(COUNT).tobytes(), blocks=2)


def template_and_struct(chip, tile):
    program = ascsim.compile(QUEUED_ADD, chip, defines={"TILE": tile, "AS_TEMPLATE": 1})
    tiling = program.struct("Tiling")(count=COUNT)
    program.launch("add<float>", *ones(COUNT, "f4", "f4", "f4"), tiling, blocks=2)


def rms_norm(chip, width):
    program = ascsim.compile(ROOT / "docs/examples/rms_norm.asc", chip, constants={"WIDTH": width})
    program.launch("rms_norm", *ones(2 * width, "f2", "f4", "f2"), 2, blocks=2)


def gelu(chip, width):
    program = ascsim.compile(MEASURED / "gelu.asc", chip, constants={"kGeluWidth": width})
    program.launch("gelu", *ones(4 * width, "f4", "f4"), 2, 1, blocks=2)


def matmul(chip, tile):
    source = Path(__file__).with_name("matmul.asc")
    program = ascsim.compile(source, chip, constants={"kM": tile[0], "kN": tile[1]})
    program.launch("product", *ones(256 * 256, "f2", "f2", "f2"), 256, blocks=2)


def exp_sub(chip, dtype):
    ascsim.ops.exp_sub(*ones(COUNT, dtype, dtype), chip=chip)


BOTH = ("A2", "950")
ROWS = {
    "Add with TPipe and TQue, by macro": (queued_add, BOTH, TILES),
    "The same as a template, with program.struct": (template_and_struct, BOTH, TILES),
    "RMSNorm of the tutorial, by constant": (rms_norm, BOTH, TILES),
    "GELU in registers, by constant": (gelu, ("950",), TILES),
    "Matmul on cube cores, by constant": (
        matmul,
        BOTH,
        [(m, n) for m in (32, 64, 128) for n in (128, 256)],
    ),
    "The exp_sub op with its host code, by type": (
        exp_sub,
        BOTH,
        (np.float32, np.float16, ml_dtypes.bfloat16),
    ),
}


def seconds(point, chip, value):
    """Wall time, and processor time with that of the compiler."""
    wall, processor = time.perf_counter(), sum(os.times()[:4])
    point(chip, value)
    return time.perf_counter() - wall, sum(os.times()[:4]) - processor


def sweep(point, chip, values):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ASCSIM_CACHE_DIR"] = folder
        (first, _), *others = (seconds(point, chip, value) for value in values)
    wall, processor = map(statistics.median, zip(*others, strict=True))
    return f"{first:.2f} | {wall:.2f} | {processor:.2f}"


if __name__ == "__main__":
    print("| Kernel | Chip | First point, s | Next points, s | Their processor time, s |")
    print("|---|---|--:|--:|--:|")
    for name, (point, chips, values) in ROWS.items():
        for chip in chips if "".join(sys.argv[1:]) in name else ():
            print(f"| {name} | {chip} | {sweep(point, chip, values)} |", flush=True)
