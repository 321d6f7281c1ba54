"""An embedding lookup in three ways, side by side in values and in time."""

import ascsim
import ascsim.triton
import numpy as np
import triton
import triton.language as tl
from triton.language.extra.ascend.libdevice import index_select_simd

ascsim.triton.activate("910B1")


@triton.jit
def by_index_select(table, ids, out, rows, count, WIDTH: tl.constexpr, TILE: tl.constexpr):
    for first in range(tl.program_id(0) * TILE, count, tl.num_programs(0) * TILE):
        at = first + tl.arange(0, TILE)
        tile = index_select_simd(table, 0, tl.load(ids + at), [rows, WIDTH], [-1, 0], [-1, WIDTH])
        tl.store(out + at[:, None] * WIDTH + tl.arange(0, WIDTH)[None, :], tile)


@triton.jit
def by_loads(table, ids, out, rows, count, WIDTH: tl.constexpr, TILE: tl.constexpr):
    columns = tl.arange(0, WIDTH)
    for first in range(tl.program_id(0) * TILE, count, tl.num_programs(0) * TILE):
        for at in range(first, first + TILE):
            row = tl.load(table + tl.load(ids + at) * WIDTH + columns)
            tl.store(out + at * WIDTH + columns, row)


rng = np.random.default_rng(0)
table = rng.standard_normal((50_000, 64), np.float32)
ids = rng.integers(0, len(table), 48 * 512, np.int32)

for kernel in (by_index_select, by_loads):
    out = np.zeros((len(ids), 64), np.float32)
    launch = kernel[(48,)](table, ids, out, len(table), len(ids), WIDTH=64, TILE=128)
    assert np.array_equal(out, table[ids])
    print(f"{launch.report.kernel:16} {launch.report.task_us:6.1f} us")

result = ascsim.ops.index_select(table, 0, ids, chip="910B1")
assert np.array_equal(result.output, table[ids])
print(f"{'Ascend C':16} {result.report.task_us:6.1f} us")
