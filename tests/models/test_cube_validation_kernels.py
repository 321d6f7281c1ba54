"""The measured cube kernels, at small sizes, compute what their sources say."""

import numpy as np
import pytest
from ascsim._validation.predict import program_of
from ascsim._validation.rows import all_rows

ROWS = {row.name: row for row in all_rows()}


def whole_numbers(*shape):
    """Their products and sums are exact, in any order."""
    return np.random.default_rng(shape).integers(-1, 2, shape).astype(np.float16)


def multiply(name, dtype, blocks, **smaller):
    row = ROWS[name]
    arguments = row.arguments | smaller
    rows, columns, depth = (arguments[key] for key in ("rows", "columns", "depth"))
    a, b = whole_numbers(rows, depth), whole_numbers(columns, depth)[::-1].copy()
    c = np.zeros((rows, columns), dtype)
    program = program_of(row)
    chip = program.chip.replace(row.changes)
    report = program.launch(row.kernel, a, b, c, *arguments.values(), blocks=blocks, chip=chip)
    assert report.findings == []
    return c, a.astype(np.float32) @ b.astype(np.float32).T


@pytest.mark.parametrize("chip", ["a2", "950"])
@pytest.mark.parametrize(("name", "dtype"), [("rounds", np.float16), ("float", np.float32)])
def test_the_matmul_of_basic_calls(chip, name, dtype):
    sizes = {"rows": 1024, "columns": 768, "depth": 1536, "rowBands": 2, "bandColumns": 512}
    np.testing.assert_array_equal(*multiply(f"matmul_{name}_{chip}", dtype, 4, **sizes))


@pytest.mark.parametrize("name", ["matmul_gelu_a2", "matmul_gelu_950", "matmul_gelu_ub_950"])
def test_the_matmul_with_gelu(name):
    # Each group has one tile, because the measured kernel does not order a tile after another.
    rows = 256 if name.endswith("a2") else 512
    sizes = {"rows": rows, "columns": 512, "depth": 512, "rowBands": 2, "bandColumns": 256}
    y, x = multiply(name, np.float32, 4, **sizes)
    with np.errstate(over="ignore"):
        expected = x / (1 + np.exp(-1.595769 * (x + 0.044715 * x**3)))
    np.testing.assert_allclose(y, expected, rtol=1e-4, atol=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize("chip", ["a2", "950"])
@pytest.mark.parametrize("case", [3, 6, 8])
def test_the_matmul_of_the_library(chip, case):
    depth = 8192 if case == 8 else 1024  # a constant tiling fixes it
    sizes = {"rows": 512, "columns": 384, "depth": depth, "rowBands": 1, "bandColumns": 256}
    np.testing.assert_array_equal(*multiply(f"matmul_api{case}_{chip}", np.float16, 2, **sizes))


def test_the_steps_through_queues():
    a, b, c = whole_numbers(128, 4096), whole_numbers(4096, 128), np.zeros((128, 128), np.float32)
    report = program_of(ROWS["cube_loop"]).launch("queue_steps", a, b, c, 3, 1)
    assert report.errors == []
    np.testing.assert_array_equal(c, a[:, 256:384].astype(np.float32) @ b[256:384])
