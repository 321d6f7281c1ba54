"""exp_sub and softmax against NumPy in float64."""

import re
import sys
from types import SimpleNamespace

import ascsim
import ml_dtypes
import numpy as np
import pytest
from ascsim.ops import exp_sub, softmax

BFLOAT16 = ml_dtypes.bfloat16
COLUMNS = [1, 2, 7, 8, 33, 64, 65, 100, 513, 2041, 5000]
slow = pytest.mark.slow

# Each combination is a compilation, so the quick tests take only some.
BUILDS = pytest.mark.parametrize(
    ("chips", "dtype", "auto_sync"),
    [
        pytest.param(
            chips,
            dtype,
            auto_sync,
            marks=[] if auto_sync != (dtype is BFLOAT16) else [slow],
            id=f"{chips[0]}-{np.dtype(dtype)}-{'auto' if auto_sync else 'own'}-sync",
        )
        for chips in (["A2", "A3", "910B4"], ["950PR", "950DT"])
        for dtype in (np.float32, np.float16, BFLOAT16)
        for auto_sync in (True, False)
    ],
)
ON_BOTH = pytest.mark.parametrize("chip", ["A2", "950"])


def check_exp_sub(a, b, mask=None, **keywords):
    result = exp_sub(a, b, mask, **keywords)
    with np.errstate(all="ignore"):
        difference = np.asarray(a).astype(np.float32) - np.asarray(b).astype(np.float32)
        expected = np.exp(difference.astype(np.float64)).astype(np.float32)
    expected = expected if mask is None else np.where(mask, expected, np.float32(0))
    np.testing.assert_allclose(result.output, expected, rtol=2.4e-7, atol=1.2e-38, strict=True)
    assert result.report.findings == []
    return result


def check_softmax(x, **keywords):
    result = softmax(x, **keywords)
    with np.errstate(invalid="ignore"):
        wide = x.astype(np.float64)
        powers = np.exp(wide - wide.max(-1, keepdims=True, initial=-np.inf))
        expected = powers / powers.sum(-1, keepdims=True)
    assert result.output.dtype == x.dtype
    limits = ml_dtypes.finfo(x.dtype)
    np.testing.assert_allclose(
        result.output.astype(np.float64),
        expected,
        rtol=float(limits.eps) / 2 + 1e-5,  # one rounding to the type, after float arithmetic
        atol=max(float(limits.smallest_subnormal), 1.2e-38),
        strict=True,
    )
    assert result.report.findings == []
    return result.report


def random_matrix(rng, dtype):
    columns = int(rng.choice(COLUMNS))
    rows = int(rng.integers(1, 2 + min(600, 12_000 // columns)))
    return rng.normal(0, 3, (rows, columns)).astype(dtype)


def random_tiling(rng, size):
    tile = max(int(rng.choice([1, 7, 64, 100, 500])), size // 150)
    tiling = {"blocks": rng.integers(1, 7), "tile": tile, "buffers": rng.integers(1, 3)}
    return {name: value for name, value in tiling.items() if rng.random() < 0.5}


@BUILDS
def test_exp_sub_on_random_shapes_masks_and_tilings(chips, dtype, auto_sync):
    for seed in range(60):
        rng = np.random.default_rng(seed)
        a = random_matrix(rng, dtype)
        b = rng.normal(0, 3, [a.shape, (len(a), 1), ()][seed % 3]).astype(dtype)
        mask = rng.random(a.shape) < 0.7 if rng.random() < 0.5 else None
        tiling = random_tiling(rng, a.size)
        keywords = {"chip": rng.choice(chips), "fused": [None, False][rng.integers(2)]}
        report = check_exp_sub(a, b, mask, auto_sync=auto_sync, **keywords, **tiling).report
        assert report.blocks == tiling.get("blocks", report.blocks)


@BUILDS
def test_softmax_on_random_shapes_and_tilings(chips, dtype, auto_sync):
    for seed in range(60):
        rng = np.random.default_rng(seed)
        x = random_matrix(rng, dtype)
        x[:, 1:][rng.random(x[:, 1:].shape) < seed % 3 * 0.45] = -np.inf
        tiling = random_tiling(rng, x.size)
        report = check_softmax(x, chip=rng.choice(chips), auto_sync=auto_sync, **tiling)
        assert report.launches == 1 + (tiling.get("tile", x.shape[1]) < x.shape[1])


@ON_BOTH
@pytest.mark.parametrize("dtype", [np.float32, np.float16])
def test_special_values(chip, dtype):
    values = np.array([0, -0.0, 1, -60000, 60000, np.inf, -np.inf, np.nan], dtype)
    a, b = np.meshgrid(values, values)
    check_exp_sub(a, b, chip=chip)
    check_exp_sub(a, b, np.eye(8, dtype=bool), chip=chip)  # masked-off NaN and inf give 0
    check_exp_sub(a, values[:, None], chip=chip)
    for tile in (None, 1):
        check_softmax(np.stack([a, b], -1), chip=chip, tile=tile)


@ON_BOTH
def test_halves_are_subtracted_in_float(chip):
    a, b = np.float16([10.0] * 129), np.float16([0.001] * 129)
    assert np.all(a - b == a)
    assert np.all(check_exp_sub(a, b, chip=chip).output < np.exp(9.9995))


@ON_BOTH
def test_a_plain_number_is_not_rounded_to_half(chip):
    check_exp_sub(np.float16([1, 2, 3]), 0.1, chip=chip)
    check_exp_sub(np.float16([1, 2, 3]), [0.1, 0.2, 70000], chip=chip)


def test_fusing_changes_the_time_but_not_the_values():
    a = np.linspace(-9, 9, 8192, dtype=np.float16)
    fused, apart = (exp_sub(a, a[::-1], chip="950", fused=fused) for fused in (True, False))
    assert np.array_equal(fused.output, apart.output)
    assert fused.report.pipe_us["vector"] < apart.report.pipe_us["vector"]


@ON_BOTH
def test_double_buffering_saves_time(chip):
    a = np.ones(1 << 16, np.float32)
    one, two = (exp_sub(a, 1, chip=chip, blocks=1, tile=4096, buffers=n).report for n in (1, 2))
    assert two.task_us < 0.9 * one.task_us


@ON_BOTH
@pytest.mark.parametrize("columns", [1, 3, 100, 3000, 40_000])
@pytest.mark.parametrize("dtype", [np.float32, np.float16])
def test_the_largest_tile_that_a_refusal_names_runs(chip, columns, dtype):
    x = np.random.default_rng(0).normal(size=(min(2100, 80_000 // columns), columns)).astype(dtype)
    for check, arguments in [
        (check_softmax, [x]),
        (check_exp_sub, [x, x[::-1]]),
        (check_exp_sub, [x, x[:, :1], x > 0]),
    ]:
        for buffers in (1, 2):
            with pytest.raises(ValueError, match="tile=1000000 does not fit in UB") as refusal:
                check(*arguments, chip=chip, buffers=buffers, tile=10**6)
            largest = int(re.search(r"\d+$", str(refusal.value))[0])
            check(*arguments, chip=chip, buffers=buffers, tile=largest)


@ON_BOTH
def test_one_long_row_uses_many_cores(chip):
    x = np.linspace(-50, 20, 500_001, dtype=np.float32)  # the max grows with every tile
    assert check_softmax(x, chip=chip).blocks > 16
    check_softmax(x, chip=chip, blocks=100, tile=1000)


@ON_BOTH
def test_plans_for_the_chip_that_it_is_given(chip):
    small = ascsim.Chip(chip).replace({"core.count": 3, "ub.bytes": 32 << 10})
    x = np.random.default_rng(0).normal(size=(9, 5000)).astype(np.float32)
    assert check_softmax(x, chip=small).blocks == 3
    assert check_exp_sub(x, x[::-1], x > 0, chip=small).report.blocks == 3


@pytest.mark.parametrize("shape", [(0,), (0, 5), (5, 0), (0, 10**6), (1,), (2, 3, 4)])
def test_empty_and_other_ranks(shape):
    x = np.ones(shape, np.float32)
    check_softmax(x)
    check_exp_sub(x, x, x > 0)
    check_exp_sub(x, x.sum(-1, keepdims=True))
    check_exp_sub(x, 2)


def test_takes_lists_scalars_and_any_layout():
    check_exp_sub([1, 2.5], [0, 1], [True, False])
    check_exp_sub(np.float32(2), 1)
    x = np.arange(9, dtype=np.float32).reshape(3, 3)
    check_exp_sub(x.T, x, (x > 3).T)
    check_softmax(x.T[::-1])
    assert np.array_equal(exp_sub(x, x[:, 0]).output, exp_sub(x, x[:, :1]).output)
    assert softmax([[0, 0]]).output.tolist() == [[0.5, 0.5]]


class Tensor(SimpleNamespace):
    """Stands in for torch's, which the tests do not install."""

    def detach(self):
        return self

    def numpy(self):
        return self.array


def test_takes_tensors_on_the_cpu_only(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", SimpleNamespace(Tensor=Tensor, bfloat16=BFLOAT16))
    x = np.arange(6, dtype=np.float32).reshape(2, 3).T
    tensor = Tensor(array=x, dtype=x.dtype, device=SimpleNamespace(type="cpu"))
    assert np.array_equal(exp_sub(x[::-1], tensor).output, exp_sub(x[::-1], x).output)
    tensor.device.type = "npu"
    with pytest.raises(ValueError, match="b: a tensor must be on the CPU"):
        exp_sub(x, tensor)


ONES = np.ones((2, 3), np.float32)


@pytest.mark.parametrize(
    ("changes", "error", "message"),
    [
        ({"a": ONES.astype(np.float64)}, TypeError, "a must hold .* not float64"),
        ({"a": ONES.astype(np.int32)}, TypeError, "a must hold .* not int32"),
        ({"b": ONES.astype(np.float16)}, TypeError, "b must hold float32, as a does, not float16"),
        ({"b": None}, TypeError, "b must be an array"),
        ({"b": ONES[0]}, ValueError, r"b must have the shape of a, \(2, 3\), .* is \(3,\)"),
        ({"mask": ONES}, TypeError, "mask must hold bool, not float32"),
        ({"mask": [True]}, ValueError, "mask must have the shape of a"),
        ({"fused": True}, ValueError, "fused needs the ExpSub instruction of the 950"),
        ({"fused": "no"}, TypeError, "fused must be True or False"),
        ({"tile": -64}, ValueError, "tile must be at least 1"),
        ({"mask": ONES > 0, "buffers": 3}, ValueError, "with a mask, buffers must be 1 or 2"),
    ],
)
def test_bad_arguments(changes, error, message):
    with pytest.raises(error, match=message):
        exp_sub(**{"a": ONES, "b": ONES} | changes)


def test_softmax_needs_a_row():
    with pytest.raises(ValueError, match="x must have at least 1 axis"):
        softmax(1.0)
