"""Gather time against row width and buffering. `--small` is a quick run."""

import sys

import ascsim
import matplotlib.pyplot as plt
import numpy as np

small = "--small" in sys.argv
ROWS, GATHERED = (2048, 1024) if small else (65536, 16384)
WIDTHS = [64, 4096] if small else [32 << shift for shift in range(9)]
BUFFERING = {
    "one row at a time": {"serial": True},
    "1 buffer": {"buffers": 1},
    "2 buffers": {"buffers": 2},
}
index = np.random.default_rng(0).permutation(ROWS)[:GATHERED]


def run(row_bytes, buffering):
    src = np.zeros((ROWS, row_bytes // 2), np.float16)  # the values do not affect the time
    return ascsim.ops.index_select(src, 0, index, chip="910B1", **BUFFERING[buffering])


table = ascsim.sweep(run, {"row_bytes": WIDTHS, "buffering": list(BUFFERING)})
assert table["error"].isna().all(), table["error"].dropna().iloc[0]
table["GB/s gathered"] = GATHERED * table["row_bytes"] / table["task_us"] / 1e3
print(table.pivot(index="row_bytes", columns="buffering", values="task_us").round(1))

figure, (left, right) = plt.subplots(1, 2, figsize=(10, 3.8), layout="constrained")
ascsim.plot_sweep(table, "row_bytes", ax=left)
ascsim.plot_sweep(table, "row_bytes", "GB/s gathered", ax=right)
figure.suptitle(f"Gathering {GATHERED:,} of {ROWS:,} rows on the 910B1")
figure.savefig("gather.png", dpi=85)
