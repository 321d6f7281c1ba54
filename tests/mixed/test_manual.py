"""The example of docs/mixed.md."""

import ascsim
import numpy as np


def test_the_relay_example(code_blocks, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "relay.asc").write_text(code_blocks("mixed.md", "cpp")[0])
    exec(code_blocks("mixed.md", "python")[0], {"ascsim": ascsim, "np": np})
