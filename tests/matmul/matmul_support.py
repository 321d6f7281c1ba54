"""Tilings and inputs for the tests of the Matmul API."""

import numpy as np
import pytest

BOTH_CHIPS = pytest.fixture(
    scope="module", params=["910B1", pytest.param("950", marks=pytest.mark.slow)]
)


def tiling(program, shape, base, *, single=None, steps=(1, 1, 1, 1), buffers=2, **fields):
    """`shape`, `base` and `single` are (M, N, K), and `steps` is (M, N, Ka, Kb)."""
    named = dict(zip(("M", "N", "Ka"), shape, strict=True), Kb=shape[2])
    named |= zip(("singleCoreM", "singleCoreN", "singleCoreK"), single or shape, strict=True)
    named |= zip(("baseM", "baseN", "baseK"), base, strict=True)
    named |= zip(("stepM", "stepN", "stepKa", "stepKb"), steps, strict=True)
    named |= {"depthA1": buffers * steps[0] * steps[2], "depthB1": buffers * steps[1] * steps[3]}
    named |= {"dbL0A": 2, "dbL0B": 2, "dbL0C": 1}
    return program.struct("TCubeTiling")(**{k: int(v) for k, v in (named | fields).items()})


def whole_numbers(seed, *shapes, dtype=np.float16):
    """They are so small that every order of summing gives the same result."""
    rng = np.random.default_rng(seed)
    return [rng.integers(-3, 4, shape).astype(dtype) for shape in shapes]


def product(a, b):
    return a.astype(np.float64) @ b.astype(np.float64)


def run_clean(program, kernel, *arguments, **options):
    report = program.launch(kernel, *arguments, raise_on_error=False, **options)
    assert not report.findings, "\n".join(map(str, report.findings))
    return report
