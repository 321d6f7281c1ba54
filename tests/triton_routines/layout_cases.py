"""Fills, broadcasts and other ways to rearrange a tile."""

import itertools

import numpy as np
from triton_routines.cases import (
    ARITHMETIC,
    RNG,
    SHAPES,
    SIZES,
    any_numbers,
    family,
    slow_if,
)
from triton_routines.rig import TYPES, Call, bits_of, block_of, padded


@family
def fills():
    for type, shape, layout in itertools.product(
        (*SIZES, "bool"), (*SHAPES[:6], (9000,)), ("aligned", "shifted")
    ):
        value = any_numbers(type)
        call = Call(
            f"broadcast_scalar_{type}_to_{len(shape)}d", slow_if(layout != "aligned", shape)
        )
        yield call.scalar(value).result(np.full(shape, value), layout)
        if len(shape) == 1:
            yield (
                Call(f"broadcast_1d_{type}")
                .source(np.full(1, value))
                .result(np.full(shape, value), layout)
            )


@family
def broadcasts():
    shapes = (
        (5, 37),
        (3, 300),
        (300, 16),
        (16, 8),
        (9, 3),
        (20, 1),
        (8, 256),
        (3, 4, 21),
        (5, 9, 8),
    )
    for type, shape, layout in itertools.product(
        (*SIZES, "bool"), shapes, ("aligned", "packed", "shifted")
    ):
        block = block_of(type)
        for axis in range(2):
            word = "first" if axis == 0 else "last" if len(shape) == 2 else "middle"
            is_aligned = layout != "packed" or shape[-1] % block == 0
            if not is_aligned and (word == "middle" or bits_of(type) <= 8):
                continue
            values = any_numbers(type, (*shape[:axis], 1, *shape[axis + 1 :]))
            slow = slow_if(layout == "shifted", shape)
            call = Call(
                f"broadcast_{word}_axis_{'un' * (not is_aligned)}align_{len(shape)}d_{type}", slow
            )
            call.source(values, "packed" if word == "last" and layout != "shifted" else layout)
            call.result(
                np.broadcast_to(values, shape),
                "packed" if layout == "packed" else "aligned",
                spills=True,
            )
            rows = padded(shape[0], 8) if word == "last" else shape[0]
            if not is_aligned:
                call.scratch(type, rows * padded(np.prod(shape[1:]), block))
            elif word == "last":
                call.scratch(
                    type, (rows + 2) * block + rows * 16 if type == "bool" else rows * block
                )
            yield call


@family
def ranges():
    for type, shape, layout in itertools.product(
        (*ARITHMETIC, "int64_t"), ((1,), (37,), (500,), (5, 37), (3, 4, 21)), ("aligned", "strided")
    ):
        steps = [100, 20, -3][-len(shape) :]
        values = 7 + np.tensordot(steps, np.indices(shape), 1)
        slow = slow_if(layout == "strided" or len(shape) > 1 or type == "int64_t", shape)
        yield (
            Call(f"arange_{len(shape)}d_{type}", slow)
            .result(values.astype(TYPES[type]), layout)
            .scalar(7, *steps)
        )


@family
def transposes():
    for type, shape, layout in itertools.product(
        SIZES,
        ((1, 1), (8, 16), (16, 8), (40, 70), (70, 40), (1, 50), (9, 3, 40)),
        ("aligned", "shifted"),
    ):
        values = any_numbers(type, shape)
        part = max(16, block_of(type))
        room = (padded(shape[0], part), *shape[1:-1], padded(shape[-1], part))
        slow = slow_if(layout == "shifted", shape)
        call = Call(f"transpose_{len(shape)}d_with_last_axis_{type}", slow).source(
            values, layout, room=room
        )
        call.result(values.T, layout, spills=True, room=room[::-1])
        yield call.scratch(type, 512) if type == "int64_t" else call
        if len(shape) == 3:
            for one in (values, values.swapaxes(0, 1)):
                call = Call(f"transpose_3d_without_last_axis_{type}", slow).source(one, layout)
                yield call.result(one.swapaxes(0, 1), layout, spills=True)


@family
def rearrangements():
    for type, count, layout in itertools.product(
        ("bfloat16_t", "int32_t"), (1, 9, 300), ("aligned", "strided")
    ):
        a, b = any_numbers(type, (2, count))
        slow = slow_if(layout == "strided", (count,))
        indices = RNG.integers(0, count, 200, np.int32)
        call = Call(f"gather_1d_{type}", slow).source(a).source(indices, layout)
        yield call.result(a[indices], layout).scratch("int32_t", 200)
        yield Call(f"flip_1d_{type}", True).source(a, layout).result(a[::-1], layout)
        both = np.stack([a, b], 1).ravel()
        call = Call(f"interleave_1d_{type}", slow).source(a, layout).source(b, layout)
        yield call.result(both, layout).scratch(
            type, padded(count, 8) * block_of(type) + 2 * count + 32
        )
        for channel, values in enumerate((a, b)):
            call = Call(f"deinterleave_channel_{channel}_from_2_channels_1d_{type}", slow and None)
            yield call.source(both, layout).result(values, layout)
        name = f"deinterleave_channel_0_from_n_channels_{{}}d_{type}"
        yield Call(name.format(1), slow_if(False, (count,))).source(a, "blocks").result(a)
        rows = any_numbers(type, (3, 48))
        yield Call(name.format(2), False).source(rows, "blocks").result(rows)
