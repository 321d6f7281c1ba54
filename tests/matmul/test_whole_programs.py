"""The Matmul API in a registered operator."""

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
