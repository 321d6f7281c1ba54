"""Measures the simulator's speed beside NumPy's, and prints the table of docs/performance.md.

usage: python tests/bench/speed.py [WORD]   WORD picks the rows that have it in their name
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import ascsim
import numpy as np
from ascsim import ops
from measuring import best_seconds, on_one_cpu, print_rows, seconds

RANDOM = np.random.default_rng(0)
VALUES_ONLY = {"timing": False, "checks": False}
SMALL_KERNEL = """
#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void twice(__gm__ float* data) {
  GlobalTensor<float> gm;
  gm.SetGlobalBuffer(data);
  LocalTensor<float> ub(TPosition::VECCALC, 0, 4096);
  DataCopy(ub, gm, 4096);
  PipeBarrier<PIPE_ALL>();
  Add(ub, ub, ub, 4096);
  PipeBarrier<PIPE_ALL>();
  DataCopy(gm, ub, 4096);
}
"""


def gather(rows, row_bytes):
    table = RANDOM.random((rows, row_bytes // 4), np.float32)
    index = RANDOM.integers(rows, size=rows, dtype=np.int32)
    return lambda: np.take(table, index, 0), lambda **k: ops.index_select(table, 0, index, **k)


def exp_sub(count, chip):
    a, b = RANDOM.random((2, count), np.float32)
    return lambda: np.exp(a - b), lambda **k: ops.exp_sub(a, b, chip=chip, **k)


def top_k(rows=512):
    x = RANDOM.random((rows, 4096), np.float32)
    return lambda: np.argsort(x, kind="stable"), lambda **k: ops.topk(x, 1024, **k)


def bitonic_sort(chip="A2"):
    x = RANDOM.random((64, 4096), np.float32)
    return None, lambda **k: ops.sort(x, algorithm="bitonic", chip=chip, **k)


def against_numpy(numpy, simulate):
    jobs = numpy, simulate, on_one_cpu(simulate), lambda: simulate(**VALUES_ONLY)
    base, *others = best_seconds(*jobs, rounds=9)
    full, pinned, values = others / base
    return (
        f"{full:.2f} times NumPy's {1e3 * base:.0f} ms; on one CPU, {pinned:.2f}; "
        f"values only, {values:.2f}"
    )


def matmul(chip, side):
    a, b = (RANDOM.standard_normal((side, side), np.float32) for _ in "ab")
    halves = a.astype(np.float16), b.astype(np.float16), np.zeros_like(a, np.float16)
    program = ascsim.compile(Path(__file__).with_name("matmul.asc"), chip=chip)
    blocks = 24 if chip == "A2" else 32
    return lambda: a @ b, lambda **k: program.launch("product", *halves, side, blocks=blocks, **k)


def against_numpy_product(numpy, simulate):
    def compare(clock):
        jobs = numpy, simulate, lambda: simulate(values=False)
        base, *others = best_seconds(*jobs, rounds=1, clock=clock)
        full, quick = others / base
        return f"{full:.2f} times NumPy's {1e3 * base:.0f} ms, and {quick:.2f} with values=False"

    return f"{compare(time.perf_counter)}; in processor time, {compare(time.process_time)}"


def rate(_, simulate):
    count = simulate().report.instructions
    wall = best_seconds(simulate, rounds=3)[0]
    cpu, pinned = best_seconds(simulate, on_one_cpu(simulate), rounds=3, clock=time.process_time)
    return (
        f"{count / wall / 1e6:.2f} million of {count:,} a second; {count / cpu / 1e6:.2f} a CPU "
        f"second; on one CPU, {count / pinned / 1e6:.2f}"
    )


def small_kernel():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ASCSIM_CACHE_DIR"] = f"{folder}/cache"
        source = Path(folder, "twice.asc")
        source.write_text(SMALL_KERNEL)
        cold = seconds(lambda: ascsim.compile(source))
        program, data = ascsim.compile(source), np.zeros(4096, np.float32)
        jobs = lambda: ascsim.compile(source), lambda: program.launch("twice", data)
        cached, launch = best_seconds(*jobs, rounds=50)
        del os.environ["ASCSIM_CACHE_DIR"]
    return f"compile {cold:.2f} s cold, {1e3 * cached:.1f} ms cached; launch {1e3 * launch:.2f} ms"


def peak_mb(rows):
    """Beyond the arrays. It needs a process of its own."""
    gather(rows, 256)[1]()
    peak_kib = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]
    return (1024 * int(peak_kib) - rows * (2 * 256 + 4)) / 1e6


def memory():
    small, large = (
        float(subprocess.check_output([sys.executable, __file__, "--rows", rows]))
        for rows in ("200000", "2000000")
    )
    return f"{small:.0f} and {large:.0f} MB"


def scaling(small, large, work=10):
    """`large` is `work` times the work of `small`. The ratios are scaled to ten times."""
    numpy_small, ours_small, numpy_large, ours_large = best_seconds(*small, *large, rounds=3)
    ours, numpy = 10 / work * ours_large / ours_small, 10 / work * numpy_large / numpy_small
    return f"{ours:.1f} times the time; NumPy, {numpy:.1f}"


ROWS = {
    "Gather of 32,768 rows of 4 KiB": lambda: against_numpy(*gather(32768, 4096)),
    "exp_sub of 2^25 floats on A2": lambda: against_numpy(*exp_sub(1 << 25, "A2")),
    "exp_sub of 2^25 floats on the 950": lambda: against_numpy(*exp_sub(1 << 25, "950")),
    "Top 1,024 of 512 x 4,096": lambda: against_numpy(*top_k()),
    "Matmul of 4,096 cubed halves on A2": lambda: against_numpy_product(*matmul("A2", 4096)),
    "Matmul of 4,096 cubed halves on the 950": lambda: against_numpy_product(*matmul("950", 4096)),
    "Instructions: gather of a million 64-byte rows": lambda: rate(*gather(1_000_000, 64)),
    "Instructions: bitonic sort of 64 x 4,096 on A2": lambda: rate(*bitonic_sort()),
    "Instructions: the same on the 950": lambda: rate(*bitonic_sort("950")),
    "A kernel of 4,096 elements": small_kernel,
    "Ten times the work: gather of 200,000 and 2,000,000 rows": lambda: scaling(
        gather(200_000, 256), gather(2_000_000, 256)
    ),
    "Ten times the work: exp_sub of 8 and 80 million floats": lambda: scaling(
        exp_sub(8_000_000, "A2"), exp_sub(80_000_000, "A2")
    ),
    "Ten times the work: the same on the 950": lambda: scaling(
        exp_sub(8_000_000, "950"), exp_sub(80_000_000, "950")
    ),
    "Ten times the work: gather of 10,000 and 100,000 rows of 4 KiB": lambda: scaling(
        gather(10_000, 4096), gather(100_000, 4096)
    ),
    "Ten times the work: top 1,024 of 144 and 1,440 rows": lambda: scaling(top_k(144), top_k(1440)),
    "Ten times the work: matmul of 1,536 and 3,328 cubed": lambda: scaling(
        matmul("A2", 1536), matmul("A2", 3328), work=(3328 / 1536) ** 3
    ),
    "Memory beside the arrays, for those two gathers": memory,
}

if __name__ == "__main__":
    if sys.argv[1:2] == ["--rows"]:
        print(peak_mb(int(sys.argv[2])))
    else:
        print_rows(ROWS)
