"""The examples of docs/studies.md as written, and its studies at small size."""

import runpy
import sys

import pandas as pd
import pytest


@pytest.fixture
def study(repository, tmp_path, monkeypatch):
    def run(name):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr("sys.argv", [name, "--small"])
        table = runpy.run_path(str(repository / "docs" / "studies" / f"{name}.py"))["table"]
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


def test_the_page(code_blocks, run_command, tmp_path):
    (tmp_path / "add.asc").write_text(code_blocks("kernels.md", "cpp")[0])
    (tmp_path / "page.py").write_text("".join(code_blocks("studies.md", "python")))
    done = run_command(sys.executable, "page.py", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "Critical path" in done.stdout and "best of 18 points" in done.stdout


def test_the_pages_sweep_command(code_blocks, shell, tmp_path):
    (tmp_path / "main.asc").write_text(*code_blocks("toolchain.md", "cpp"))
    shell(*code_blocks("studies.md", "sh"), tmp_path)
    table = pd.read_csv(tmp_path / "times.csv")
    assert len(table) == 3 * 2 * 2 and table["error"].isna().all()
    assert (tmp_path / "times.png").read_bytes().startswith(b"\x89PNG")
