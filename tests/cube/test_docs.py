import numpy as np


def test_the_example_runs(code_blocks, tmp_path, monkeypatch):
    (tmp_path / "tile.asc").write_text(code_blocks("cube.md", "cpp")[0])
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(code_blocks("cube.md", "python")[0], names)
    assert not names["report"].findings
    assert np.all(names["c"] > 0)
