"""Reductions, scans and sorts."""

import itertools

import numpy as np
from triton_routines.cases import (
    ARITHMETIC,
    BITWISE,
    FLOATS,
    RNG,
    any_numbers,
    family,
    numbers,
    slow_if,
)
from triton_routines.rig import TYPES, Call, bits_of, block_of, padded


def identity(op, type):
    limits = np.finfo(TYPES[type]) if type in FLOATS else np.iinfo(TYPES[type])
    return np.array(
        {"prod": 1, "max": limits.min, "min": limits.max, "andi": -1}.get(op, 0)
    ).astype(TYPES[type])[()]


FOLDS = {"sum": np.add, "prod": np.multiply, "max": np.maximum, "min": np.minimum}
FOLDS |= {f"{op}i": formula for op, formula in BITWISE.items()}
FOLDED_TYPES = dict.fromkeys(("sum", "prod", "max", "min"), ARITHMETIC)
FOLDED_TYPES |= {f"{op}i": ("int8_t", "int16_t", "int32_t", "int64_t") for op in BITWISE}


def foldable(op, type, shape):
    """Small whole numbers, so that every order of folding gives one result."""
    if op == "prod":
        return RNG.choice([-1, 1, 2], shape, p=[0.499, 0.499, 0.002]).astype(TYPES[type])
    if op in ("andi", "ori"):
        rare = any_numbers(type, shape) * (RNG.random(shape) < 2 / max(shape))
        return ~rare if op == "andi" else rare
    return numbers("int32_t", shape, *((-3, 3) if op == "sum" else (-2000, 2000))).astype(
        TYPES[type]
    )


def reduction(op, type, form, shape, axis, layout, room, slow=None):
    values = foldable(op, type, shape)
    prefix = "enablevc_" * (form.endswith("r") and type in FLOATS and op != "prod")
    call = Call(f"{prefix}reduce_{op}_{form}_{type}", slow)
    call.source(values, layout, spoilt=type == "int8_t")
    expected = FOLDS[op].reduce(values, axis, TYPES[type], keepdims=True)
    results = RNG.choice(["packed", "aligned"]) if form.endswith("r") else layout
    call.result(expected, str(results), spills=type == "int8_t")
    return call.scratch(type, room * (2 if op == "xori" else 1)).scalar(identity(op, type))


@family
def reductions_of_the_last_axis():
    shapes = (
        (1,),
        (7,),
        (40,),
        (100,),
        (2050,),
        (5, 8),
        (12, 4),
        (5, 37),
        (3, 300),
        (260, 24),
        (3, 4, 150),
    )
    for op, shape, layout in itertools.product(
        FOLDS, shapes, ("aligned", "shifted", "packed", "strided")
    ):
        for type in FOLDED_TYPES[op]:
            if layout == "aligned" or (RNG.random() < 0.3 and np.prod(shape) < 3000):
                rows, block = int(np.prod(shape[:-1])), block_of(type)
                room = rows * (min(padded(shape[-1], block), 8 * block) + block)
                room = max(room, int(np.prod(shape)) * (type in FLOATS))
                is_long = shape[-1] >= 300 and layout in ("aligned", "strided")
                slow = layout == "strided" if is_long else None
                yield reduction(
                    op, type, "a" * (len(shape) - 1) + "r", shape, -1, layout, room, slow
                )


@family
def reductions_of_an_outer_axis():
    forms = [("ra", (rows, 37), 0) for rows in (1, 2, 3, 7, 16, 21)]
    forms += [("ra0a1", (3, 4, 21), 0), ("ara", (2, 7, 37), 1)]
    forms += [("ara", (9, rows, 37), 1) for rows in (1, 3, 7, 8)]
    for op, (form, shape, axis), layout in itertools.product(
        FOLDS, forms, ("aligned", "shifted", "strided")
    ):
        for type in FOLDED_TYPES[op]:
            if layout == "aligned" or RNG.random() < 0.2:
                pitch = padded(shape[-1] + 3 * (layout == "shifted"), block_of(type))
                room = padded(int(np.prod(shape[:-1])) * pitch // 2 + pitch // 2, block_of(type))
                slow = None if layout == "shifted" else slow_if(layout == "strided", shape)
                yield reduction(op, type, form, shape, axis, layout, room, slow)


@family
def extremes_with_index():
    forms = [
        ("r", (40,)),
        ("r", (700,)),
        ("ar", (5, 37)),
        ("ar", (3, 300)),
        ("ar", (300, 16)),
        ("ra", (9, 70)),
    ]
    for op, type, (form, shape), layout, given in itertools.product(
        ("max", "min"), FLOATS, forms, ("aligned", "strided"), (False, True)
    ):
        for tie in ("left", "right") if form == "ra" else ("left",):
            axis = 0 if form == "ra" else -1
            values = numbers("int32_t", shape, -20, 20).astype(TYPES[type])
            search = getattr(np, f"arg{op}")
            index = search(values, axis, keepdims=True)
            if tie == "right":
                index = shape[0] - 1 - search(values[::-1], 0, keepdims=True)
            name = f"reduce_{op}_with_index_{tie}{'_with_specified_index' * given}_{form}_{type}"
            call = Call(name, slow_if(layout == "strided", shape)).source(values, layout)
            best = np.take_along_axis(values, index, axis)
            if given:
                labels = any_numbers("int32_t", shape)
                call.source(labels)
                index = np.take_along_axis(labels, index, axis)
            results = "aligned" if form == "ra" else "packed"
            call.result(best, results, spills=form == "ra").result(index.astype(np.int32), results)
            if form == "ra":
                yield call.scratch("int32_t", padded(shape[1], 64) + 16).scalar(identity(op, type))
            else:
                yield call.scratch(type, 32).scalar(identity(op, type))


@family
def scans():
    for op, type, shape, reverse in itertools.product(
        ("sum", "prod"), ARITHMETIC, ((6, 70), (3, 6, 37)), (False, True)
    ):
        values = foldable(op, type, shape)
        order = (lambda x: np.flip(x, -2)) if reverse else np.asarray
        expected = order(FOLDS[op].accumulate(order(values), -2, TYPES[type]))
        call = Call(f"cum{op}_{'a' * (len(shape) - 2)}ra_{'reverse_' * reverse}{type}", False)
        yield call.source(values).result(expected)


@family
def sorts():
    for type, count, descending, with_index in itertools.product(
        FLOATS, (1, 20, 32, 100, 160, 650, 2048), (False, True), (False, True)
    ):
        values = (RNG.permutation(count) - count // 2).astype(TYPES[type])
        order = np.argsort(-values if descending else values)
        room = (padded(count, 32),)
        call = Call(f"sort_{'with_index_' * with_index}1d_{type}", slow_if(False, (count,)))
        call.source(values, spoilt=True, room=room).result(values[order])
        if with_index:
            call.result(order.astype(np.int32), spills=True, room=room)
        each = (32 // bits_of(type)) * (4 if with_index else 5) + (not descending)
        yield call.scratch(type, each * room[0]).scalar(np.bool_(descending))
