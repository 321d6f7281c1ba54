"""Editing the IR changes no value, whatever the shape of the code."""

import shutil
from pathlib import Path

import ascsim
import numpy as np
import pytest

SOURCE = Path(__file__).with_name("constructs.asc")
COMPILERS = [
    pytest.param(name, marks=[pytest.mark.slow] * (name != "clang++"))
    for name in ["clang++", *(f"clang++-{version}" for version in range(15, 30))]
    if shutil.which(name)
]
X, INDEX = np.random.default_rng(0).integers(0, 16, 64, np.int32), np.arange(64)
FIBONACCI = np.round(((1 + 5**0.5) / 2) ** X / 5**0.5)
EXPECTED = {
    "switch": np.choose(X % 5, [7, 3 * X, -1, 3 * X, -1]),
    "goto": X // 2 * 11 + X % 2,
    "recursion": FIBONACCI,
    "pointer_to_function": np.where(INDEX % 2, X * X, 2 * X),
    "bit_field": X >> 3,
    "vector_type": X + 1,
    "volatile": X,
    "atomic": X,
    "wide_integer": X,
    "local_array": 64 - X,
    "ub_structs": INDEX + X,
}


@pytest.mark.parametrize("compiler", COMPILERS)
def test_each_construct_computes_its_value_and_takes_time(compiler, monkeypatch):
    monkeypatch.setenv("ASCSIM_CXX", compiler)
    program = ascsim.compile(SOURCE, "910B1")
    for name, expected in EXPECTED.items():
        y = np.zeros_like(X)
        empty, report = (program.launch(f"by_{name}", X, y, n) for n in (0, 64))
        np.testing.assert_array_equal(y, expected, name)
        assert report.findings == []
        assert report.cycles > empty.cycles + 64
