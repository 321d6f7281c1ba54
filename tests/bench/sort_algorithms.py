"""Prints the table of docs/ops.md: each algorithm's predicted time in microseconds."""

import numpy as np
from ascsim import ops

ALGORITHMS = ["bitonic", "hybrid", "packed", "merge", "blockwise", "reduce"]
CASES = [(8192, 16, 16), (64, 4096, 4096), (64, 4096, 1), (1, 50257, 50), (1, 2**20, 2**20)]


def cell(x, k, algorithm, chip):
    try:
        return f"{ops.topk(x, k, algorithm=algorithm, chip=chip, checks=False).report.task_us:.1f}"
    except ValueError:  # the algorithm does not take this shape
        return ""


def main():
    print("| Rows x n | k | Chip |", " | ".join(ALGORITHMS), "| auto picks |")
    print("|---|--:|---|" + "--:|" * len(ALGORITHMS) + "---|")
    for rows, n, k in CASES:
        x = np.random.default_rng(0).standard_normal((rows, n)).astype(np.float16)
        for chip in ("A2", "950"):
            times = " | ".join(cell(x, k, algorithm, chip) for algorithm in ALGORITHMS)
            chosen = ops.topk(x, k, chip=chip, timing=False, checks=False).algorithm
            print(f"| {rows} x {n} | {k} | {chip} | {times} | {chosen} |", flush=True)


if __name__ == "__main__":
    main()
