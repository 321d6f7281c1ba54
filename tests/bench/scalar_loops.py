"""Measures how much the counting of plain C++ slows a simulation, for docs/architecture.md."""

import os
import tempfile
import time
from pathlib import Path
from unittest import mock

import ascsim
import numpy as np
from ascsim._toolchain.ir import passes
from measuring import best_seconds

SOURCE = """
#include "kernel_operator.h"
using namespace AscendC;
#define KERNEL(name) __global__ __vector__ void name(__gm__ float* data, int n, int m)
KERNEL(histogram_in_ub) {
  InitSocState();
  LocalTensor<float> tile(TPosition::VECCALC, 0, 8192);
  Duplicate(tile, 1.f, 8192);
  const float low = m * 0.01f, high = m;
  for (int i = 0; i < n; ++i) {
    const float value = tile.GetValue(i % 4096);
    if (value < low || value > high) continue;
    const int bin = 4096 + static_cast<int>((value - low) * m / (high - low));
    tile.SetValue(bin, tile.GetValue(bin) + 1);
  }
}
KERNEL(scaling_in_gm) {
  for (int i = 0; i < n; ++i) data[i] = data[i] * m + 1;
}
KERNEL(multiply_add) {
  float x = 1, scale = 1.f / m;
  for (int i = 0; i < 100 * n; ++i) x = x * scale + m;
  *data = x;
}
KERNEL(collatz) {
  uint64_t sum = 0;
  for (int i = 1; i < n; ++i) {
    for (uint64_t x = i; x != 1; sum += x % m) x = x % 2 == 1 ? 3 * x + 1 : x / 2;
  }
  *data = sum;
}
"""
COUNT, ROUNDS = 1 << 17, 7


def build_both(path):
    path.write_text(SOURCE)
    counted = ascsim.compile(path)
    with mock.patch.object(passes, "count_segment"):
        return counted, ascsim.compile(path, defines={"UNCOUNTED": 1})


def launch(program, kernel):
    data = np.zeros(COUNT, np.float32)
    return lambda: program.launch(kernel, data, COUNT, 7)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ASCSIM_CACHE_DIR"] = f"{folder}/cache"
        programs = build_both(Path(folder, "loops.asc"))
        for kernel in programs[0].kernels:
            jobs = (launch(program, kernel) for program in programs)
            counted, uncounted = best_seconds(*jobs, rounds=ROUNDS, clock=time.process_time)
            print(f"{kernel}: {counted / uncounted:.2f} times {1e3 * uncounted:.0f} ms")
