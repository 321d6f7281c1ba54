"""The four scripts of docs/studies.md, at small size."""

import runpy

import pytest


@pytest.fixture
def study(repository, tmp_path, monkeypatch):
    def run(name, variable="table"):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr("sys.argv", [name, "--small"])
        table = runpy.run_path(str(repository / "docs" / "studies" / f"{name}.py"))[variable]
        assert (tmp_path / f"{name}.png").read_bytes().startswith(b"\x89PNG")
        return table

    return run


def test_gather_in_tiles_beats_one_row_at_a_time(study):
    times = study("gather").pivot(index="row_bytes", columns="buffering", values="task_us")
    assert (times["2 buffers"] < times["one row at a time"]).all()


def test_merging_beats_compare_swap(study):
    times = study("topk").pivot(index="k", columns="algorithm", values="task_us")
    assert (times["merge"] < times["bitonic"]).all()


def test_exp_sub_gains_from_bandwidth(study):
    times = study("exp_sub").groupby("hbm")["task_us"].sum()
    assert times["twice the bandwidth"] < times["as built"]


@pytest.mark.slow
def test_large_matmul_tiles_are_faster(study):
    times = study("matmul", "first").groupby("tile")["task_us"].min()
    assert times["128 x 256"] < times["64 x 64"]
