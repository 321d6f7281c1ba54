"""Kernels that between them use most of Triton's language. Each `check_` function launches one."""

import ml_dtypes
import numpy as np
import triton
import triton.language as tl
from numpy.testing import assert_allclose, assert_array_equal

BFLOAT16 = ml_dtypes.bfloat16


def numbers(dtype, *shape, low=-9, high=9):
    return np.random.default_rng(shape).uniform(low, high, shape).astype(dtype)


@triton.jit
def put(out, row, values, N: tl.constexpr):
    tl.store(out + row * N + tl.arange(0, N), values)


@triton.jit
def floats(x, out, N: tl.constexpr):
    a, b = tl.load(x + tl.arange(0, N)), tl.load(x + N + tl.arange(0, N))
    put(out, 0, a * b + 2 - a / b, N)
    put(out, 1, tl.where((a < b) & (b != 3), tl.maximum(a, 1), -tl.minimum(a, b)), N)
    a, b = a.to(tl.float32), b.to(tl.float32)
    put(out, 2, tl.exp(a - b) + tl.log(b) + tl.sqrt(tl.abs(a)), N)
    put(out, 3, tl.floor(a) + tl.sigmoid(b) + tl.rsqrt(b), N)


def check_floats(dtype, n):
    x, out = numbers(dtype, 2, n, low=0.5, high=4), np.zeros((4, n), dtype)
    floats[(1,)](x, out, n)
    a, b = x.astype(float)
    chosen = np.where((a < b) & (b != 3), np.maximum(a, 1), -np.minimum(a, b))
    expected = [a * b + 2 - a / b, chosen, np.exp(a - b) + np.log(b) + a**0.5]
    expected += [np.floor(a) + 1 / (1 + np.exp(-b)) + b**-0.5]
    tolerance = 8 * float(ml_dtypes.finfo(dtype).eps) + 1e-5
    assert_allclose(out.astype(float), expected, tolerance, tolerance)


@triton.jit
def waves(x, out, N: tl.constexpr):
    angles = tl.load(x + tl.arange(0, N))
    put(out, 0, tl.sin(angles), N)
    put(out, 1, tl.cos(angles), N)


def check_waves(n):
    x, out = numbers(np.float32, n, low=-50, high=50), np.zeros((2, n), np.float32)
    waves[(1,)](x, out, n)
    assert_allclose(out, [np.sin(x), np.cos(x)], atol=1e-5)


@triton.jit
def integers(x, out, N: tl.constexpr):
    a, b = tl.load(x + tl.arange(0, N)), tl.load(x + N + tl.arange(0, N))
    put(out, 0, a * b + a - 3, N)
    put(out, 1, (a & b) | (a ^ 5) | (b >> 1) | (a << 2), N)
    put(out, 2, a // b + a % b, N)
    put(out, 3, tl.where(a >= b, tl.abs(a), tl.minimum(b, 4)) + tl.arange(0, N) % 7, N)


def check_integers(dtype, n):
    x, out = numbers(dtype, 2, n, low=1, high=11), np.zeros((4, n), dtype)
    integers[(1,)](x, out, n)
    a, b = x
    chosen = np.where(a >= b, a, np.minimum(b, 4)) + np.arange(n) % 7
    bits = (a & b) | (a ^ 5) | (b >> 1) | (a << 2)
    assert_array_equal(out, [a * b + a - 3, bits, a // b + a % b, chosen])


@triton.jit
def casts(x, a, b, c, d, e, f, g, N: tl.constexpr):
    i = tl.arange(0, N)
    values = tl.load(x + i)
    tl.store(a + i, values.to(tl.int8))
    tl.store(b + i, values.to(tl.int32))
    tl.store(c + i, values.to(tl.int64))
    tl.store(d + i, values.to(tl.float16))
    tl.store(e + i, values.to(tl.bfloat16))
    tl.store(f + i, values.to(tl.float32))
    tl.store(g + i, values > 2)


def check_casts(dtype, n):
    x = numbers(dtype, n, low=-100, high=100)
    types = np.int8, np.int32, np.int64, np.float16, BFLOAT16, np.float32
    outs = [np.zeros(n, one) for one in (*types, bool)]
    casts[(1,)](x, *outs, n)
    for found, expected in zip(outs, [*(x.astype(one) for one in types), x > 2], strict=True):
        assert_array_equal(found, expected)


@triton.jit
def tiles(x, scaled, by_row, by_column, turned, rows, R: tl.constexpr, C: tl.constexpr):
    r, c = tl.arange(0, R), tl.arange(0, C)
    at, inside = r[:, None] * C + c[None, :], r[:, None] < rows
    tile = tl.load(x + at, inside, 0)
    highest = tl.max(tile, 1)
    tl.store(by_row + r, highest + tl.sum(tile, 1))
    tl.store(by_column + c, tl.sum(tile, 0) + tl.min(tile, 0))
    tl.store(scaled + at, tl.where(r[:, None] > c[None, :], tile - highest[:, None], tile))
    tl.store(turned + c[:, None] * R + r[None, :], tl.trans(tile))


def check_tiles(dtype, rows, columns):
    x = numbers(np.int32, rows, columns).astype(dtype)
    outs = [np.zeros(shape, dtype) for shape in (x.shape, rows, columns, x.T.shape)]
    tiles[(1,)](x, *outs, rows - 1, rows, columns)
    x[-1] = 0
    lower = np.where(np.tri(rows, columns, -1, bool), x - x.max(1, keepdims=True), x)
    expected = lower, x.max(1) + x.sum(1), x.sum(0) + x.min(0), x.T
    for found, wanted in zip(outs, expected, strict=True):
        assert_array_equal(found, wanted)


@triton.jit
def softmax(x, y, width, N: tl.constexpr):
    i = tl.arange(0, N)
    at = tl.program_id(0) * width + i
    row = tl.load(x + at, i < width, -float("inf")).to(tl.float32)
    powers = tl.exp(row - tl.max(row))
    tl.store(y + at, powers / tl.sum(powers), i < width)


def check_softmax(dtype, width):
    x, y = numbers(dtype, 3, width), np.zeros((3, width), dtype)
    softmax[(3,)](x, y, width, triton.next_power_of_2(width))
    powers = np.exp(x.astype(float))
    assert_allclose(y.astype(float), powers / powers.sum(1, keepdims=True), 1e-2, 1e-6)


@triton.jit
def orders(x, out, N: tl.constexpr):
    row = tl.load(x + tl.arange(0, N))
    put(out, 0, tl.sort(row), N)
    put(out, 1, tl.cumsum(row, 0), N)
    put(out, 2, tl.flip(row, 0), N)


def check_orders(dtype, n):
    x, out = numbers(np.int32, n, low=-50, high=50).astype(dtype), np.zeros((3, n), dtype)
    orders[(1,)](x, out, n)
    assert_array_equal(out, [np.sort(x), np.cumsum(x), x[::-1]])


@triton.jit
def scans(x, sums, R: tl.constexpr, C: tl.constexpr):
    at = tl.arange(0, R)[:, None] * C + tl.arange(0, C)[None, :]
    tile = tl.load(x + at)
    tl.store(sums + at, tl.cumsum(tile, 0))
    tl.store(sums + R * C + at, tl.cumsum(tile, 1))


def check_scans(dtype, rows, columns):
    x = numbers(np.int32, rows, columns).astype(dtype)
    sums = np.zeros((2, rows, columns), dtype)
    scans[(1,)](x, sums, rows, columns)
    assert_array_equal(sums, [x.cumsum(0), x.cumsum(1)])


@triton.jit
def extremes(x, found, R: tl.constexpr, C: tl.constexpr):
    tile = tl.load(x + tl.arange(0, R)[:, None] * C + tl.arange(0, C)[None, :])
    tl.store(found + tl.arange(0, C), tl.argmax(tile, 0))
    tl.store(found + C + tl.arange(0, R), tl.argmin(tile, 1))
    tl.store(found + C + R, tl.argmax(tl.load(x + tl.arange(0, R * C)), 0))


def check_extremes(dtype, rows, columns):
    x = numbers(np.int32, rows, columns, low=-50, high=50).astype(dtype)
    found = np.zeros(rows + columns + 1, np.int32)
    extremes[(1,)](x, found, rows, columns)
    assert_array_equal(found, [*x.argmax(0), *x.argmin(1), x.argmax()])


@triton.jit
def rearrange(x, picks, out, N: tl.constexpr):
    i = tl.arange(0, N)
    a, b, chosen = tl.load(x + i), tl.load(x + N + i), tl.load(picks + i)
    tl.store(out + tl.arange(0, 2 * N), tl.interleave(a, b))
    even, odd = tl.split(tl.reshape(tl.load(x + tl.arange(0, 2 * N)), (N, 2)))
    put(out, 2, even - odd, N)
    put(out, 3, tl.gather(a, chosen, 0), N)
    put(out, 4, tl.load(x + 2 * i + 1), N)
    put(out, 5, tl.load(x + chosen), N)


def check_rearrange(dtype, n):
    x, picks = numbers(dtype, 2 * n), numbers(np.int32, n, low=0, high=n)
    out = np.zeros((6, n), dtype)
    rearrange[(1,)](x, picks, out, n)
    assert_array_equal(out[:2].ravel(), x.reshape(2, n).T.ravel())
    assert_array_equal(out[2:], [x[::2] - x[1::2], x[picks], x[1::2], x[picks]])


@triton.jit
def atomics(x, out, N: tl.constexpr):
    i = tl.arange(0, N)
    values = tl.load(x + tl.program_id(0) * N + i)
    tl.atomic_add(out + i, values)
    tl.atomic_max(out + N + i, values)
    tl.atomic_xor(out + 2 * N + i, values)


def check_atomics(programs, n):
    x, out = numbers(np.int32, programs, n, low=0, high=999), np.zeros((3, n), np.int32)
    atomics[(programs,)](x, out, n)
    assert_array_equal(out, [x.sum(0), x.max(0), np.bitwise_xor.reduce(x)])
