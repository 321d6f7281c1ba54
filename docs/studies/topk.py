"""Which top-k algorithm wins, for two vocabularies. `--small` is a quick run."""

import sys

import ascsim
import matplotlib.pyplot as plt
import numpy as np

space = {
    "n": [32768, 151936],
    "batch": [1, 8, 64],
    "k": [1, 8, 64, 1024],
    "algorithm": ["bitonic", "hybrid", "merge", "blockwise", "reduce", "packed"],
}
if "--small" in sys.argv:
    space = {"n": [4096], "batch": [1], "k": [1, 64], "algorithm": ["bitonic", "merge", "reduce"]}


def run(n, batch, k, algorithm):
    logits = np.random.default_rng(0).standard_normal((batch, n), np.float32).astype(np.float16)
    result = ascsim.ops.topk(logits, k, algorithm=algorithm, chip="910B1")
    expected = np.sort(logits.astype(np.float32))[:, : -k - 1 : -1]
    return result.report, np.array_equal(result.values, expected)


def offered(n, batch, k, algorithm):
    return {"packed": n <= 65536, "reduce": k == 1}.get(algorithm, True)


table = ascsim.sweep(run, space, where=offered, check=bool)
assert table["error"].isna().all(), table["error"].dropna().iloc[0]
times = table.pivot(index=["n", "batch", "k"], columns="algorithm", values="task_us")
merge = table[table["algorithm"] == "merge"].set_index(["n", "batch", "k"])
summary = times.round(1).assign(
    fastest=times.idxmin(axis=1),
    bitonic_over_merge=(times["bitonic"] / times["merge"]).round(1),
    merge_vector_share=(merge["vector_us"] / merge["task_us"]).round(2),
    merge_bottleneck=merge["bottleneck"],
)
print(summary.to_string())

shape = len(space["n"]), len(space["batch"])
figure, grid = plt.subplots(
    *shape, figsize=(10, 6), layout="constrained", squeeze=False, subplot_kw={"yscale": "log"}
)
for ax, ((n, batch), rows) in zip(grid.flat, table.groupby(["n", "batch"]), strict=True):
    ascsim.plot_sweep(rows, "k", ax=ax).set_title(f"{batch} x {n:,} float16", fontsize=10)
    ax.get_legend().remove()
figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=6)
figure.suptitle("Top-k on the 910B1")
figure.savefig("topk.png", dpi=85)
