"""Prints the table of docs/ops.md: our ops' predicted times, and the vendor's measured ones.

    python tests/bench/vendor_ops.py [GatherV2] [SoftmaxV2] [TopKV2]

vendor_ops.csv holds published device timings of the vendor's operators, each with its source as
repository@commit:path. `count` is the number of indices, or k. Where a source gives only a core
count and a clock, `chip` is an A2 that has them. Cases on an axis other than the last are left
out, as softmax and topk work on rows.
"""

import csv
import sys
from pathlib import Path

import ml_dtypes
import numpy as np
from ascsim import ops


def predict(case):
    rng = np.random.default_rng(0)
    shape = [int(size) for size in case["shape"].split("x")]
    dtype = ml_dtypes.bfloat16 if case["dtype"] == "bfloat16" else case["dtype"]
    launch = {"chip": case["chip"], "checks": False}
    if case["op"] == "GatherV2":
        index = rng.integers(0, shape[0], int(case["count"]))
        return ops.index_select(np.zeros(shape, dtype), 0, index, **launch).report
    x = rng.random(shape, np.float32).astype(dtype).reshape(-1, shape[-1])
    if case["op"] == "TopKV2":
        return ops.topk(x, int(case["count"]), **launch).report
    return ops.softmax(x, **launch).report


def main(names):
    print("| Op | Shape | Type | Chip | Vendor, measured | Ours, predicted | Ratio |")
    print("|---|---|---|---|--:|--:|--:|")
    with Path(__file__).with_suffix(".csv").open() as file:
        for case in csv.DictReader(file):
            if names and case["op"] not in names:
                continue
            measured = float(case["measured_us"])
            predicted = predict(case).task_us
            count = {"GatherV2": ", {} indices", "TopKV2": ", k = {}"}.get(case["op"], "")
            shape = case["shape"].replace("x", " x ") + count.format(case["count"])
            print(
                f"| {case['op']} | {shape} | {case['dtype']} | {case['chip']} "
                f"| {measured:.1f} | {predicted:.1f} | {predicted / measured:.2f} |",
                flush=True,
            )


if __name__ == "__main__":
    main(sys.argv[1:])
