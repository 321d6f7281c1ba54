"""The Matmul API in a registered operator, and the examples of docs/matmul.md."""

import runpy
from pathlib import Path

import ascsim
import numpy as np
import pytest
from matmul.matmul_support import product, whole_numbers


@pytest.mark.slow
def test_an_operator_tiles_for_all_vector_cores():
    linear = ascsim.load_op(Path(__file__).with_name("linear"))
    for m, n, k in (1, 1, 1), (1000, 777, 333), (5, 3000, 64):
        x, w = whole_numbers(k, (m, k), (n, k))
        r = linear(x, w, outputs=[np.zeros((m, n), np.float32)], fatal="all")
        assert np.array_equal(r.outputs[0], product(x, w.T))
    assert r.tiling["cube"]["usedCoreNum"] > 24


def test_the_pages_examples(code_blocks, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("product.asc").write_text(code_blocks("matmul.md", "cpp")[0])
    exec("".join(code_blocks("matmul.md", "python")), {})


@pytest.mark.slow
def test_the_study_finds_that_large_tiles_load_less(repository, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", ["matmul", "--small"])
    table = runpy.run_path(str(repository / "docs" / "studies" / "matmul.py"))["first"]
    times = table.groupby("tile")["task_us"].min()
    assert times["128 x 256"] < times["64 x 64"]
    assert Path("matmul.png").read_bytes().startswith(b"\x89PNG")
