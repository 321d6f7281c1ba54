"""The kernels of measured.toml. Each function below a kernel launches it on a row's sizes."""

import numpy as np
import triton
import triton.language as tl

TILE = 2048
EPSILON = 1e-5


def ones(*shape):
    return np.ones(shape, np.float32)


@triton.jit
def load_tile(start, length, fill: tl.constexpr, TILE: tl.constexpr, first=0):
    at = first + tl.arange(0, TILE)
    return tl.load(start + at, at < length, fill)


@triton.jit
def store_tile(start, length, values, TILE: tl.constexpr, first=0):
    at = first + tl.arange(0, TILE)
    tl.store(start + at, values, at < length)


@triton.jit
def add_tiles(a, b, total, length, TILE: tl.constexpr):
    first = tl.program_id(0) * TILE
    values = load_tile(a, length, 0.0, TILE, first) + load_tile(b, length, 0.0, TILE, first)
    store_tile(total, length, values, TILE, first)


def add(length):
    return add_tiles[(length // TILE,)](ones(length), ones(length), ones(length), length, TILE)


@triton.jit
def softmax_rows(source, result, pitch, width, TILE: tl.constexpr):
    start = tl.program_id(0) * pitch
    row = load_tile(source + start, width, -float("inf"), TILE)
    powers = tl.exp(row - tl.max(row))
    store_tile(result + start, width, powers / tl.sum(powers), TILE)


def softmax(rows):
    return softmax_rows[(rows,)](ones(rows, TILE), ones(rows, TILE), TILE, TILE, TILE)


@triton.jit
def rms_norm_rows(source, result, gains, pitch, width, epsilon, TILE: tl.constexpr):
    start = tl.program_id(0) * pitch
    row = load_tile(source + start, width, 0.0, TILE)
    scale = 1.0 / tl.sqrt(tl.sum(row * row) / width + epsilon)
    gain = load_tile(gains, width, 0.0, TILE)
    store_tile(result + start, width, row * scale * gain, TILE)


def rms_norm(rows):
    arrays = ones(rows, TILE), ones(rows, TILE), ones(TILE)
    return rms_norm_rows[(rows,)](*arrays, TILE, TILE, EPSILON, TILE)


@triton.jit
def layer_norm_rows(source, result, gains, biases, pitch, width, epsilon, TILE: tl.constexpr):
    start = tl.program_id(0) * pitch
    row = load_tile(source + start, width, 0.0, TILE)
    centred = tl.where(tl.arange(0, TILE) < width, row - tl.sum(row) / width, 0.0)
    scale = 1.0 / tl.sqrt(tl.sum(centred * centred) / width + epsilon)
    gain = load_tile(gains, width, 0.0, TILE)
    bias = load_tile(biases, width, 0.0, TILE)
    store_tile(result + start, width, centred * scale * gain + bias, TILE)


def layer_norm(rows):
    arrays = ones(rows, TILE), ones(rows, TILE), ones(TILE), ones(TILE)
    return layer_norm_rows[(rows,)](*arrays, TILE, TILE, EPSILON, TILE)


@triton.jit
def copy_then_iterate(
    source, copy, length, seeds, ends, seed_count, BARRIER: tl.constexpr, TILE: tl.constexpr
):
    first = tl.program_id(0) * TILE
    store_tile(copy, length, load_tile(source, length, 0.0, TILE, first), TILE, first)
    if BARRIER:
        tl.debug_barrier()
    values = load_tile(seeds, seed_count, 0.0, TILE, first)
    for _ in range(512):
        values = values * 0.5 + 0.25
    store_tile(ends, seed_count, values, TILE, first)


def chain(length, barrier):
    """Every program iterates, although only the first 32 have seeds."""
    seeds = 65536
    arrays = ones(length), ones(length), length, ones(seeds), ones(seeds), seeds
    return copy_then_iterate[(length // TILE,)](*arrays, barrier, TILE)
