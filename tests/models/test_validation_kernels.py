"""The measured kernels, at small sizes, compute what their sources say, with no finding."""

import numpy as np
import pytest
from ascsim._toolchain.target import ARCHITECTURES
from ascsim._validation.rows import program_of, rows_of
from scipy.special import softmax


def rows_with(kernel):
    rows = [row for arch in ARCHITECTURES for row in rows_of(arch) if row.kernel == kernel]
    return pytest.mark.parametrize("row", rows, ids=lambda row: row.name)


def normal(shape, dtype):
    return np.random.default_rng(0).standard_normal(shape).astype(dtype)


def launch(row, *arrays, blocks, **smaller):
    arguments = row.arguments | smaller
    program = program_of(row.arch)
    chip = program.chip.replace(row.changes)
    report = program.launch(row.kernel, *arrays, *arguments.values(), blocks=blocks, chip=chip)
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
    report = program_of(row.arch).launch(row.kernel, x, *arguments.values(), blocks=2, checks=False)
    assert report.traffic.read_bytes == x.nbytes * arguments["passes"]
    assert report.traffic.hbm_read_bytes == x.nbytes
