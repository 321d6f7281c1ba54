"""sort and topk against NumPy."""

import ascsim
import numpy as np
import pytest
from ascsim import ops
from ascsim.ops import _call, _sort, _sort_stages
from ops.sort_reference import (
    TYPES,
    assert_same_floats,
    assert_top,
    network_stages,
    random_rows,
    ranks,
    special_values,
)

pytestmark = pytest.mark.filterwarnings("ignore:invalid value encountered")

SORTERS = ["bitonic", "hybrid", "merge", "packed", "reduce"]
INNER = SORTERS[:4]
UNSTABLE = {"bitonic", "hybrid"}
CHIPS = ["A2", "950"]


@pytest.fixture(autouse=True)
def _one_build_for_all_algorithms(monkeypatch):
    """Six builds in place of thirty. They have no automatic sync, which the kernels never need."""
    build = _call.op_program
    monkeypatch.setattr(_call, "op_program", lambda *source: build(*source[:-1], False))
    narrow = _sort.defines_for
    for module in (_sort, _sort_stages):
        monkeypatch.setattr(module, "defines_for", lambda x, *_: narrow(x, *SORTERS))


def cases(algorithms):
    return [
        pytest.param(algorithm, dtype, id=f"{algorithm}-{np.dtype(dtype)}")
        for algorithm in algorithms
        for dtype in TYPES
        if (algorithm, dtype) != ("packed", np.float32)
    ]


def random_tiling(rng, algorithm, dtype):
    given = {}
    if algorithm == "blockwise":
        given["inner"] = str(rng.choice(INNER[:3] if dtype == np.float32 else INNER))
    if given.get("inner", algorithm) in ("merge", "reduce"):
        tile, block = 64 * rng.integers(1, 20), 32 * rng.integers(1, 20)
    else:
        tile, block = 128 << rng.integers(4), 32 << rng.integers(6)
    if rng.random() < 0.8:
        given |= {"tile": tile, "buffers": rng.integers(1, 5), "blocks": rng.choice([1, 2, 5, 80])}
    if algorithm in ("hybrid", "blockwise") and rng.random() < 0.7:
        given["block"] = min(block, tile)
    return given


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize(("algorithm", "dtype"), cases([*SORTERS, "blockwise"]))
def test_random_shapes_and_tilings(algorithm, dtype, chip):
    rng = np.random.default_rng(list(f"{algorithm}{np.dtype(dtype)}{chip}".encode()))
    for _ in range(16):
        n = int(2 ** rng.uniform(0, 12.5))
        rows = int(rng.integers(1, max(3, min(3000 // n, 80))))
        k = 1 if algorithm == "reduce" else rng.choice([n, int(n ** rng.random())])
        largest = bool(rng.integers(2))
        given = random_tiling(rng, algorithm, dtype)
        x = random_rows(rng, (rows, n), dtype)
        print(f"{x.shape}, k={k}, largest={largest}, {given}")
        result = ops.topk(x, k, largest, algorithm, chip, **given)
        assert_top(result, x, k, largest, given.get("inner", algorithm) not in UNSTABLE)


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize("largest", [True, False])
@pytest.mark.parametrize(("algorithm", "dtype"), cases([*SORTERS, "blockwise"]))
def test_nan_zeros_ties_and_infinities(algorithm, dtype, largest, chip):
    rng = np.random.default_rng(1)
    last = -np.inf if largest else np.inf  # what padding is filled with
    for n in (33, 300):  # within a tile, and merged through GM
        x = np.stack(
            [
                rng.choice(special_values(dtype), n),
                np.resize([-0.0, 0.0, last], n),
                np.resize([0.0, -0.0, last], n),
                np.resize([1, -np.nan, np.nan], n),
                np.full(n, last),
            ]
        ).astype(dtype)
        k = 1 if algorithm == "reduce" else n
        result = ops.topk(x, k, largest, algorithm, chip, tile=128)
        assert_top(result, x, k, largest, algorithm not in UNSTABLE)


@pytest.mark.parametrize("largest", [True, False])
def test_the_documented_order(largest):
    x = np.array([1, -0.0, np.nan, -np.inf, 0.0, 1, np.inf], np.float32)
    expected = [2, 6, 0, 5, 1, 4, 3] if largest else [2, 3, 1, 4, 0, 5, 6]
    assert ops.sort(x, largest, "merge").indices.tolist() == expected


@pytest.mark.parametrize("dtype", TYPES[:2])
def test_packed_orders_every_16_bit_value(dtype):
    x = np.random.default_rng(2).permutation(65536).astype(np.uint16).view(dtype)
    assert_top(ops.sort(x, False, "packed"), x, x.size, largest=False, stable=True)


@pytest.mark.parametrize("chip", ["A3", "910B4", "950DT"])
@pytest.mark.parametrize("algorithm", INNER)
def test_full_tiles_on_other_chips(algorithm, chip):
    x = np.random.default_rng(3).standard_normal((2, 4096)).astype(np.float16)
    result = ops.sort(x, algorithm=algorithm, chip=chip, tile=4096)
    assert_top(result, x, 4096, largest=True, stable=algorithm not in UNSTABLE)
    assert (result.algorithm, result.report.launches) == (algorithm, 1)


@pytest.mark.parametrize("chip", CHIPS)
def test_cores_share_one_merge(chip):
    rng = np.random.default_rng(4)
    for n, k in [(40_000, 40_000), (65_537, 65_537), (90_001, 33_000)] * 2:
        x = random_rows(rng, (1, n), np.float32)
        assert_top(ops.topk(x, k, chip=chip, blocks=7), x, k, largest=True, stable=True)


@pytest.mark.parametrize("k", [64, 300, 1024, 2000])
def test_merge_is_right_when_the_best_are_not_spread_evenly(k):
    """It first tries an even share of each run. These rows range from shuffled to sorted."""
    rng = np.random.default_rng(14)
    slopes = np.concatenate([[0], np.geomspace(0.03, 100, 12), -np.geomspace(0.03, 100, 12)])
    for n in (2100, 4096):
        x = rng.standard_normal((len(slopes), n)) + np.outer(slopes, np.linspace(0, 1, n))
        x = x.round(1).astype(np.float32)
        assert_top(ops.topk(x, k, algorithm="merge", tile=4096), x, k, largest=True, stable=True)


def test_one_row_of_the_greatest_length_uses_many_cores():
    x = np.random.default_rng(5).standard_normal(2**20).astype(np.float32)
    result = ops.sort(x, algorithm="merge")
    assert_top(result, x, x.size, largest=True, stable=True)
    alone = ops.sort(x, algorithm="merge", blocks=1, checks=False)
    assert alone.report.task_us > 10 * result.report.task_us


@pytest.mark.slow
@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize(("algorithm", "dtype"), cases([*SORTERS, "blockwise", "auto"]))
def test_random_long_rows_with_default_tilings(algorithm, dtype, chip):
    rng = np.random.default_rng(list(f"{algorithm}{np.dtype(dtype)}{chip}".encode()))
    longest = 2**16 if algorithm == "packed" else 2**20
    for n in [longest, *(2 ** rng.uniform(9, 16, 6)).astype(int)]:
        k = 1 if algorithm == "reduce" else rng.choice([n, int(n ** rng.random())])
        largest = bool(rng.integers(2))
        x = random_rows(rng, (rng.integers(1, 2 + 100_000 // n), n), dtype)
        print(f"{x.shape}, k={k}, largest={largest}")
        result = ops.topk(x, k, largest, algorithm, chip)
        assert_top(result, x, k, largest, algorithm not in UNSTABLE)


def test_double_buffering_saves_time():
    x = np.random.default_rng(6).standard_normal((16, 4096)).astype(np.float32)
    single, double = (ops.topk(x, 8, blocks=1, tile=4096, buffers=b).report for b in (1, 2))
    assert double.cycles < single.cycles


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize(("n", "descending"), [(8, True), (200, False)])
@pytest.mark.parametrize("algorithm", ["bitonic", "packed"])
def test_each_stage_is_the_textbook_networks(algorithm, n, descending, chip):
    x = np.random.default_rng(7).integers(-20, 20, (3, n)).astype(np.float16)
    width = 1 << (n - 1).bit_length()
    padding = [(0, 0), (0, width - n)]
    keys = np.pad(ranks(x, descending), padding, constant_values=x.size)
    if algorithm == "packed":
        keys = keys * width + np.arange(width)
    padded = np.pad(x, padding, constant_values=-np.inf if descending else np.inf)

    stages = ops.sort_stages(x, descending, algorithm, chip)
    for stage, (size, stride, origin) in zip(stages, network_stages(keys), strict=True):
        assert (stage.size, stage.stride, stage.report.findings) == (size, stride, [])
        np.testing.assert_array_equal(stage.indices, np.where(origin < n, origin, -1))
        assert_same_floats(stage.values, np.take_along_axis(padded, origin, -1))
        assert stage.cycles > 0
    assert stages[-1].report.cycles - stages[0].report.cycles < sum(s.cycles for s in stages)


def test_the_last_stage_is_the_whole_sort():
    x = np.random.default_rng(8).standard_normal((2, 64)).astype(np.float32)
    last, whole = ops.sort_stages(x)[-1], ops.sort(x)
    np.testing.assert_array_equal(last.indices, whole.indices)
    assert last.report.cycles == whole.report.cycles
    assert ops.sort_stages(x, timing=False)[0].cycles is None


AUTO_SHAPES = [
    (1, 8),
    (4000, 16),
    (2500, 64),
    (1000, 100),
    (500, 256),
    (1, 4096),
    (48, 4096),
    (2, 30000),
]


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize("shape", AUTO_SHAPES, ids=str)
def test_auto_is_within_a_tenth_of_the_fastest_stable_algorithm(shape, chip):
    x = np.random.default_rng(9).standard_normal(shape).astype(np.float16)
    for k in (1, min(100, shape[1] // 4), shape[1]):
        rivals = ["merge", "packed", "blockwise"] + ["reduce"] * (k == 1)
        times = {
            name: ops.topk(x, k, algorithm=name, chip=chip, checks=False).report.task_us
            for name in rivals
        }
        auto = ops.topk(x, k, chip=chip, checks=False)
        assert auto.report.task_us == times[auto.algorithm]
        assert auto.report.task_us <= 1.1 * min(times.values()), (k, times)


def test_auto_takes_a_tile_that_its_first_choice_cannot():
    x = np.random.default_rng(13).standard_normal((300, 4)).astype(np.float16)
    for tile in (None, 64, 192):
        assert_top(ops.topk(x, 2, tile=tile), x, 2, largest=True, stable=True)


def test_any_rank_layout_or_list():
    x = np.random.default_rng(10).standard_normal((40, 3, 5)).astype(np.float32).T[:, :, ::-2]
    before = x.copy()
    assert_top(ops.topk(x, 4), x, 4, largest=True, stable=True)
    np.testing.assert_array_equal(x, before)
    assert ops.sort([2, 3.5, -1]).values.tolist() == [3.5, 2, -1]


@pytest.mark.parametrize(("shape", "k"), [((0, 9), 3), ((4, 0), 0), ((4, 9), 0)])
def test_empty_results_take_no_launch(shape, k):
    result = ops.topk(np.zeros(shape, np.float32), k)
    assert result.values.shape == result.indices.shape == (shape[0], k)
    assert result.report.launches == 0


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize("dtype", [np.float16, np.float32])
@pytest.mark.parametrize("buffers", [1, 2, 3, 4])
def test_the_largest_tile_that_a_refusal_names_fits(buffers, dtype, chip):
    x = np.random.default_rng(11).standard_normal(17_000).astype(dtype)
    with pytest.raises(ValueError, match=r"tile must be at most \d+ to fit UB") as refusal:
        ops.topk(x, 5000, chip=chip, tile=2**20, buffers=buffers)
    tile = int(str(refusal.value).split()[5])
    result = ops.topk(x, 5000, chip=chip, tile=tile, buffers=buffers, blocks=3)
    assert_top(result, x, 5000, largest=True, stable=True)
    assert result.report.blocks == 3


@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        ({"x": np.zeros((2, 8), np.int32)}, TypeError, "x must hold float16.*not int32"),
        ({"x": np.float32(1)}, ValueError, "x must have at least 1 axis"),
        ({"x": np.zeros(2**20 + 1, np.float16)}, ValueError, "n, .* at most 1048576"),
        ({"k": 101}, ValueError, "k must be from 0 to n = 100"),
        ({"k": -1}, ValueError, "k must be from 0 to n = 100"),
        ({"k": 2.0}, TypeError, "k must be an integer"),
        ({"largest": "yes"}, TypeError, "largest must be True or False"),
        ({"algorithm": "quick"}, ValueError, "algorithm must be one of 'bitonic'"),
        ({"algorithm": "reduce"}, ValueError, "reduce needs k = 1, not 2"),
        ({"algorithm": "packed"}, ValueError, "packed needs x to hold float16"),
        ({"algorithm": "packed", "x": np.zeros(65537, np.float16)}, ValueError, "at most 65536"),
        ({"algorithm": "blockwise", "inner": "auto"}, ValueError, "inner must be one of"),
        ({"algorithm": "blockwise", "inner": "packed"}, ValueError, "packed needs x to hold"),
        ({"inner": "merge"}, ValueError, "inner is only for"),
        ({"block": 64}, ValueError, "block is only for"),
        ({"algorithm": "hybrid", "block": 96}, ValueError, "block must be a power of two"),
        ({"algorithm": "hybrid", "block": 256, "tile": 128}, ValueError, "at most the tile"),
        ({"algorithm": "blockwise", "block": 50}, ValueError, "block must be a multiple of 32"),
        ({"algorithm": "bitonic", "tile": 192}, ValueError, "tile must be a power of two"),
        ({"tile": 100}, ValueError, "tile must be a multiple of 64"),
        ({"buffers": 5}, ValueError, "buffers must be from 1 to 4"),
        ({"blocks": 0}, ValueError, "blocks must be at least 1"),
    ],
)
def test_bad_arguments_are_named_with_their_rule(keywords, error, message):
    with pytest.raises(error, match=message):
        ops.topk(**{"x": np.zeros((2, 100), np.float32), "k": 2} | keywords)


def test_stages_need_a_network_and_a_row_that_fits():
    x = np.zeros(200, np.float32)
    with pytest.raises(ValueError, match="algorithm must be one of 'bitonic', 'packed'"):
        ops.sort_stages(x, algorithm="merge")
    with pytest.raises(ValueError, match="n must be at most 128, not 200"):
        ops.sort_stages(x, tile=128)


@pytest.mark.parametrize("algorithm", ["auto", "blockwise"])
def test_a_build_of_only_what_the_call_needs(algorithm, monkeypatch):
    monkeypatch.undo()
    x = np.random.default_rng(12).standard_normal((2, 2000)).astype(np.float32)
    assert_top(ops.topk(x, 1, algorithm=algorithm), x, 1, largest=True, stable=True)


@pytest.mark.parametrize("ub_bytes", [4096, 12288])
def test_a_small_ub_is_blamed_rather_than_a_tile(ub_bytes):
    chip = ascsim.Chip("A2").replace({"ub.bytes": ub_bytes})
    with pytest.raises(ValueError, match="UB is too small"):
        ascsim.ops.topk(np.ones((4, 300), np.float32), 3, chip=chip)
