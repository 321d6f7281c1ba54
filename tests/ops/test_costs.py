"""The planners' costs follow the chip files, and their default tilings make good use of cores."""

import re
from itertools import pairwise

import ascsim
import numpy as np
import pytest
from ascsim import ops


@pytest.mark.parametrize("name", ["A2", "950"])
def test_the_planners_costs_are_near_the_chips(repository, name):
    text = (repository / "ops/common/costs.h").read_text()
    numbers = re.search(rf"kCostsOf{name}{{(.*?)}}", text)[1].split(",")
    costs = dict(zip(re.findall(r"double (\w+);", text), map(float, numbers), strict=True))
    chip = ascsim.Chip(name)
    cycles_per_ns = chip.clock_mhz / 1000
    miss_ns = chip["l2.read_latency_ns"] + chip["gm.latency_ns"]
    start_ns = chip["launch.overhead_ns"] + chip["launch.block_ns"]
    expected = {
        "launch": (start_ns + miss_ns + chip["l2.write_latency_ns"]) * cycles_per_ns,
        "coreStart": chip["launch.core_interval_ns"] * cycles_per_ns,
        "copy": chip["mte2.issue_cycles"],
        "streamedByte": miss_ns * cycles_per_ns / (512 * chip["mte2.requests"]),
        "vectorCall": chip["op.sort32.latency_cycles"],
        "sort32Element": chip["op.sort32.interval_cycles"] / 32,
        "mergedRecord": chip["op.merge_sort.interval_cycles"] / 64,
    }
    assert costs == pytest.approx(expected, rel=0.15)


X = np.random.default_rng(0).standard_normal((200, 3000), np.float32)
CALLS = {
    "index_select": lambda **o: ops.index_select(X[:, :64], 0, np.arange(3000) % 200, **o),
    "exp_sub": lambda **o: ops.exp_sub(X[:50], X[50:100], **o),
    "softmax": lambda **o: ops.softmax(X[:100, :1000], **o),
    "topk": lambda **o: ops.topk(X[:3], 50, **o),
    "sort": lambda **o: ops.sort(X[:, :500], algorithm="auto", **o),
}


@pytest.mark.parametrize("name", ["A2", "950"])
@pytest.mark.parametrize("op", CALLS)
def test_more_cores_do_not_make_a_default_tiling_slower(name, op):
    chips = [ascsim.Chip(name).replace({"core.count": n}) for n in (4, 12, 20, 32, 48, 64, 128)]
    times = [CALLS[op](chip=chip, checks=False).report.task_us for chip in chips]
    assert all(more <= 1.02 * fewer for fewer, more in pairwise(times)), times
