"""docs/high-level.md: its kernel runs, and its table has every call."""

import re

import numpy as np
from scipy import special


def test_the_example_runs_and_is_profiled_by_its_own_lines(code_blocks, compile_text):
    (source,) = code_blocks("high-level.md", "cpp")
    x = np.random.default_rng(0).standard_normal((16, 64), np.float32)
    y = (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 1e-5)
    report = compile_text(source).launch("norm_gelu", x, blocks=1)
    np.testing.assert_allclose(x, y * special.ndtr(y), atol=1e-3)
    assert not report.findings
    assert sorted(report.approximate_calls) == ["Gelu", "LayerNorm"]
    busy = report.profile().query("vector_us > 0")
    lines = [source.splitlines()[line - 1].strip() for line in busy["line"]]
    assert {re.match(r"\w+", line)[0] for line in lines} - {"PipeBarrier"} == {"Gelu", "LayerNorm"}


def test_each_call_is_in_the_table_and_in_a_test(repository):
    headers = (repository / "sim" / "ascendc" / "library" / "calls").glob("*.h")
    code = "".join(path.read_text() for path in headers)
    defined = set(re.findall(r"(?m)^ASCSIM_(?!LOGIC\(|\w*_CALL\(\w+\))\w+\(([A-Z]\w+)[,)]", code))
    page = (repository / "docs" / "high-level.md").read_text()
    table = page.partition("| Family |")[2].partition("\n\n")[0]
    listed = set(re.findall(r"`([A-Z]\w*[a-z]\w*)`", table))
    tests = "".join(path.read_text() for path in (repository / "tests" / "library").glob("*.py"))
    assert len(defined) > 80
    assert sorted(defined - listed) == []
    assert sorted(listed - set(re.findall(r"\w+", tests))) == []
