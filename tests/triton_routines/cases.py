"""Calls of each family of routines, with NumPy's results. Scratch has the size that the compiler gives."""

import itertools

import numpy as np

from triton_routines.rig import TYPES, Call, bits_of, block_of, padded

RNG = np.random.default_rng(17)
FAMILIES = {}
FLOATS = ("half", "float")
ARITHMETIC = ("int16_t", "int32_t", *FLOATS)
SIZES = ("int8_t", "bfloat16_t", "float", "int64_t")
SHAPES = ((1,), (37,), (700,), (5, 37), (3, 300), (300, 16), (3, 4, 21), (5, 9, 8))


def family(function):
    FAMILIES[function.__name__] = function
    return function


def numbers(type, shape=(), low=-9, high=9):
    if type == "bool":
        return RNG.integers(0, 2, shape).astype(bool)
    if "int" in type and (low, high) == (None, None):
        limits = np.iinfo(TYPES[type])
        return RNG.integers(limits.min, limits.max, shape, TYPES[type])
    return np.asarray(RNG.uniform(low or -9, high or 9, shape)).astype(TYPES[type])[()]


def any_numbers(type, shape=()):
    return numbers(type, shape, None, None)


def slow_if(condition, shape):
    """A small tile is touched about as often on either path."""
    return (
        condition
        if np.prod(shape) >= 100 and shape[-1] > 32 and (condition or shape[-1] > 64)
        else None
    )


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


BINARY = {"add": np.add, "sub": np.subtract, "mul": np.multiply, "max": np.maximum}
BINARY |= {"min": np.minimum, "div": np.divide}
BITWISE = {"and": np.bitwise_and, "or": np.bitwise_or, "xor": np.bitwise_xor}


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
    pairs = "float:float float:int32_t float:int64_t float:int16_t half:int8_t half:int32_t bfloat16_t:int32_t"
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


def identity(op, type):
    limits = np.finfo(TYPES[type]) if type in FLOATS else np.iinfo(TYPES[type])
    return np.array(
        {"prod": 1, "max": limits.min, "min": limits.max, "andi": -1}.get(op, 0)
    ).astype(TYPES[type])[()]


FOLDS = {"sum": np.add, "prod": np.multiply, "max": np.maximum, "min": np.minimum}
FOLDS |= {f"{op}i": formula for op, formula in BITWISE.items()}
FOLDED_TYPES = {op: ARITHMETIC for op in ("sum", "prod", "max", "min")}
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
            if layout == "aligned" or RNG.random() < 0.3 and np.prod(shape) < 3000:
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
                yield call.scratch("int32_t", padded(shape[1], 64) + 16)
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
