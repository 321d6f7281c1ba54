"""What sort and topk must give, from NumPy, and inputs that are hard for them."""

import ml_dtypes
import numpy as np

TYPES = [np.float16, ml_dtypes.bfloat16, np.float32]


def ranks(x, largest):
    """Integers that ascend in the documented order: NaN first, and both zeros equal."""
    scores = x.astype(np.float64) * (-1 if largest else 1)
    _, dense = np.unique(scores, return_inverse=True)
    return np.where(np.isnan(scores), -1, dense.reshape(x.shape))


def assert_same_floats(actual, expected):
    """Bit for bit, except that any NaN stands for another."""
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    a, b = actual.astype(np.float32), expected.astype(np.float32)
    np.testing.assert_array_equal(a, b)
    np.testing.assert_array_equal(np.signbit(a) & ~np.isnan(a), np.signbit(b) & ~np.isnan(b))


def assert_top(result, x, k, largest, stable):
    assert result.report.findings == []
    assert result.indices.dtype == np.int32
    rank = ranks(x, largest)
    order = np.argsort(rank, axis=-1, kind="stable")[..., :k]
    if stable:
        np.testing.assert_array_equal(result.indices, order)
    else:
        assert 0 <= result.indices.min() <= result.indices.max() < x.shape[-1]
        assert np.all(np.diff(np.sort(result.indices), axis=-1) > 0)
        np.testing.assert_array_equal(
            np.take_along_axis(rank, result.indices, -1), np.take_along_axis(rank, order, -1)
        )
    assert_same_floats(result.values, np.take_along_axis(x, result.indices, -1))


def special_values(dtype):
    info = ml_dtypes.finfo(dtype)
    sizes = np.array([0, info.smallest_subnormal, 1, info.max, np.inf, np.nan], dtype)
    return np.concatenate([sizes, -sizes])


def random_rows(rng, shape, dtype):
    """One of: spread out, full of ties, special values, any bits, or already in some order."""
    kind = rng.integers(5)
    if kind == 0:
        return rng.standard_normal(shape).astype(dtype)
    if kind == 1:
        return rng.integers(-3, 4, shape).astype(dtype)
    if kind == 2:
        return rng.choice(special_values(dtype), shape)
    if kind == 3:
        bits = rng.integers(0, 256, (*shape, np.dtype(dtype).itemsize), np.uint8)
        return bits.view(dtype).reshape(shape)
    return (np.sort(rng.standard_normal(shape)) * rng.choice([-1, 1])).astype(dtype)


def network_stages(keys):
    """The textbook network, ascending: (size, stride, where each element is from) a stage."""
    width = keys.shape[-1]
    place = np.arange(width)
    origin = np.broadcast_to(place, keys.shape)
    for size in 2 ** np.arange(1, width.bit_length()):
        for stride in size >> np.arange(1, int(size).bit_length()):
            mine = np.take_along_axis(keys, origin, -1)
            partner = place ^ stride
            wants_less = (place & stride == 0) == (place & size == 0)
            swap = np.where(wants_less, mine[..., partner] < mine, mine[..., partner] > mine)
            origin = np.where(swap, origin[..., partner], origin)
            yield size, stride, origin
