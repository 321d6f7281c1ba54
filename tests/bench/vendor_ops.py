"""Prints the table of docs/ops.md: our ops' predicted times, and the vendor's measured ones.

    python tests/bench/vendor_ops.py [--op SoftmaxV2]

vendor_ops.csv holds published device timings of the vendor's operators, each with its source as
repository@commit:path. `count` is the number of indices, or k. Where a source gives only a core
count and a clock, `chip` is an A2 that has them. Cases on an axis other than the last are left
out, as softmax and topk work on rows.
"""

import argparse
import csv
from pathlib import Path

import ml_dtypes
import numpy as np
from ascsim import ops

HEADER = """| Op | Shape | Type | Chip | Vendor, measured | Ours, predicted | Ratio |
|---|---|---|---|--:|--:|--:|
"""
COUNTS = {"GatherV2": ", {} indices", "SoftmaxV2": "", "TopKV2": ", k = {}"}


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


def table_row(case):
    measured, predicted = float(case["measured_us"]), predict(case).task_us
    shape = case["shape"].replace("x", " x ") + COUNTS[case["op"]].format(case["count"])
    return (
        f"| {case['op']} | {shape} | {case['dtype']} | {case['chip']} "
        f"| {measured:.1f} | {predicted:.1f} | {predicted / measured:.2f} |\n"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--op", choices=COUNTS, help="only this operator's rows")
    options = parser.parse_args()

    with Path(__file__).with_suffix(".csv").open() as file:
        cases = [case for case in csv.DictReader(file) if options.op in (None, case["op"])]
    print(HEADER + "".join(map(table_row, cases)), end="")


if __name__ == "__main__":
    main()
