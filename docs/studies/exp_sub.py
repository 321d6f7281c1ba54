"""Fused against unfused ExpSub on the 950, and with twice the bandwidth. `--small` is quick."""

import sys

import ascsim
import matplotlib.pyplot as plt
import numpy as np

ELEMENTS = [1 << shift for shift in ((14, 20) if "--small" in sys.argv else range(14, 26, 2))]
chip = ascsim.Chip("950PR")
CHIPS = {
    "as built": chip,
    "twice the bandwidth": chip.replace({"gm.bandwidth_gb_s": 2 * chip["gm.bandwidth_gb_s"]}),
}


def run(elements, dtype, hbm, kernel):
    a = np.zeros((elements // 4096, 4096), dtype)  # the values do not affect the time
    return ascsim.ops.exp_sub(a, a[:, :1], chip=CHIPS[hbm], fused=kernel == "fused")


space = {
    "elements": ELEMENTS,
    "dtype": ["float32", "float16"],
    "hbm": list(CHIPS),
    "kernel": ["fused", "unfused"],
}
table = ascsim.sweep(run, space)
assert table["error"].isna().all(), table["error"].dropna().iloc[0]
largest = table[table["elements"] == ELEMENTS[-1]]
print(largest[[*space, "task_us", "vector_us", "bottleneck"]].round(2).to_string(index=False))

figure, (task, vector, roof) = plt.subplots(1, 3, figsize=(12, 3.8), layout="constrained")
ascsim.plot_sweep(table[table["dtype"] == "float32"], "elements", ax=task).set_title("float32")
ascsim.plot_sweep(table[table["hbm"] == "as built"], "elements", "vector_us", ax=vector)
vector.set_title("as built")
reports = {hbm: run(ELEMENTS[-1], "float32", hbm, "fused").report for hbm in CHIPS}
ascsim.plot_roofline(reports, ax=roof).set_title("fused, float32, the largest size")
figure.suptitle(f"exp(a - b), with a b for each row, on the {chip}")
figure.savefig("exp_sub.png", dpi=80)
