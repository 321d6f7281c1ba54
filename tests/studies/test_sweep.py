"""Sweeps, their workers and their plots."""

import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import ascsim
import numpy as np
import pandas as pd
import pytest

X = np.zeros(4096, np.float32)


def in_place(tile):
    program = ascsim.compile(Path(__file__).with_name("kernels.asc"))
    return program.launch("bump", X, len(X), tile, 2, 1), X


def test_rows_keep_their_order_and_each_failure_is_a_row(bump):
    def run(tile, fate):
        if fate == "killed":
            os.kill(os.getpid(), signal.SIGKILL)
        if fate == "exits":
            sys.exit(3)
        time.sleep(0.2 * (tile == 1024))
        return bump(tile=tile, timing=fate != "untimed")

    space = {"tile": np.array([1024, 65536, 64]), "fate": ["runs", "killed", "exits", "untimed"]}
    table = ascsim.sweep(
        run, space, workers=2, where=lambda tile, fate: tile > 1e4 or fate == "runs"
    )
    assert list(table["tile"]) == [1024, 65536, 65536, 65536, 65536, 64]
    for row in (0, 5):
        report = bump(tile=int(table["tile"][row]))
        assert (table["task_us"][row], table["error"][row]) == (report.task_us, None)
        assert table["mte2_us"][row] == report.pipe_us["mte2"]
    assert table.loc[1:4, "task_us":"cycles"].isna().all(axis=None)
    assert "ub-overflow" in table["error"][1] and "died: SIGKILL" in table["error"][2]
    assert table["error"][3] == "SystemExit: 3"
    assert not multiprocessing.active_children()


def test_no_point_sees_what_another_did_to_a_module_level_array(program, thread):
    for executor in (None, thread):
        space = {"tile": [512, 1024, 3072]}  # the last leaves a tail undone
        table = ascsim.sweep(in_place, space, executor, workers=1, check=lambda x: x == 1)
        assert list(table["error"]) == [None, None, "check rejected the values"]
    assert not X.any()


def test_over_chips_and_constants(kernels, thread):
    def run(chip, passes):
        program = ascsim.compile(kernels, chip, constants={"PASSES": passes} if passes > 1 else {})
        return program.launch("bump", np.zeros(4096, np.float32), 4096, 4096, 1, 1)

    slow = ascsim.Chip("A2").replace({"core.clock_mhz": 925})
    table = ascsim.sweep(run, {"chip": ["A2", slow], "passes": [1, 3]}, thread)
    assert list(table["vector_us"] / table["vector_us"][0]) == pytest.approx([1, 3, 2, 6])
    assert table["chip"][2] is slow
    assert len(ascsim.plot_sweep(table, "passes").lines) == 2


def test_a_broken_executor_costs_only_the_point_that_broke_it(bump):
    def run(tile):
        return os._exit(9) if tile == 128 else bump(tile=tile)

    with (
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor,
        pytest.warns(RuntimeWarning, match="executor broke"),
    ):
        table = ascsim.sweep(run, {"tile": [128, 1024]}, executor, workers=1)
    assert list(table["error"]) == ["the worker died: EXIT(9)", None]


@pytest.mark.parametrize(
    ("space", "error", "message"),
    [
        ({"tile": 256}, TypeError, "must be a list"),
        ({"tile": "256"}, TypeError, "must be a list"),
        ({"tile": []}, ValueError, "no values"),
        ({"tiles": [1]}, TypeError, "run cannot be called with tiles"),
        ({"error": [1]}, ValueError, "column of the results"),
        ([256], TypeError, "dict of lists"),
    ],
)
def test_a_bad_space_is_refused_at_once(space, error, message):
    with pytest.raises(error, match=message):
        ascsim.sweep(lambda tile: None, space)


def test_a_wrong_result_says_what_run_must_return(thread, capsys):
    table = ascsim.sweep(lambda tile: 3.5, {"tile": [1]}, thread, progress=True)
    assert "must return a report" in table["error"][0]
    assert "1/1 points, 1 failed" in capsys.readouterr().err


SCRIPT = """
import os, sys, time, ascsim, numpy as np
program = ascsim.compile(sys.argv[1])
print("started", flush=True)
def run(tile):
    print(tile, os.getpid(), flush=True)
    if tile == 256 and sys.argv[2] == "hang":
        time.sleep(600)
    return program.launch("bump", np.zeros(512, np.float32), 512, tile, 2, 1)
table = ascsim.sweep(run, {"tile": [64, 128, 256]}, workers=1, checkpoint="rows.jsonl")
print(table["task_us"].count())
"""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_an_unguarded_script_that_is_stopped_resumes(program, run_command, tmp_path, number):
    (tmp_path / "script.py").write_text(SCRIPT)
    command = [sys.executable, "script.py", program.path]
    with subprocess.Popen(
        [*command, "hang"], cwd=tmp_path, stdout=subprocess.PIPE, text=True, process_group=0
    ) as script:
        lines = [script.stdout.readline().split() for _ in range(4)]
        (os.killpg if number == signal.SIGINT else os.kill)(script.pid, number)
        assert script.communicate(timeout=60)[0] == ""  # which waits for the worker to end too
    assert [line[0] for line in lines] == ["started", "64", "128", "256"]
    assert script.returncode == -number
    resumed = run_command(*command, "go", cwd=tmp_path)
    assert [line.split()[0] for line in resumed.stdout.splitlines()] == ["started", "256", "3"]


def test_dask_workers_need_neither_the_sources_nor_the_cache(bump, kernels, tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    for folder in ("client/include", "worker"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "client/main.asc").write_text('#if TILE\n#include "parts.h"\n#endif\n')
    (tmp_path / "client/include/parts.h").write_bytes(kernels.read_bytes())

    def run(tile):
        assert not Path("main.asc").exists()
        program = ascsim.compile("main.asc", defines={"TILE": 1}, include_dirs=["include"])
        return program.launch("bump", np.zeros(65536, np.float32), 65536, tile, 2, 1)

    def pack_and_hide(request, pack=ascsim._launch.remote_sources.pack):
        """The worker is on this machine, so the absolute paths must vanish too."""
        archive = pack(request)
        (tmp_path / "client").rename(tmp_path / "hidden")
        return archive

    monkeypatch.setattr("ascsim._launch.remote_sources.pack", pack_and_hide)
    monkeypatch.chdir(tmp_path / "worker")
    with (
        distributed.LocalCluster(
            n_workers=1,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            local_directory=str(tmp_path / "worker"),
            env={"ASCSIM_CACHE_DIR": str(tmp_path / "worker/cache")},
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        monkeypatch.chdir(tmp_path / "client")
        table = ascsim.sweep(run, {"tile": [1024, 4096]}, client.get_executor())
        assert list(table["error"]) == [None, None]
        assert list(table["task_us"]) == [bump(tile=1024).task_us, bump(tile=4096).task_us]

        shipped = ascsim.compile(tmp_path / "hidden/include/parts.h")
        (tmp_path / "hidden/include/parts.h").unlink()
        table = ascsim.sweep(lambda n: shipped.launch("strided", n), {"n": [1]}, client)
        assert table["vector_us"][0] == shipped.launch("strided", 1).pipe_us["vector"]
    assert any((tmp_path / "worker/cache").iterdir())


def test_plots_draw_the_least_of_each_point_and_mark_failures():
    table = pd.DataFrame(
        {
            "tile": [512, 512, 64, 64, 64],
            "mode": ["a", "b", "a", "b", "b"],
            "task_us": [4, np.nan, 9, 8, 7],
        }
    )
    lines = {line.get_label(): line for line in ascsim.plot_sweep(table, "tile").lines}
    np.testing.assert_equal(lines["a"].get_xydata(), [[64, 9], [512, 4]])
    np.testing.assert_equal(lines["b"].get_ydata(), [7, np.nan])
    ax = ascsim.plot_heatmap(table, "tile", "mode")
    assert ax.images[0].get_array().tolist() == [[9, 4], [7, None]]
    assert ax.patches[0].get_xy() == (0.5, -0.5) and ax.lines[0].get_xydata().tolist() == [[1, 1]]
    with pytest.raises(ValueError, match="no column 'tiles'; it has: tile"):
        ascsim.plot_sweep(table, "tiles")


def test_none_and_lists_stay_as_they_are_and_can_be_plotted():
    def run(tile, shape):
        return ascsim.ops.softmax(np.ones(shape, np.float32), tile=tile)

    table = ascsim.sweep(run, {"tile": [None, 64], "shape": [[4, 8], [2, 30]]})
    assert repr(table["tile"].tolist()) == "[None, None, 64, 64]"
    assert len(ascsim.plot_sweep(table, "tile").lines) == 2
    assert ascsim.plot_heatmap(table, "tile", "shape").images[0].get_array().shape == (2, 2)


def test_sensitivity_needs_a_launch():
    with pytest.raises(ValueError, match="launches nothing"):
        ascsim.sensitivity(
            lambda chip: ascsim.ops.topk(np.ones(8, np.float32), 0, chip=chip), keys=["core.count"]
        )
