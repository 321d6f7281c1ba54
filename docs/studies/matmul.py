"""A matmul's time against its tile and its buffers. `--small` is a quick run."""

import sys

import ascsim
import matplotlib.pyplot as plt
import numpy as np

small = "--small" in sys.argv
SIZE = 1024 if small else 2048
a = np.zeros((SIZE * 3 // 2, SIZE), np.float16)  # the values do not affect the time
b = np.zeros((SIZE, SIZE), np.float16)


def by_tile(tile, tile_k):
    tile_m, tile_n = map(int, tile.split(" x "))
    return ascsim.ops.matmul(
        a, b, None, "gelu", values=False, tile_m=tile_m, tile_n=tile_n, tile_k=tile_k
    )


def by_depth(k, buffers):
    return ascsim.ops.matmul(a[:, :k], b[:k], None, "gelu", values=False, buffers=buffers)


tiles = ["64 x 64", "128 x 256"] if small else ["64 x 64", "64 x 128", "128 x 128", "128 x 256"]
first = ascsim.sweep(by_tile, {"tile": tiles, "tile_k": [32, 256] if small else [32, 64, 128, 256]})
second = ascsim.sweep(by_depth, {"k": [SIZE // 16, SIZE // 4, SIZE], "buffers": [1, 2, 3]})

figure, axes = plt.subplots(1, 2, figsize=(10, 3.8), layout="constrained")
for table, x, lines, ax in (first, "tile_k", "tile", axes[0]), (second, "k", "buffers", axes[1]):
    assert table["error"].isna().all(), table["error"].dropna().iloc[0]
    print(table.pivot(index=lines, columns=x, values="task_us").round(1))
    ascsim.plot_sweep(table, x, ax=ax)
figure.suptitle(f"GELU of a product with {len(a):,} x {SIZE:,} results, in float16 on the 910B1")
figure.savefig("matmul.png", dpi=85)
