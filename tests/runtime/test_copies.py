from pathlib import Path

import ascsim
import ml_dtypes
import numpy as np
import pytest

SOURCE = Path(__file__).with_name("copies.asc")
X = np.arange(1, 4097, dtype=np.int16)
OLD, PAD = -1, -7


@pytest.fixture(scope="module")
def programs():
    return {chip: ascsim.compile(SOURCE, chip=chip) for chip in ("A2", "950")}


def run(program, kernel, *arguments):
    y = np.full(4096, OLD, np.int16)
    assert program.launch(kernel, X, y, *arguments, blocks=1).findings == []
    return y


def placed(pieces):
    expected = np.full(4096, OLD, np.int16)
    for start, values in pieces:
        expected[start : start + len(values)] = values
    return expected


def random_fields(program, seed, unit):
    rng = np.random.default_rng(seed)
    for _ in range(25):
        count, length, source, destination = map(int, rng.integers(0, 7, 4))
        left, right = map(int, rng.integers(0, 17, 2) * rng.integers(0, 2))
        values = (count, length * unit[0], source * unit[1], destination * unit[2], left, right)
        names = ("count", "length", "source", "destination", "left", "right")
        yield program.struct("Fields")(**dict(zip(names, values, strict=True))), values


@pytest.mark.parametrize("chip", ["A2", "950"])
@pytest.mark.parametrize("kernel", ["blocks_in", "blocks_out", "blocks_within"])
def test_gaps_run_from_the_end_of_one_burst_to_the_next(programs, chip, kernel):
    for fields, (count, length, source, target, *_) in random_fields(programs[chip], 1, (1, 1, 1)):
        bursts = [
            (16 * i * (length + target), X[16 * i * (length + source) :][: 16 * length])
            for i in range(count)
        ]
        np.testing.assert_array_equal(run(programs[chip], kernel, fields), placed(bursts))


@pytest.mark.parametrize("chip", ["A2", "950"])
@pytest.mark.parametrize("by_register", [False, True])
def test_padded_bursts_fill_whole_blocks(programs, chip, by_register):
    for fields, values in random_fields(programs[chip], 2, (14, 6, 1)):
        count, length, source, target, left, right = values
        bursts = []
        for i in range(count if length else 0):
            data = X[i * (length + source) // 2 :][: length // 2]
            filler = -(left + len(data) + right) % 16
            row = np.pad(
                data, (left, right + filler), constant_values=PAD if left or right else data[0]
            )
            bursts.append((i * (len(row) + 16 * target), row))
        result = run(programs[chip], "bytes_in", fields, by_register)
        np.testing.assert_array_equal(result, placed(bursts))


@pytest.mark.parametrize("chip", ["A2", "950"])
def test_bursts_leave_ub_from_block_boundaries_and_write_exact_bytes(programs, chip):
    for fields, (count, length, source, target, *_) in random_fields(programs[chip], 3, (14, 1, 6)):
        pitch = 16 * (-(-length // 32) + source)
        bursts = [(i * (length + target) // 2, X[i * pitch :][: length // 2]) for i in range(count)]
        np.testing.assert_array_equal(run(programs[chip], "bytes_out", fields), placed(bursts))


def test_compact_bursts_inside_two_loops(programs):
    def packed(start):
        return np.concatenate([X[start + 12 * i :][:10] for i in range(3)] + [[PAD, PAD]])

    passes = [(64 * i + 160 * j, packed(100 * i + 500 * j)) for i in range(2) for j in range(3)]
    np.testing.assert_array_equal(run(programs["950"], "compact_loops"), placed(passes))


@pytest.mark.parametrize("mode", [{"constant_values": PAD}, {"mode": "edge"}])
def test_nddma_transposes_and_pads(programs, mode):
    expected = np.pad(X[:120].reshape(4, 5, 6).T, [(2, 0), (0, 1), (1, 2)], **mode)
    result = run(programs["950"], "nddma", "mode" in mode)
    np.testing.assert_array_equal(result, placed([(0, expected.ravel())]))


@pytest.mark.parametrize(("kernel", "arguments"), [("compact_loops", ()), ("nddma", (False,))])
def test_the_950s_copies_are_refused_on_a2(programs, kernel, arguments):
    with pytest.raises(ascsim.KernelError, match=r"copies\.asc:\d+: error: .* on the 950 .* only"):
        run(programs["A2"], kernel, *arguments)


def test_slices_in_both_directions(programs):
    chosen = (np.array([[100], [300]]) + np.r_[4:36, 40:72]).ravel()
    np.testing.assert_array_equal(run(programs["A2"], "slices", True), placed([(0, X[chosen])]))
    expected = placed([])
    expected[chosen] = X[:128]
    np.testing.assert_array_equal(run(programs["A2"], "slices", False), expected)


def test_the_nz_layout_in_both_directions(programs):
    rows = np.pad(X[:150].reshape(3, 50)[:, :40], [(0, 0), (0, 8)])
    columns = rows.reshape(3, 3, 16).swapaxes(0, 1).ravel()
    np.testing.assert_array_equal(run(programs["A2"], "fractal", True), placed([(0, columns)]))
    rows = X[:144].reshape(3, 3, 16).swapaxes(0, 1).reshape(3, 48)
    expected = placed([(50 * i, row) for i, row in enumerate(rows)])
    np.testing.assert_array_equal(run(programs["A2"], "fractal", False), expected)


def test_a_gap_assigned_to_its_field_is_seen_before_it_narrows(programs):
    def launch(count):
        fields = programs["A2"].struct("Fields")(count=count, length=1, destination=65536 + 2)
        return run(programs["A2"], "blocks_out", fields)

    launch(count=1)  # one burst has no gap
    with pytest.raises(ascsim.KernelError, match="65538 does not fit 16 bits and becomes 2"):
        launch(count=2)


ATOMIC_TYPES = [np.int8, np.int16, np.int32, np.float16, ml_dtypes.bfloat16, np.float32]


@pytest.mark.parametrize("dtype", ATOMIC_TYPES)
@pytest.mark.parametrize("operation", range(3))
def test_atomic_copies_from_many_cores_combine(programs, dtype, operation):
    x = np.random.default_rng(4).integers(-9, 9, (11, 8192 // np.dtype(dtype).itemsize))
    y = x[-1].astype(dtype)
    arguments = (x.astype(dtype), y, operation, ATOMIC_TYPES.index(dtype))
    assert programs["A2"].launch("atomic_of", *arguments, blocks=10).findings == []
    np.testing.assert_array_equal(y.astype(int), [np.sum, np.max, np.min][operation](x, axis=0))
