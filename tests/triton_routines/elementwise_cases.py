"""Arithmetic and logic."""

import itertools

import numpy as np
from triton_routines.cases import (
    ARITHMETIC,
    BITWISE,
    FLOATS,
    RNG,
    SHAPES,
    any_numbers,
    family,
    numbers,
    slow_if,
)
from triton_routines.rig import TYPES, Call, bits_of, block_of, padded

BINARY = {"add": np.add, "sub": np.subtract, "mul": np.multiply, "max": np.maximum}
BINARY |= {"min": np.minimum, "div": np.divide}


def elementwise(name, type, formula, sources, layout="aligned", tolerance=0):
    expected = formula(*sources).astype(TYPES[type])
    shape, block = expected.shape, block_of(type)
    columns = [one for one in sources if np.shape(one)[-1:] == (1,)]
    slow = None if columns or type == "bool" else slow_if(layout == "strided", shape)
    call = Call(f"{name}_{len(shape)}d_{type}", slow, tolerance)
    room = block * sum(padded(one.shape[-2], 8) if one.ndim > 1 else 1 for one in columns)
    room += block * name.startswith(("vsub_", "vdiv_"))
    room += expected.size // shape[-1] * padded(shape[-1], block) * (name == "vxor")
    for one in sources:
        is_column = np.shape(one)[-1:] == (1,) and np.ndim(one) == 2
        call.source(one, "packed" if is_column else layout)
    return call.result(expected, layout, spills=bits_of(type) == 8).scratch(type, room)


@family
def arithmetic():
    for (op, formula), type in itertools.product(BINARY.items(), ARITHMETIC):
        if op == "div" and type not in FLOATS:
            continue
        for shape, layout in itertools.product(SHAPES, ("aligned", "shifted", "strided")):
            if (op, type) != ("sub", "float") and RNG.random() < 0.8:
                continue
            a, b, scalar = numbers(type, shape), numbers(type, shape, 1), numbers(type, (), 1)
            yield elementwise(f"v{op}", type, formula, (a, b), layout)
            has_scalar_form = op not in ("sub", "div")
            yield elementwise(
                f"v{op}{'s' * has_scalar_form}_vs", type, formula, (a, scalar), layout
            )
            if not has_scalar_form:
                yield elementwise(f"v{op}_sv", type, formula, (scalar, b), layout)
    for type, layout in itertools.product(("int16_t", "uint32_t"), ("aligned", "strided")):
        values, three = any_numbers(type, (3, 70)), TYPES[type](3)
        yield elementwise("vshls_vs", type, np.left_shift, (values >> 3, three), layout)
        yield elementwise("vshrs_vs", type, np.right_shift, (values, three), layout)


@family
def functions():
    formulas = {"abs": np.abs, "exp": np.exp, "ln": np.log, "sqrt": np.sqrt, "rec": np.reciprocal}
    formulas |= {"rsqrt": lambda x: x**-0.5, "relu": lambda x: np.maximum(x, 0)}
    for (op, formula), type, layout in itertools.product(
        formulas.items(), FLOATS, ("aligned", "strided")
    ):
        values = numbers(type, (3, 70), -4 if op in ("abs", "relu", "exp") else 0.5, 4)
        yield elementwise(f"v{op}", type, formula, (values,), layout, 4e-3)


@family
def bitwise():
    for type, shape, layout in itertools.product(
        ("bool", "int8_t", "uint16_t", "int32_t", "int64_t"),
        ((37,), (700,), (5, 37), (3, 300)),
        ("aligned", "shifted"),
    ):
        a, b = any_numbers(type, shape), any_numbers(type, shape)
        yield elementwise("vnot", type, np.invert, (a,), layout)
        for op, formula in BITWISE.items():
            yield elementwise(f"v{op}", type, formula, (a, b), layout)


@family
def inline_broadcasts():
    for shape in ((70,), (11, 70), (300, 8), (3, 11, 70), (4, 11, 8), (2, 150, 8)):
        for kept in itertools.product((0, 1), repeat=len(shape)):
            small = tuple(size if keeps else 1 for size, keeps in zip(shape, kept, strict=True))
            for op, type in (
                ("sub", "float"),
                ("mul", "half"),
                ("and", "int32_t"),
                ("or", "int64_t"),
            ):
                a, b = numbers(type, shape), numbers(type, small)
                for sources in ((a, b), (b, a)):
                    yield elementwise(f"v{op}", type, (BINARY | BITWISE)[op], sources)


@family
def powers():
    for count, layout in itertools.product((5, 40, 300), ("aligned", "strided")):
        bases = RNG.choice([-3, -2, -1, 1, 2, 3], count).astype(np.int32)
        exponents = numbers("int32_t", (count,), -4, 12)
        expected = np.trunc(bases.astype(float) ** exponents).astype(np.int32)
        call = Call("vpow_1d_int32_t").source(bases, layout, spoilt=True)
        call.source(exponents, layout, spoilt=True).result(expected, layout)
        reduction = 72 if count > 64 else padded(3 * count // 2, 8)
        yield call.scratch(
            "int32_t", 2 * padded(count, 256) // 32 + 2 * padded(count, 8) + reduction + 8
        )
