"""index_select against np.take and a slice."""

import pickle

import ascsim
import ml_dtypes
import numpy as np
import pytest
from ascsim.ops import index_select
from ascsim.ops._sources import sources_folder
from manual.pages import saved_kernels

TYPES = [
    *(np.int8, np.uint8, np.int16, np.int32, np.int64),
    *(np.float16, ml_dtypes.bfloat16, np.float32, np.bool_),
]
TABLE = np.arange(24, dtype=np.float32).reshape(4, 6)


def random_bits(rng, shape, dtype):
    """NaN payloads included, as a gather must not touch them."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    bits = rng.integers(0, 2 if dtype is np.bool_ else 256, size, np.uint8)
    return bits.view(dtype).reshape(shape)


def check(src, dim, index, offset=None, window=None, **keywords):
    result = index_select(src, dim, index, offset, window, **keywords)
    cuts = [
        slice(offset[axis] if offset else 0, None) if axis != dim else slice(None)
        for axis in range(src.ndim)
    ]
    ends = [slice(n if n >= 0 else None) for n in window or []]
    expected = np.take(src, np.asarray(index, np.int64), dim)[tuple(cuts)][tuple(ends)]
    assert (result.output.shape, result.output.dtype) == (expected.shape, expected.dtype)
    assert result.output.tobytes() == expected.tobytes()
    assert result.report.findings == []
    return result.report


def check_random_case(seed, **keywords):
    rng = np.random.default_rng(seed)
    rank = int(rng.integers(2, 6))
    shape = [*rng.integers(1, 6, rank - 1).tolist(), int(rng.choice([1, 3, 8, 37, 64, 700]))]
    dim = int(rng.integers(rank - 1))
    index = rng.integers(0, shape[dim], rng.choice([1, 2, 7, 40]), rng.choice([np.int32, np.int64]))
    offset = [int(rng.integers(size) * rng.integers(2)) for size in shape]
    window = [int(rng.choice([size, rng.integers(1, size + 3)])) for size in shape]
    window[dim] = -1
    tiling = {"blocks": rng.integers(1, 9), "tile": rng.integers(1, 4), "buffers": 1 + seed % 4}
    tiling = {name: value for name, value in tiling.items() if rng.random() < 0.4}
    src = random_bits(rng, shape, TYPES[seed % len(TYPES)])
    try:
        report = check(src, dim, index, offset, window, **tiling, **keywords)
    except ValueError as refusal:
        assert f"tile={tiling['tile']} does not fit in UB" in str(refusal)
        assert tiling["tile"] * 32 * np.prod(shape[dim + 1 :]) > 48 << 10
    else:
        assert report.blocks == tiling.get("blocks", report.blocks)


@pytest.mark.parametrize("chip", ["A2", "A3", "950"])
def test_random_shapes_windows_types_and_tilings(chip):
    for seed in range(150):
        check_random_case(seed, chip=chip)


@pytest.mark.parametrize("chip", ["A2", pytest.param("950", marks=pytest.mark.slow)])
def test_needs_no_automatic_sync(chip):
    for seed in range(40):
        check_random_case(seed, chip=chip, auto_sync=False)
    check(TABLE, 0, np.arange(3000) % 4, blocks=1, chip=chip, auto_sync=False)


@pytest.mark.parametrize("chip", ["A2", "950"])
@pytest.mark.parametrize(
    ("shape", "dim", "count", "window", "tiling"),
    [
        ((3, 100_003), 0, 4, None, {}),  # rows larger than UB
        ((3, 100_003), 0, 4, None, {"tile": 1, "buffers": 1}),
        ((2, 9000, 5), 0, 3, [-1, 9000, 3], {"tile": 1, "buffers": 1}),  # too many rows for a copy
        ((2, 5000, 5), 0, 3, [-1, 5000, 3], {"tile": 1, "buffers": 1}),
        ((9, 3), 0, 5000, None, {"tile": 4500, "buffers": 1}),
        ((9, 3), 0, 5000, None, {"blocks": 2}),  # several loads of indices
        ((700, 4, 3), 1, 2, None, {}),  # a tile spans the axis before dim
        ((3,) * 9, 4, 2, [2, 2, 2, 2, -1, 2, 2, 2, 2], {}),
        ((1,) * 28 + (3, 2), 28, 4, None, {}),
        ((4, 6), 0, 3, None, {"blocks": 100}),  # more blocks than cores, and than tiles
        ((4, 6), 0, 0, None, {}),
        ((4, 0), 0, 3, None, {}),
        ((0, 4, 6), 1, 3, None, {}),
    ],
)
def test_extreme_shapes(chip, shape, dim, count, window, tiling):
    rng = np.random.default_rng(1)
    index = rng.integers(0, shape[dim], count)
    check(random_bits(rng, shape, np.float32), dim, index, None, window, chip=chip, **tiling)


def test_the_largest_tile_that_a_refusal_names_is_exact():
    table = np.ones((4, 256), np.float32)
    largest = (192 << 10) // (2 * 1024 + 8)
    with pytest.raises(ValueError, match=f"the largest tile is {largest}$"):
        index_select(table, 0, [0] * 200, tile=largest + 1)
    report = check(table, 0, [0] * 200, tile=largest)
    assert (largest * 1024, 2) in [(buffer.bytes, buffer.count) for buffer in report.ub_buffers]


def test_plans_for_the_chip_that_it_is_given():
    small = ascsim.Chip("A2").replace({"core.count": 5, "ub.bytes": 16 << 10})
    src = random_bits(np.random.default_rng(0), (50, 5000), np.float32)
    assert check(src, 0, np.arange(50), chip=small).blocks == 5


def test_the_serial_variant_is_slow_and_neither_uses_the_vector_unit():
    table, index = np.ones((4, 32), np.float32), np.arange(500) % 4
    quick, slow = (check(table, 0, index, blocks=1, serial=serial) for serial in (False, True))
    assert slow.task_us > 4 * quick.task_us
    assert quick.pipe_us["vector"] == slow.pipe_us["vector"] == 0


def test_takes_lists_and_any_layout():
    assert index_select([[1, 2], [3, 4]], 0, [1, 1]).output.tolist() == [[3, 4], [3, 4]]
    assert index_select([[0.5], [1.5]], -2, []).output.dtype == np.float32
    read_only = np.broadcast_to(TABLE, (2, 4, 6))
    for src in (TABLE.T, TABLE[::-1, ::2], TABLE.astype(">f4"), read_only):
        index = np.array([1, 9, 0], ">i8")[::2]
        assert np.array_equal(index_select(src, 0, index).output, src[[1, 0]])


def test_the_offset_at_dim_is_ignored():
    assert np.array_equal(index_select(TABLE, 0, [3], [-99, 2]).output, TABLE[[3], 2:])


def test_launch_keywords_and_pickling():
    assert index_select(TABLE, 0, [1], timing=False, checks=False).report.task_us is None
    cold, warm = (index_select(TABLE, 0, [1], l2=l2, timeout_s=60) for l2 in ("cold", "warm"))
    assert warm.report.task_us < cold.report.task_us
    copy = pickle.loads(pickle.dumps(cold))
    assert np.array_equal(copy.output, TABLE[[1]])
    assert copy.report == cold.report


@pytest.mark.parametrize(
    ("changes", "error", "message"),
    [
        ({"index": [0, 3, 4, -1]}, ValueError, r"index\[2\] is 4, .* \[0, 4\)"),
        ({"index": [0, -1]}, ValueError, r"index\[1\] is -1"),
        ({"index": [[0]]}, ValueError, "index must have 1 axis"),
        ({"index": [0.5]}, TypeError, "index must hold int32 or int64, not float64"),
        ({"index": np.zeros(1, np.int16)}, TypeError, "index must hold int32 or int64, not int16"),
        ({"src": TABLE.astype(np.float64)}, TypeError, "src must hold .* not float64"),
        ({"src": TABLE.astype(np.uint16)}, TypeError, "src must hold .* not uint16"),
        ({"src": [[1], [2, 3]]}, ValueError, "src must be rectangular"),
        ({"src": "table"}, TypeError, "src must be an array"),
        ({"src": TABLE[0]}, ValueError, "src must have at least 2 axes"),
        ({"dim": 1}, ValueError, "dim may be any axis of src but the last"),
        ({"dim": -1}, ValueError, "dim may be any axis of src but the last"),
        ({"dim": 2}, ValueError, "dim is 2, out of range"),
        ({"dim": 0.0}, TypeError, "dim must be an integer"),
        ({"src_offset": [0]}, ValueError, "src_offset must have one entry per axis"),
        ({"src_offset": 3}, TypeError, "src_offset must be a sequence"),
        ({"src_offset": [0, 6]}, ValueError, r"src_offset\[1\] must be in \[0, 6\), not 6"),
        ({"src_offset": [0, -1]}, ValueError, r"src_offset\[1\] must be in"),
        ({"read_shape": [1, 6]}, ValueError, r"read_shape\[0\] must be -1"),
        ({"read_shape": [-1, 0]}, ValueError, r"read_shape\[1\] must be at least 1"),
        ({"tile": 0}, ValueError, "tile must be at least 1"),
        ({"tile": 10**6}, ValueError, "tile=1000000 does not fit in UB"),
        ({"blocks": 65536}, ValueError, "blocks must be from 1 to 65535"),
        ({"buffers": 5}, ValueError, "buffers must be from 1 to 4"),
        ({"buffers": True}, TypeError, "buffers must be an integer"),
        ({"serial": True, "tile": 2}, ValueError, "tile must be 1 with serial=True"),
        ({"tiles": 2}, TypeError, "unexpected keyword argument 'tiles'"),
    ],
)
def test_bad_arguments(changes, error, message):
    with pytest.raises(error, match=message):
        index_select(**{"src": TABLE, "dim": 0, "index": [0]} | changes)


def test_the_manuals_kernel_calls_the_tile_gather(compile_text):
    kernel = saved_kernels()["gather_three.asc"]
    program = compile_text(kernel, include_dirs=[sources_folder()])
    src = np.arange(120, dtype=np.float16).reshape(4, 3, 10)
    ub = np.zeros((3, 2, 16), np.float16)
    report = program.launch("gather_three", src, np.array([3, 0, 3], np.int32), ub)
    assert np.array_equal(ub[..., :5], src[[3, 0, 3], 1:, 3:8])
    assert report.pipe_us["vector"] == 0
    with pytest.raises(ascsim.KernelError, match=r"index\[1\] is -2, outside \[0, 4\)"):
        program.launch("gather_three", src, np.array([3, -2, 3], np.int32), ub)
