"""ascsim.ops.matmul against NumPy."""

import ascsim
import ml_dtypes
import numpy as np
import pytest

ACTIVATIONS = {
    None: lambda x: x,
    "relu": lambda x: np.maximum(x, 0),
    "gelu": lambda x: x / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x**3))),
    "silu": lambda x: x / (1 + np.exp(-x)),
}
CHIPS = pytest.mark.parametrize("chip", ["910B1", pytest.param("950", marks=pytest.mark.slow)])


def check(shape, activation, dtype=np.float16, *, has_bias=True, transpose_b=False, **keywords):
    m, n, k = shape
    rng = np.random.default_rng(m + n + k)
    a, b = rng.normal(size=(m, k)).astype(dtype), (rng.normal(size=(k, n)) / k**0.5).astype(dtype)
    bias = rng.normal(size=n).astype(np.float32) if has_bias else None
    given = b.T if transpose_b else b
    r = ascsim.ops.matmul(a, given, bias, activation, transpose_b=transpose_b, **keywords)
    sums = a.astype(np.float64) @ b.astype(np.float64) + (bias if has_bias else 0)
    assert r.output.dtype == dtype
    expected, last_bit = ACTIVATIONS[activation](sums), float(ml_dtypes.finfo(dtype).eps)
    np.testing.assert_allclose(r.output.astype(np.float64), expected, rtol=last_bit, atol=1e-5)
    assert not r.report.findings
    return r.report


@CHIPS
@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("shape", [(1, 1, 1), (1, 700, 300), (333, 7, 50), (500, 600, 700)])
def test_the_default_tiling(chip, shape, activation):
    check(shape, activation, chip=chip)


@CHIPS
@pytest.mark.parametrize("seed", range(12))
def test_any_tiling(chip, seed):
    rng = np.random.default_rng(seed)
    names = ("tile_m", "tile_n", "tile_k")
    tiling = dict(zip(names, 16 * rng.integers(1, 10, 3), strict=True))
    tiling |= {"blocks": rng.choice([1, 3, 50]), "buffers": rng.integers(1, 5)}
    switches = {"has_bias": bool(seed & 1), "transpose_b": bool(seed & 2)}
    check(rng.integers(1, 400, 3), "relu", chip=chip, **switches, **tiling)


@pytest.mark.slow
@pytest.mark.parametrize("dtype", [np.float32, ml_dtypes.bfloat16])
def test_the_other_types(dtype):
    check((200, 300, 100), "gelu", dtype, auto_sync=False)
    check((200, 300, 104), None, dtype, transpose_b=True, tile_k=48, auto_sync=False)


def test_a_second_buffer_lets_both_kinds_of_core_work_at_once():
    one, two = (check((1024, 512, 256), "gelu", blocks=1, buffers=count) for count in (1, 2))
    assert two.task_us < 0.9 * one.task_us


@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        ({"a": np.ones(4, np.float16)}, ValueError, "2 axes"),
        ({"a": np.ones((4, 5), np.float16)}, ValueError, "b must have 5 rows"),
        ({"a": np.ones((0, 4), np.float16)}, ValueError, "M, N and K must be from 1"),
        ({"a": np.ones((4, 4), np.float32)}, TypeError, "b must hold float32"),
        ({"bias": np.ones(3, np.float32)}, ValueError, r"bias must have the shape \(4,\)"),
        ({"activation": "tanh"}, ValueError, "activation must be one of"),
        ({"tile_m": 24}, ValueError, "multiples of 16"),
        ({"tile_m": 256, "tile_n": 256}, ValueError, "262144 bytes of L0C, which has 131072"),
        ({"tile_n": 512, "bias": np.ones(4, np.float32)}, ValueError, "at most 256"),
        ({"tile_k": 8192}, ValueError, "bytes of L1"),
        ({"buffers": 5}, ValueError, "buffers must be from 1 to 4"),
    ],
)
def test_bad_arguments(keywords, error, message):
    square = np.ones((4, 4), np.float16)
    with pytest.raises(error, match=message):
        ascsim.ops.matmul(**{"a": square, "b": square} | keywords)
