"""Triton kernels for the tests. A comment such as `# at: load` names a line for line_of()."""

from pathlib import Path

import triton
import triton.language as tl
from triton.language.extra.cann import extension, libdevice


def line_of(mark):
    lines = Path(__file__).read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if line.endswith(f"# at: {mark}"))


@triton.jit
def scaled(values, factor):
    return values * factor  # at: multiply


@triton.jit(do_not_specialize=["count", "step"])
def scale(source, target, bias, factor, count, step, BLOCK: tl.constexpr):  # at: scale
    """With a `step` below BLOCK, its programs overlap. Each adds `bias` times its own number."""
    at = tl.program_id(0) * step + tl.arange(0, BLOCK)
    values = scaled(tl.load(source + at, at < count), factor)  # at: load
    if bias is not None:
        values += bias * tl.program_id(0)
    tl.store(target + at, values, at < count)  # at: store


@triton.jit
def constant_tile(source, target):
    at = tl.arange(0, 16)[:, None] * 128 + tl.arange(0, 64)[None, :]
    tl.store(target + at, tl.load(source + at) + 1.0)


@triton.jit
def scattered_masks(source, indices, target, tails, count):
    """The compiler drops the masks of the marked lines."""
    at = tl.program_id(0) * 64 + tl.arange(0, 4)[:, None] * 16 + tl.arange(0, 16)[None, :]
    before = tl.load(source + at - 3, (at >= 3) & (at < count), 7)  # at: shifted
    index = tl.load(indices + at)
    chosen = tl.load(source + index, index >= 0, 0)  # at: gathered
    halves = tl.load(source + tl.arange(0, 64) * 3 // 2, tl.arange(0, 64) < count // 2)  # at: tail
    tl.store(tails + tl.arange(0, 64), halves, tl.arange(0, 64) < count // 2)
    tl.store(target + at, before + chosen, (at < count) & (at % 2 == 0))  # at: even


@triton.jit
def follow_addresses(table, target, shift):
    """Each program copies 8 numbers from the address that the table gives it, and reports."""
    program = tl.program_id(0) * tl.num_programs(1) + tl.program_id(1)
    source = tl.load(table + program).to(tl.pointer_type(tl.int32))
    values = tl.load(source + tl.arange(0, 8)) + (shift >> 32).to(tl.int32)
    tl.store(target + program * 8 + tl.arange(0, 8), values)
    tl.device_print("program", program)


@triton.jit
def window(table, indices, target, rows, columns, first):
    """Takes 16 columns of 8 rows, and swaps the two halves of the result."""
    at = tl.arange(0, 8)
    tile = libdevice.index_select_simd(
        table, 0, tl.load(indices + at), [rows, columns], [-1, first], [-1, 16]
    )
    upper = extension.extract_slice(tile, (0, 0), (4, 16), (1, 1))
    lower = extension.extract_slice(tile, (4, 0), (4, 16), (1, 1))
    swapped = extension.insert_slice(tl.zeros((8, 16), tl.float32), upper, (4, 0), (4, 16), (1, 1))
    swapped = extension.insert_slice(swapped, lower, (0, 0), (4, 16), (1, 1))
    corner = extension.get_element(tile, (1, 2))
    tl.store(target + at[:, None] * 16 + tl.arange(0, 16)[None, :], swapped + corner)


@triton.jit
def tile(matrix, row, column, rows, columns, ROWS: tl.constexpr, COLUMNS: tl.constexpr):
    down, across = row + tl.arange(0, ROWS)[:, None], column + tl.arange(0, COLUMNS)[None, :]
    return tl.load(matrix + down * columns + across, (down < rows) & (across < columns), 0)


@triton.jit(do_not_specialize=["m", "n", "k"])
def product(a, b, out, m, n, k, FORM: tl.constexpr, SIDE: tl.constexpr, DEPTH: tl.constexpr):
    """Bits 1 and 2 of FORM say that a and b are stored transposed. Bit 4 adds vector work."""
    row, column = tl.program_id(0) * SIDE, tl.program_id(1) * SIDE
    down, across = row + tl.arange(0, SIDE)[:, None], column + tl.arange(0, SIDE)[None, :]
    sums = tl.zeros((SIDE, SIDE), tl.int32 if a.dtype.element_ty == tl.int8 else tl.float32)
    for first in range(0, k, DEPTH):
        if FORM & 1:
            left = tl.trans(tile(a, first, row, k, m, DEPTH, SIDE))
        else:
            left = tile(a, row, first, m, k, SIDE, DEPTH)
        if FORM & 2:
            right = tl.trans(tile(b, column, first, n, k, SIDE, DEPTH))
        else:
            right = tile(b, first, column, k, n, DEPTH, SIDE)
        sums += tl.dot(left, right)  # at: dot
    if FORM & 4:
        sums = sums * sums
    tl.store(out + down * n + across, sums.to(out.dtype.element_ty), (down < m) & (across < n))


@triton.jit
def biased_product(a, b, bias, out):
    at = tl.arange(0, 64)
    square = at[:, None] * 64 + at[None, :]
    sums = tl.dot(tl.load(a + square), tl.load(b + square)) + tl.load(bias + at)[None, :]
    tl.store(out + square, sums)


@triton.jit
def statistics(source, ordered, running, totals, counter, tickets):
    at = tl.program_id(0) * 64 + tl.arange(0, 64)
    values = tl.load(source + at)
    tl.store(ordered + at, tl.sort(values))
    tl.store(running + at, tl.cumsum(values, 0))
    tl.atomic_add(totals + tl.arange(0, 64), values)
    tl.atomic_max(totals + 64 + tl.arange(0, 64), values)
    tl.store(tickets + tl.program_id(0), tl.atomic_add(counter, 1))


@triton.jit
def add_decayed_product(a, b, out, rate, rows, STEP: tl.constexpr):
    """The compiler does not divide its vector part. The programs overlap if STEP is below 32."""
    row, column = tl.program_id(0) * STEP + tl.arange(0, 32), tl.arange(0, 32)
    tile, inside = row[:, None] * 32 + column[None, :], row[:, None] < rows
    left = tl.load(a + tile, mask=inside, other=0.0).to(tl.float32)
    right = tl.load(b + column[:, None] * 32 + column[None, :])
    decayed = tl.dot(left, right) * tl.exp(-tl.load(rate) * column[:, None])
    tl.store(out + tile, tl.load(out + tile, mask=inside, other=0.0) + decayed, mask=inside)
