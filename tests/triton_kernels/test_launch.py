"""Triton kernels on NumPy arrays, through the vendor's real compiler."""

import json
import math
import os
import subprocess
from pathlib import Path

import ascsim
import numpy as np
import pytest

COUNT = 5000
X = np.arange(COUNT, dtype=np.float32)


def scale(kernels, source=X, target=None, *, bias=0.0, count=COUNT, step=1024, BLOCK=1024):
    target = np.zeros(COUNT, np.float32) if target is None else target
    grid = (math.ceil(count / step),)
    return kernels.scale[grid](source, target, bias, 0.5, count, step, BLOCK=BLOCK), target


def test_a_launch_gives_values_and_a_report(kernels):
    launch, y = scale(kernels, bias=np.float32(3), count=np.int64(COUNT))
    np.testing.assert_array_equal(y, X / 2 + 3 * (X // 1024))
    report = launch.report
    assert (report.kernel, report.chip, report.blocks, report.findings) == ("scale", "910B1", 5, [])
    assert report.traffic.read_bytes == report.traffic.written_bytes == X.nbytes
    (tile,) = report.ub_buffers  # The compiler computes in place.
    assert (tile.bytes, tile.line) == (4096, kernels.line_of("load"))


def test_launches_go_to_the_open_session(kernels):
    with ascsim.Session("910B1") as session:
        _, y = scale(kernels)
        second, _ = scale(kernels, y)
    assert [one.kernel for one in session.reports] == ["scale", "scale"]
    assert second.report.traffic.hbm_read_bytes == 0
    what_if = ascsim.Chip("910B1").replace({"core.count": 2})
    with ascsim.Session(what_if):
        assert len(scale(kernels)[0].report.cores) == 2


def test_a_pointer_reaches_the_whole_of_its_array(kernels):
    y = np.zeros(COUNT + 16, np.float32)
    scale(kernels, X[::7], y[16:17])
    np.testing.assert_array_equal(y, np.r_[np.zeros(16), X / 2])


def test_a_read_only_view_is_not_written(kernels):
    y = np.zeros(COUNT, np.float32)
    view = y[:]
    view.flags.writeable = False
    with pytest.raises(ascsim.KernelError, match="read-only"):
        scale(kernels, X, view)
    assert not y.any() and y.flags.writeable


def test_an_empty_grid_runs_nothing(kernels):
    launch, y = scale(kernels, count=0)
    assert launch.report is None and not y.any()


def test_a_finding_names_the_python_line_and_the_argument(kernels):
    with pytest.raises(ascsim.KernelError) as caught:
        scale(kernels, X[:4096].copy())
    (finding,) = caught.value.report.errors
    assert (finding.kind, finding.file) == ("out-of-bounds", kernels.__file__)
    assert finding.line == kernels.line_of("load") and "argument 'source'" in finding.message


def test_overlapping_programs_get_a_warning_only_if_their_values_are_equal(kernels):
    launch, y = scale(kernels, step=1000)
    np.testing.assert_array_equal(y, X / 2)
    (finding,) = launch.report.findings
    assert (finding.severity, finding.kind) == ("warning", "race")
    assert finding.line == kernels.line_of("store") and "the same values" in finding.message
    with pytest.raises(ascsim.KernelError, match="is not ordered after"):
        scale(kernels, step=1000, bias=1.0)
    with pytest.raises(ascsim.KernelError), ascsim.Session(fatal="race"):
        scale(kernels, step=1000)


def test_a_mask_that_the_compiler_drops_gives_the_right_values_and_a_warning(kernels):
    x, y = X[:50].copy(), np.full(50, -1, np.float32)
    indices = np.where(np.arange(64) % 3, np.arange(64) % 50, -1000).astype(np.int32)
    tails = np.zeros(25, np.float32)
    report = kernels.scattered_masks[(1,)](x, indices, y, tails, 50).report
    sums = np.r_[7, 7, 7, x[:-3]] + np.maximum(indices[:50], 0)
    np.testing.assert_array_equal(y, np.where(np.arange(50) % 2, -1, sums))
    np.testing.assert_array_equal(tails, np.arange(25) * 3 // 2)
    assert {(one.severity, one.kind, one.line) for one in report.findings} == {
        ("warning", "out-of-bounds", kernels.line_of(mark))
        for mark in ("shifted", "gathered", "tail", "even")
    }


def test_profiles_traces_and_diffs_name_python_lines(kernels, tmp_path):
    with ascsim.trace(tmp_path / "trace.json"):
        report = scale(kernels)[0].report
    table = report.profile()
    assert {Path(file).name for file in table.file if file} == {"kernels.py"}
    assert set(map(kernels.line_of, ["load", "multiply", "store"])) <= set(table.line)
    place = f"kernels.py:{kernels.line_of('load')}"
    assert place in report.explain()
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    load = next(one["args"] for one in events if one["name"] == "DataCopyPad")
    assert (load["file"], load["line"]) == (kernels.__file__, kernels.line_of("load"))
    assert place in str(ascsim.diff(report, scale(kernels, count=64)[0].report))


def test_the_generated_source_is_shown_with_the_python_lines(kernels):
    source = scale(kernels)[0].asm["ascendc"]
    assert f"// kernels.py:{kernels.line_of('multiply')}: return values * factor" in source
    assert "GM_ADDR source_, GM_ADDR target_, float bias_" in source


def test_views_that_are_constant_cost_no_scalar_work(kernels):
    x, y = X[:2048].reshape(16, 128), np.zeros((16, 128), np.float32)
    report = kernels.constant_tile[(1,)](x, y).report
    np.testing.assert_array_equal(y, np.c_[x[:, :64] + 1, np.zeros((16, 64))])
    assert "plain C++" not in report.profile().to_string()
    assert "plain C++" in scale(kernels)[0].report.profile().to_string()


def test_a_later_process_starts_no_compiler(kernels, monkeypatch):
    scale(kernels)
    kernels.scale.cache.clear()  # Triton's own, which lives in memory
    monkeypatch.setattr(subprocess, "Popen", None)
    np.testing.assert_array_equal(scale(kernels)[1], X / 2)


def test_ub_overflow_gives_bytes_and_the_kernels_line(kernels):
    with pytest.raises(ascsim.CompileError) as caught:
        scale(kernels, BLOCK=65536)
    first, note, *_ = str(caught.value).splitlines()
    assert first.startswith(f"{kernels.__file__}:{kernels.line_of('scale')}: error: UB overflow")
    assert "needs 262,144 bytes, and the core has 196,608" in first and note.startswith("note: ")


def test_the_autotuner_skips_overflow_and_takes_the_predicted_time(kernels):
    import triton

    configs = [triton.Config({"BLOCK": 65536, "step": 65536})]
    configs += [triton.Config({"BLOCK": 1024, "step": step}) for step in (8, 1024, 64)]
    tuned = triton.autotune(configs, key=["count"], reset_to_zero=["target"])(kernels.scale)
    y = np.ones(COUNT, np.float32)
    with ascsim.Session() as session:
        tuned[lambda meta: (triton.cdiv(COUNT, meta["step"]),)](X, y, 0.0, 0.5, COUNT)
    np.testing.assert_array_equal(y, X / 2)
    assert tuned.best_config is configs[2] and len(session.reports) == 1
    assert tuned.configs_timings[configs[0]][0] == math.inf
    assert tuned.configs_timings[configs[2]][0] == pytest.approx(session.report.task_us / 1e3)


def test_do_bench_adds_up_a_calls_launches(kernels):
    from triton.testing import do_bench

    once = do_bench(lambda: scale(kernels))
    assert once == pytest.approx(scale(kernels)[0].report.task_us / 1e3)
    assert once < do_bench(lambda: [scale(kernels), scale(kernels)]) <= 2 * once
    with pytest.warns(RuntimeWarning, match="launched no kernel"):
        assert math.isnan(do_bench(lambda: None))


def test_a_sweep_runs_kernels_in_its_workers(kernels):
    kernel = kernels.scale

    def run(step):
        return kernel[(COUNT // step,)](X, np.zeros_like(X), 0.0, 0.5, COUNT, step, BLOCK=1024)

    table = ascsim.sweep(run, {"step": [500, 1000]}, workers=1)
    assert table.task_us.tolist() == [run(step).report.task_us for step in (500, 1000)]


@pytest.mark.parametrize(
    ("grid", "source", "error", "message"),
    [
        ((-1,), X, ValueError, "a size of the grid"),
        ((1.5,), X, TypeError, "a size of the grid"),
        ((65536,), X, RuntimeError, "TRITON_ALL_BLOCKS_PARALLEL"),
        ((1,), X.astype(">f4"), TypeError, "no pointer to >f4"),
        ((1,), X.view(np.uint8)[1:9].view(np.float32), ValueError, "not aligned"),
    ],
)
def test_bad_arguments(kernels, grid, source, error, message):
    with pytest.raises(error, match=message):
        kernels.scale[grid](source, X.copy(), 0.0, 0.5, COUNT, 1024, BLOCK=1024)


def test_index_select_simd_with_a_window_and_slices(kernels):
    table, indices = X.reshape(50, 100), np.int32([7, 49, 0, 7, 3, 21, 30, 2])
    out = np.zeros((8, 16), np.float32)
    kernels.window[(1,)](table, indices, out, 50, 100, 37)
    expected = table[indices, 37:53]
    np.testing.assert_array_equal(out, np.roll(expected, 4, 0) + expected[1, 2])


@pytest.mark.slow
def test_addresses_inside_an_array_and_printing(kernels, capsys):
    rows = [np.arange(8, dtype=np.int32) * number for number in range(6)]
    table, out = np.int64([row.ctypes.data for row in rows]), np.zeros((6, 8), np.int32)
    kernels.follow_addresses[(2, 3)](table, out, 5 << 32)
    np.testing.assert_array_equal(out, np.array(rows) + 5)
    assert capsys.readouterr().out.count("program") == 6
    table[3] = 64
    with pytest.raises(ascsim.KernelError, match="out-of-bounds"):
        kernels.follow_addresses[(2, 3)](table, out, 5 << 32)


@pytest.mark.slow
def test_sorting_scans_and_atomics(kernels):
    x = np.random.default_rng(0).integers(-99, 99, (60, 64)).astype(np.float32)
    ordered, running, totals = np.zeros_like(x), np.zeros_like(x), np.zeros((2, 64), np.float32)
    counter, tickets = np.zeros(1, np.int32), np.zeros(60, np.int32)
    kernels.statistics[(60,)](x, ordered, running, totals, counter, tickets)
    np.testing.assert_array_equal(ordered, np.sort(x))
    np.testing.assert_array_equal(running, np.cumsum(x, 1))
    np.testing.assert_array_equal(totals, [x.sum(0), x.max(0)])
    assert sorted(tickets) == list(range(60))


@pytest.mark.slow
def test_each_core_may_loop_over_its_programs(kernels, monkeypatch):
    x = np.arange(200 * 1024, dtype=np.float32)
    apart, _ = scale(kernels, x, np.zeros_like(x), count=len(x))
    monkeypatch.setitem(os.environ, "TRITON_ALL_BLOCKS_PARALLEL", "1")
    looped, y = scale(kernels, x, np.zeros_like(x), count=len(x))
    np.testing.assert_array_equal(y, x / 2)
    assert (apart.report.blocks, looped.report.blocks) == (200, 48)
    assert looped.report.kernel == "scale [all blocks parallel]"
