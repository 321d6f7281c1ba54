"""A Python user of the released manual. It runs in a copy of this folder."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import ascsim
import numpy as np

x, y = np.random.default_rng(0).random((2, 4 * 4096), np.float32)
z = np.empty_like(x)

# A kernel of one's own
program = ascsim.compile("add.asc", chip="910B1", defines={"UNUSED": 1}, include_dirs=[])
tiling = program.struct("Tiling")(per_block=4096)
with ascsim.trace("trace.json", cores=[0, 1], overwrite=True):
    report = program.launch("add<float>", x, y, z, tiling, blocks=4)
assert np.array_equal(z, x + y) and not report.findings and program.kernels == ["add"]
assert list(report.pipe_us) == ["scalar", "vector", "mte2", "mte3"]
assert report.task_us > report.core_us > 0 and report.cycles > 0 and len(report.cores) == 4
assert (report.traffic.read_bytes, report.traffic.written_bytes) == (2 * x.nbytes, z.nbytes)
assert sum(one.bytes * one.count for one in report.ub_buffers) == 2 * 3 * 2048 * 4
assert pickle.loads(pickle.dumps(report)) == report and "add.asc" in report.explain()
assert np.isclose(report.profile()["critical_us"].sum(), report.task_us)
assert report.plot_timeline(cores=[0, 1]).figure and report.plot_roofline().figure
assert ascsim.plot_roofline({"add": report}).figure
assert json.loads(Path("trace.json").read_text())["traceEvents"]

untimed = program.launch(
    "add<float>", x, y, z, bytes(tiling), blocks=4, chip="910B3", timing=False, checks=True,
    l2="warm", timeout_s=600, tiling_key=0, raise_on_error=False, ignore=["past-tensor"],
    fatal="flag-left-set", profile=False, watch=(z, 5),
)  # fmt: skip
assert untimed.task_us is None and untimed.pipe_us == {}
assert [step.call for step in untimed.watch.steps][-2:] == ["Add", "DataCopy"]

try:
    program.launch("add<float>", x, y, z[:1000], tiling, blocks=4)
    raise AssertionError("the overrun was not found")
except ascsim.KernelError as error:
    found = error.report.findings[0]
    assert (found.severity, found.kind) == ("error", "out-of-bounds")
    assert f"add.asc:{found.line}: error" in str(found)

row = x[:200].copy()
ascsim.compile("exp_sub.asc", chip="950").launch("exp_sub", row, len(row))
assert np.allclose(row, np.exp(x[:200] - x[0]))

# The ops, and a header of theirs in a kernel of one's own
table = np.random.default_rng(0).normal(size=(100, 768)).astype(np.float16)
window = ascsim.ops.index_select(table, 0, [5, 2], src_offset=[0, 760], read_shape=[-1, 32])
assert np.array_equal(window.output, table[[5, 2], 760:])
top = ascsim.ops.topk(table[:2], 10, chip="A2", blocks=2, timing=True, auto_sync=True)
assert np.array_equal(top.indices, np.argsort(-table[:2], kind="stable")[:, :10])

src, gathered = table[:4, :30].reshape(4, 3, 10).copy(), np.zeros((3, 2, 16), np.float16)
ops_folder = Path(ascsim._core.__file__).parent / "share" / "ascsim" / "ops"
gather = ascsim.compile("gather.asc", include_dirs=[ops_folder])
gather.launch("gather_three", src, np.array([3, 0, 3], np.int32), gathered)
assert np.array_equal(gathered[..., :5], src[[3, 0, 3], 1:, 3:8])


# Studies
def add(blocks=4, chip="910B1"):
    tiling = program.struct("Tiling")(per_block=len(x) // blocks)
    return program.launch("add<float>", x, y, z, tiling, blocks=blocks, chip=chip)


slow = ascsim.Chip("910B1").replace({"gm.bandwidth_gb_s": 10})
assert slow["gm.bandwidth_gb_s"] == 10 and add(chip=slow).task_us > report.task_us
with ThreadPoolExecutor(1) as pool:
    times = ascsim.sweep(add, {"blocks": [1, 4]}, executor=pool, progress=False)
    best = ascsim.tune(add, {"chip": [slow, "910B1"]}, budget=None, executor=pool)
    effects = ascsim.sensitivity(add, slow, keys=["gm.bandwidth_gb_s"], executor=pool)
assert times["task_us"][1] == report.task_us and times["error"].isna().all()
assert {"scalar_us", "vector_us", "mte2_us", "mte3_us", "cycles", "bottleneck"} < set(times)
assert ascsim.plot_sweep(times, "blocks").figure
assert best.params == {"chip": "910B1"} and best.report.task_us == report.task_us
assert (effects["lower_us"] > effects["higher_us"]).all()

# The profiler's files
profile = ascsim.write_profile(report, "profiles")
(record,) = ascsim.read_profile(profile)
assert abs(record.task_us - report.task_us) < 1e-5 and ascsim.compare(report, profile).passed
print("all as released")
