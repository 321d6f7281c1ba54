"""tl.dot. The inputs are small integers, so every type's product is exact."""

import ascsim
import numpy as np
import pytest
from ml_dtypes import bfloat16

LEFT_TRANSPOSED, RIGHT_TRANSPOSED, SQUARED = 1, 2, 4
SHAPES = [(128, 128, 512), (70, 33, 300), (1, 130, 17)]


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("element", "result", "form", "side", "depth"),
    [
        (np.float16, np.float32, SQUARED, 64, 64),
        slow(np.float16, np.float16, LEFT_TRANSPOSED | RIGHT_TRANSPOSED, 128, 256),
        slow(bfloat16, bfloat16, RIGHT_TRANSPOSED, 32, 32),
        slow(np.float32, np.float32, 0, 64, 256),
        slow(np.float32, np.float32, LEFT_TRANSPOSED | RIGHT_TRANSPOSED, 64, 32),
        slow(np.int8, np.int32, 0, 128, 512),
        slow(np.int8, np.int32, LEFT_TRANSPOSED | RIGHT_TRANSPOSED, 64, 64),
    ],
)
def test_products_of_whole_and_partial_tiles(kernels, element, result, form, side, depth):
    rng = np.random.default_rng(0)
    for m, n, k in SHAPES:
        a, b, out = (
            rng.integers(-3, 4, (m, k)),
            rng.integers(-3, 4, (k, n)),
            np.zeros((m, n), result),
        )
        left = (a.T if form & LEFT_TRANSPOSED else a).astype(element, order="C")
        right = (b.T if form & RIGHT_TRANSPOSED else b).astype(element, order="C")
        grid = (-(-m // side), -(-n // side))
        report = kernels.product[grid](left, right, out, m, n, k, form, side, depth).report
        np.testing.assert_array_equal(out, ((a @ b) ** (2 if form & SQUARED else 1)).astype(result))
        assert report.findings == [] and report.cube_pipe_us["mac"] > 0
    table = report.profile()
    assert "Mmad" in table[table.line == kernels.line_of("dot")].calls.item()


@pytest.mark.slow
def test_a_bias_starts_the_sums(kernels):
    a, b = np.random.default_rng(0).integers(-3, 4, (2, 64, 64)).astype(np.float16)
    bias, out = np.arange(64, dtype=np.float32), np.zeros((64, 64), np.float32)
    launch = kernels.biased_product[(1,)](a, b, bias, out)
    np.testing.assert_array_equal(out, a.astype(np.float32) @ b + bias)
    assert "multiply_tiles_with_bias" in launch.asm["ascendc"]


@pytest.mark.slow
def test_a_partial_fractal_counts_as_a_whole_one_for_the_barrier_between_products(kernels):
    rng = np.random.default_rng(0)
    a, b = (rng.integers(-3, 4, shape).astype(np.float16) for shape in [(128, 1024), (1024, 24)])
    out = np.zeros((128, 24), np.float32)
    report = kernels.product[(1, 1)](a, b, out, 128, 24, 1024, 0, 128, 256).report
    np.testing.assert_array_equal(out, a.astype(np.float32) @ b)
    assert report.findings == []


@pytest.mark.slow
def test_an_update_in_place_races_only_if_the_programs_overlap(kernels):
    a, b, start = np.random.default_rng(0).integers(-3, 4, (3, 60, 32)).astype(np.float32)
    out, rate = start.copy(), np.float32([0.125])
    arguments = (a.astype(np.float16), b[:32], out, rate, 60)
    launch = kernels.add_decayed_product[(2,)](*arguments, 32)
    decay = np.exp(-rate * (np.arange(60) % 32))[:, None]
    np.testing.assert_allclose(out, start + a @ b[:32] * decay, atol=1e-4)
    assert launch.report.findings == [] and "use_only_first_cores_loads" in launch.asm["ascendc"]
    with pytest.raises(ascsim.KernelError, match=r"argument 'out'.*\[race\]"):
        kernels.add_decayed_product[(2,)](*arguments, 16)
