"""A table of examples. Each uses a call in the way that the call's page in the vendor's manual
does, with code and inputs of our own, and NumPy gives what tensor C must then start with."""

import ml_dtypes
import numpy as np
import pytest
from vector.rig import CHIPS


class Examples:
    def __init__(self, snippet, chips=CHIPS):
        self.snippet = snippet
        self.chips = chips
        self.rows = []

    def __call__(self, page, code, expected, chips=None, ctype=None, **tensors):
        text = self.snippet(code) if ctype is None else self.snippet(code, ctype)
        for chip in chips or self.chips:
            self.rows.append(pytest.param(text, chip, tensors, expected, id=f"{page}-{chip}"))

    def parametrize(self, test):
        return pytest.mark.parametrize(("text", "chip", "tensors", "expected"), self.rows)(test)


def assert_result(raw, expected):
    """Floats may be off by one unit in the last place. The bytes that follow are still zero."""
    expected = np.ascontiguousarray(expected).ravel()
    actual = raw[: expected.nbytes].view(expected.dtype)
    assert expected.any(), "an untouched tensor would pass"
    if np.issubdtype(expected.dtype, np.integer):
        np.testing.assert_array_equal(actual, expected)
    else:
        limits = ml_dtypes.finfo(expected.dtype)
        np.testing.assert_allclose(
            actual.astype(float),
            expected.astype(float),
            rtol=float(limits.eps),
            atol=float(limits.smallest_normal),
        )
    assert not raw[expected.nbytes :].any()


def eighths(ctype, count, seed=0):
    """Small multiples of 1/8, whose short sums and products are exact even in half."""
    return (np.random.default_rng(seed).integers(-24, 25, count) / 8).astype(ctype)


def woven(first, second):
    return np.stack([first, second], axis=-1).ravel()
