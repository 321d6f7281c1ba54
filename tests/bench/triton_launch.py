"""The CPU time of one launch of a small Triton kernel that is already built."""

import statistics
import time

import ascsim.triton
import numpy as np
import triton
import triton.language as tl


@triton.jit
def add(x, y, out, count, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = at < count
    tl.store(out + at, tl.load(x + at, inside) + tl.load(y + at, inside), inside)


def launch_ms(x, out):
    start = time.process_time()
    add[(4,)](x, x, out, len(x), BLOCK=1024)
    return (time.process_time() - start) * 1e3


if __name__ == "__main__":
    ascsim.triton.activate()
    arrays = np.ones((2, 4096), np.float32)
    first = launch_ms(*arrays)
    median = statistics.median(launch_ms(*arrays) for _ in range(300))
    print(f"first launch, without the compilers' processes: {first:.0f} ms; later: {median:.2f} ms")
