"""Casts, comparisons and selections."""

import itertools

import numpy as np
from triton_routines.cases import (
    FLOATS,
    any_numbers,
    family,
    numbers,
    slow_if,
)
from triton_routines.rig import TYPES, Call, block_of, padded


@family
def casts():
    pairs = "float:half float:bfloat16_t half:float bfloat16_t:float int8_t:half uint8_t:half"
    pairs += (
        " int16_t:float int16_t:half int32_t:float int32_t:int64_t int64_t:float int64_t:int32_t"
    )
    layouts = list(
        itertools.product(((1,), (700,), (5, 37), (3, 300), (300, 32)), ("aligned", "strided"))
    )
    for pair, (shape, layout) in itertools.product(pairs.split(), layouts):
        old, new = pair.split(":")
        if np.prod(shape) < 5000 or (layout == "aligned" and "64" not in pair):
            values = numbers(old, shape, 1, 120)
            call = Call(
                f"vcast_{old}_to_{new}_{len(shape)}d_with_mode", slow_if(layout == "strided", shape)
            )
            yield call.source(values, layout).result(values.astype(TYPES[new]), layout).scalar(0)
    away = lambda x: np.trunc(x + np.copysign(0.5, x))  # noqa: E731
    pairs = "float:float float:int32_t float:int64_t float:int16_t half:int8_t half:int32_t"
    pairs += " bfloat16_t:int32_t"
    for pair, (mode, formula), layout in itertools.product(
        pairs.split(),
        enumerate((np.rint, away, np.floor, np.ceil, np.trunc)),
        ("aligned", "strided"),
    ):
        old, new = pair.split(":")
        values = np.arange(-40, 41) / 4
        call = Call(f"vcast_{old}_to_{new}_1d_with_mode").source(values.astype(TYPES[old]), layout)
        yield call.result(formula(values).astype(TYPES[new]), layout).scalar(mode)


@family
def wrapping_casts():
    for pair, shape, layout in itertools.product(
        ("int64_t:int32_t", "int32_t:int16_t", "int32_t:int8_t", "int16_t:int8_t"),
        ((20,), (1500,), (5, 37), (40, 64), (3, 300)),
        ("aligned", "strided"),
    ):
        old, new = pair.split(":")
        values = any_numbers(old, shape)
        room = (
            (padded(shape[0], 1024),)
            if len(shape) == 1
            else (padded(shape[0], 32), padded(shape[1], 32))
        )
        room = room if layout == "aligned" else shape
        call = Call(
            f"vcast_{old}_to_{new}_{len(shape)}d_with_overflow", slow_if(layout == "strided", shape)
        )
        call.source(values, layout, room=room)
        call.result(values.astype(TYPES[new]), layout, spills=new == "int8_t", room=room)
        yield call.scratch(old, 2 * np.prod(room) * (new == "int8_t")).scalar(6)


@family
def casts_from_bool():
    for type, shape, layout in itertools.product(
        ("half", "bfloat16_t", "int32_t", "float"),
        ((300,), (17000,), (3, 70)),
        ("aligned", "shifted"),
    ):
        bits = numbers("bool", shape)
        if bits.size < 1000 or layout == "aligned":
            call = Call(
                f"vcast_bool_to_{type}_{len(shape)}d_with_temp", slow_if(layout != "aligned", shape)
            )
            call.source(bits, layout).result(bits.astype(TYPES[type]))
            yield call.scratch(type, 3 * block_of(type)).scalar(0)


@family
def comparisons():
    formulas = {"eq": np.equal, "ne": np.not_equal, "lt": np.less, "gt": np.greater}
    formulas |= {"le": np.less_equal, "ge": np.greater_equal}
    for (op, formula), type in itertools.product(formulas.items(), ("int32_t", *FLOATS)):
        for count, layout in (
            (1, "aligned"),
            (300, "aligned"),
            (17000, "aligned"),
            (150, "shifted"),
        ):
            a, b = numbers("int32_t", (2, count), -3, 3).astype(TYPES[type])
            for name, right in (("vcmp", b), ("vcmps", b[0])):
                if type in FLOATS or op in ("eq", "ne"):
                    call = Call(f"{name}_{op}_1d_{type}", slow_if(layout != "aligned", a.shape))
                    yield (
                        call.source(a, layout)
                        .source(right, layout)
                        .result(formula(a, right), layout)
                    )


@family
def selections():
    for type, form, (count, layout) in itertools.product(
        ("half", "bfloat16_t", "int32_t", "float", "int64_t"),
        ("vv", "vs", "sv", "ss"),
        ((1, "aligned"), (300, "aligned"), (150, "shifted")),
    ):
        bits = numbers("bool", (count,))
        a, b = (any_numbers(type, (count,) if kind == "v" else ()) for kind in form)
        slow = slow_if(layout != "aligned" or type == "int64_t", (count,))
        call = Call(f"vsel_{form}_1d_{'bool_' * (form == 'vv')}{type}", slow).source(bits, layout)
        call.source(a, layout).source(b, layout).result(np.where(bits, a, b), layout)
        yield call.scratch(type, (1 + form.count("s")) * block_of(type))
        if form == "vv":
            wide = type == "int64_t"
            call = Call(f"vsel_vv_1d_int8_t_{type}", slow_if(layout != "aligned", (count,)))
            call.source(
                (bits if wide else np.packbits(bits, bitorder="little")).view(np.int8), layout
            )
            call.source(a, layout).source(b, layout).result(np.where(bits, a, b), layout)
            yield call.scratch(type, padded(count, 8) // 2 + padded(count, 16) // 4 if wide else 16)
