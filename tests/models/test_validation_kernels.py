"""The measured kernels, at small sizes, compute what their sources say, with no finding."""

from fnmatch import fnmatch

import numpy as np
import pytest
from ascsim._validation.predict import program_of
from ascsim._validation.rows import all_rows, rows_of
from scipy.special import softmax


def rows_with(kernel, names="*"):
    rows = [row for row in all_rows() if row.kernel == kernel]
    rows = [row for row in rows if fnmatch(row.name, names)]
    assert rows
    return pytest.mark.parametrize("row", rows, ids=lambda row: row.name)


def normal(shape, dtype):
    return np.random.default_rng(0).standard_normal(shape).astype(dtype)


def launch(row, *arrays, blocks, **smaller):
    numbers = list((row.arguments | smaller).values())
    arguments = [np.array(numbers, np.uint32)] if row.tiling_in_gm else numbers
    program = program_of(row)
    chip = program.chip.replace(row.changes)
    report = program.launch(row.kernel, *arrays, *arguments, blocks=blocks, chip=chip)
    assert report.findings == []


@rows_with("add")
def test_add(row):
    x, y = normal((2, 17, 8192), np.float16)
    z = np.zeros_like(x)
    launch(row, x, y, z, blocks=2, rows=17)
    np.testing.assert_array_equal(z, x + y)


@rows_with("nd2nz")
def test_nd2nz(row):
    nd = normal((1024, 1024), np.float16)
    nz = np.zeros((64, 1024, 16), np.float16)
    launch(row, nd, nz, blocks=24, size=1024)
    np.testing.assert_array_equal(nz, nd.reshape(1024, 64, 16).swapaxes(0, 1))


@rows_with("topk")
def test_topk(row):
    k, dtype = row.arguments["k"], f"f{row.arguments['elementBytes']}"
    x = normal((12, 1280), dtype)
    values, indices = np.zeros((12, k), dtype), np.zeros((12, k), np.uint32)
    launch(row, x, np.arange(1024, dtype=np.uint32), values, indices, blocks=2, rows=12)
    np.testing.assert_array_equal(values, -np.sort(-x[:, :1024])[:, :k])
    np.testing.assert_array_equal(np.take_along_axis(x, indices, 1), values)


@rows_with("log10_in_place")
def test_log10(row):
    x = np.abs(normal(8 * 8192, np.float16)) + np.float16(2)
    expected = np.log10(x.astype(float))
    launch(row, x, blocks=2, tiles=4)
    np.testing.assert_allclose(x, expected, rtol=2e-3)


@rows_with("gelu")
def test_gelu(row):
    x = normal((12, 8192), np.float32)
    y = np.zeros_like(x)
    launch(row, x, y, blocks=4, rows=12)
    expected = x / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x.astype(float) ** 3)))
    np.testing.assert_allclose(y, expected, atol=1e-5)


@rows_with("softmax_short")
def test_short_softmax(row):
    x = normal((128, 128), np.float32)
    y = np.zeros_like(x)
    launch(row, x, y, blocks=1)
    np.testing.assert_allclose(y, softmax(x, axis=1), rtol=1e-5)


@rows_with("softmax_long")
def test_long_softmax(row):
    x = normal((24, 2048), np.float32)
    y = np.zeros_like(x)
    launch(row, x, y, blocks=2, rows=24)
    np.testing.assert_allclose(y, softmax(x, axis=1), rtol=1e-5)


@rows_with("rmsnorm")
def test_rmsnorm(row):
    x, gamma = normal((6, 8192), np.float16), normal(8192, np.float16)[::-1].copy()
    y = np.zeros(x.shape, np.int8)
    launch(row, x, gamma, y, blocks=2, rows=6)
    wide = x.astype(float)
    expected = wide / np.sqrt(np.mean(wide**2, axis=1, keepdims=True)) * gamma * 16 + 1
    np.testing.assert_allclose(y, np.clip(expected, -128, 127), atol=0.6)


@rows_with("read_own")
def test_a_read_covers_its_rows(row):
    arguments = row.arguments | {"rows": 128}
    x = np.zeros((128, arguments["columns"]), np.float16)
    report = program_of(row).launch(row.kernel, x, *arguments.values(), blocks=2, checks=False)
    assert report.traffic.read_bytes == x.nbytes * arguments["passes"]
    assert 0 <= report.traffic.hbm_read_bytes - x.nbytes < 512  # L2 may fetch a whole line


@rows_with("relu", "relu_b8")
def test_relu(row):
    x = normal(row.buffers[0] // 2, np.float16)
    y = np.full_like(x, -1)
    launch(row, x, y, blocks=row.blocks)
    np.testing.assert_array_equal(y, np.maximum(x, 0))


@rows_with("add4", "add4_b8")
def test_add4(row):
    a, b, c, d = normal((4, row.buffers[0] // 2), np.float16)
    y = np.zeros_like(a)
    launch(row, a, b, c, d, y, blocks=row.blocks)
    np.testing.assert_array_equal(y, a + b + c + d)


@rows_with("where", "where_b1")
def test_where(row):
    a, b, c = normal((3, row.buffers[0]), np.float16)
    y = np.zeros_like(a)
    launch(row, c > 0, a, b, y, blocks=row.blocks)
    np.testing.assert_array_equal(y, np.where(c > 0, a, b))


@rows_with("transpose", "transpose_b2")
def test_transpose(row):
    x = normal((2, 32, 48), np.float16)
    y = np.zeros((2, 48, 32), np.float16)
    launch(row, x, y, blocks=5, rows=32, columns=48)
    np.testing.assert_array_equal(y, x.swapaxes(1, 2))


@rows_with("row_sum", "rowsum_b1")
def test_row_sum(row):
    x = np.round(normal((256, 384), np.float16))
    y = np.zeros(256, np.float16)
    launch(row, x, y, blocks=row.blocks)
    np.testing.assert_array_equal(y, x.sum(axis=1))


@pytest.mark.parametrize("name", ["1024x8", "1024x6", "nobarrier_1024x4"])
def test_sinkhorn(name):
    (row,) = (row for row in rows_of("dav-2201") if row.name == f"sinkhorn_{name}")
    x = normal((70, row.arguments["n"], row.arguments["n"]), np.float32)
    y = np.zeros_like(x)
    launch(row, x, y, blocks=2, batch=70)
    expected = np.exp(x - x.max(axis=2, keepdims=True))
    for _ in range(20):
        expected /= expected.sum(axis=2, keepdims=True) + 1e-6
        expected /= expected.sum(axis=1, keepdims=True) + 1e-6
    np.testing.assert_allclose(y, expected, rtol=1e-4)


@rows_with("sort_row")
def test_sort_row(row):
    x = normal(4096, np.float32)
    values, indices = np.zeros_like(x), np.zeros(4096, np.uint32)
    launch(row, x, values, indices, blocks=1)
    np.testing.assert_array_equal(indices, np.argsort(-x, kind="stable"))
    np.testing.assert_array_equal(values, x[indices])


@rows_with("bitmask")
def test_bitmask(row):
    logits, kept = normal(1280, np.float16), normal(1280, np.float32)[::-1] > 0
    kept[:32] = True
    expected = np.where(kept, logits, -np.inf)
    launch(row, np.packbits(kept, bitorder="little"), logits, blocks=1, columns=1280, tile=512)
    np.testing.assert_array_equal(logits, expected)


@rows_with("histogram")
def test_histogram(row):
    x, counts = np.round(normal(5001, np.float32) * 64) / 64, np.zeros(16, np.int32)
    launch(row, x, counts, blocks=4, elements=5001, tile=511, bins=16, bottom=-2, top=2)
    np.testing.assert_array_equal(counts, np.histogram(x, 16, (-2, 2))[0])


@rows_with("scalar_loads")
def test_scalar_loads(row):
    x, total = np.round(normal((16, 16384), np.float32) * 100), np.zeros(1, np.float32)
    launch(row, x, total, blocks=1)
    assert total == x[:, :: row.arguments["step"]][:, : row.arguments["accesses"]].sum()


@rows_with("scalar_stores")
def test_scalar_stores(row):
    x, expected = np.zeros((2, 16, 16384), np.float32)
    launch(row, x, np.zeros(1, np.float32), blocks=1)
    expected[:, :: row.arguments["step"]][:, : row.arguments["accesses"]] = 1
    np.testing.assert_array_equal(x, expected)


@rows_with("both_ways")
def test_both_ways_moves_each_byte_in_and_out(row):
    x, y = np.zeros((2, 4, row.arguments["count"]), np.float16)
    report = program_of(row).launch(row.kernel, x, y, *x.shape, checks=False)
    assert report.traffic.hbm_read_bytes == report.traffic.written_bytes == x.nbytes
