"""Loads, stores and copies within UB."""

import itertools

import numpy as np
from triton_routines.cases import (
    ARITHMETIC,
    SHAPES,
    SIZES,
    any_numbers,
    family,
    numbers,
    slow_if,
)
from triton_routines.rig import TYPES, Call, block_of


@family
def loads():
    for type, shape, layout in itertools.product(
        SIZES, SHAPES, ("aligned", "shifted", "strided", "blocks", "packed")
    ):
        values = any_numbers(type, shape)
        if layout == "blocks" and values.size > 1000:
            continue
        is_even = len(shape) == 1 or shape[-1] % block_of(type) == 0
        slow = layout == "strided" or (layout == "packed" and not is_even)
        for in_gm in ("packed", "strided"):
            slow |= in_gm == "strided" and layout != "blocks"
            call = Call(f"load_gm_to_ubuf_{len(shape)}d_{type}", slow_if(slow, shape))
            call.source(values, in_gm, in_gm=True).result(values, layout, spills=True)
            yield call.scalar(0, TYPES[type](0), 0)


@family
def padded_loads():
    for type, rows, left, start in itertools.product(SIZES, (1, 3), (0, 2, 5, 70), (0, 3)):
        values, pad = any_numbers(type, (rows, 45)), any_numbers(type)
        call = Call(f"load_gm_to_ubuf_2d_{type}").source(values, "packed", in_gm=True)
        call.result(values, (start + left, (160, 1)), spills=True)
        view = call.arguments[-1]
        right = -(start + left + 45) % block_of(type)
        around = np.pad(values, ((0, 0), (left, right)), constant_values=pad)
        whole = view.__class__(type, False, view.address, 0, start, around.shape, (160, 1))
        call.expected.append((whole, around))
        yield call.scalar(2, pad, left)
    row = any_numbers("float", (1, 24))
    call = Call("load_gm_to_ubuf_2d_float").source(np.repeat(row, 4, 0), (0, (0, 1)), in_gm=True)
    yield call.result(np.repeat(row, 4, 0)).scalar(0, np.float32(0), 0)
    many = any_numbers("int8_t", (4200, 3))
    call = Call("load_gm_to_ubuf_2d_int8_t", False).source(many, "packed", in_gm=True)
    yield call.result(many, spills=True).scalar(0, np.int8(0), 0)


@family
def stores():
    for type, shape, layout in itertools.product(
        SIZES, SHAPES, ("aligned", "shifted", "strided", "blocks", "packed")
    ):
        values = any_numbers(type, shape)
        if layout == "blocks" and values.size > 1000:
            continue
        slow = None if layout == "packed" else slow_if(layout == "strided", shape)
        call = Call(f"store_ubuf_to_gm_{len(shape)}d_{type}", slow).source(values, layout)
        yield call.result(values, "strided" if layout == "blocks" else "packed", in_gm=True).scalar(
            0
        )
    for type, (kind, formula) in itertools.product(
        ARITHMETIC, enumerate((np.add, np.maximum, np.minimum), 1)
    ):
        old, new = numbers(type, (2, 3, 50))
        call = Call(f"store_ubuf_to_gm_2d_{type}").source(new)
        call.result(formula(old, new), "packed", in_gm=True).scalar(kind)
        call.inputs.append((call.arguments[1], old))
        yield call


@family
def copies():
    pairs = [("aligned", "aligned"), ("aligned", "packed"), ("packed", "packed")]
    pairs += [("shifted", "shifted"), ("shifted", "aligned"), ("strided", "aligned")]
    for type, shape, (old, new) in itertools.product((*SIZES, "bool"), SHAPES, pairs):
        values = any_numbers(type, shape)
        slow = None if "packed" in (old, new) or type == "bool" else slow_if(old != new, shape)
        call = Call(f"copy_ubuf_to_ubuf_{len(shape)}d_{type}", slow)
        yield call.source(values, old).result(values, new)
