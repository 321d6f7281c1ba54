"""Arithmetic, masks, casts, compare and select against NumPy."""
# A table row stays on one line.
# ruff: noqa: E501

import numpy as np
import pytest
from layouts import packed
from vector.rig import (
    A2,
    A5,
    BYTES,
    CHIPS,
    NUMPY,
    Snippets,
    assert_starts_with,
    lane_places,
    mask_words,
    sample,
)

snippet = Snippets()
N = 333


def relu(x):
    return np.maximum(x, 0)


def wide(x):
    return x.astype(np.float64)


# The call, with T for its type; the type; the chips; and C from A, B and the old C.
FORMULAS = [
    ("Abs(C(T), A(T), N)", "half", CHIPS, lambda a, b, c: abs(a)),
    ("Relu(C(T), A(T), N)", "int32_t", CHIPS, lambda a, b, c: relu(a)),
    ("Not(C(T), A(T), N)", "uint16_t", CHIPS, lambda a, b, c: ~a),
    ("Neg(C(T), A(T), N)", "int64_t", [A5], lambda a, b, c: -a),
    ("Reciprocal(C(T), A(T), N)", "float", CHIPS, lambda a, b, c: 1 / a),
    ("Abs(C(T), A(T), N); Sqrt(C(T), C(T), N)", "half", CHIPS, lambda a, b, c: np.sqrt(abs(a))),
    ("Abs(C(T), A(T), N); Rsqrt(C(T), C(T), N)", "float", CHIPS, lambda a, b, c: 1 / np.sqrt(abs(a))),
    ("Add(C(T), A(T), B(T), N)", "bfloat16_t", [A5], lambda a, b, c: a + b),
    ("Sub(C(T), A(T), B(T), N)", "int16_t", CHIPS, lambda a, b, c: a - b),
    ("Mul(C(T), A(T), B(T), N)", "half", CHIPS, lambda a, b, c: a * b),
    ("Div(C(T), A(T), B(T), N)", "float", CHIPS, lambda a, b, c: a / b),
    ("Max(C(T), A(T), B(T), N)", "uint8_t", [A5], lambda a, b, c: np.maximum(a, b)),
    ("Min(C(T), A(T), B(T), N)", "float", CHIPS, lambda a, b, c: np.minimum(a, b)),
    ("And(C(T), A(T), B(T), N)", "int16_t", CHIPS, lambda a, b, c: a & b),
    ("Or(C(T), A(T), B(T), 2 * N)", "int32_t", [A2], lambda a, b, c: a | b),
    ("Prelu(C(T), A(T), B(T), N)", "float", [A5], lambda a, b, c: np.where(a < 0, a * b, a)),
    ("AbsSub(C(T), A(T), B(T), N)", "half", [A5], lambda a, b, c: abs(a - b)),
    ("AddRelu(C(T), A(T), B(T), N)", "int16_t", CHIPS, lambda a, b, c: relu(a + b)),
    ("SubRelu(C(T), A(T), B(T), N)", "float", CHIPS, lambda a, b, c: relu(a - b)),
    ("MulAddDst(C(T), A(T), B(T), N)", "half", [A5], lambda a, b, c: wide(a) * b + c),
    ("FusedMulAdd(C(T), A(T), B(T), N)", "float", [A5], lambda a, b, c: wide(a) * c + b),
    ("MulAddRelu(C(T), A(T), B(T), N)", "int64_t", [A5], lambda a, b, c: relu(a * c + b)),
    ("Axpy(C(T), A(T), T(3), N)", "half", [A5], lambda a, b, c: 3 * wide(a) + c),
    ("Adds(C(T), A(T), T(3), N)", "float", CHIPS, lambda a, b, c: a + 3),
    ("Muls<T, T>(C(T), A(T), -3, N)", "int32_t", CHIPS, lambda a, b, c: a * -3),
    ("Maxs<T>(C(T), A(T), 1, N)", "half", CHIPS, lambda a, b, c: np.maximum(a, 1)),
    ("Mins(C(T), A(T), B(T)[3], N)", "float", [A5], lambda a, b, c: np.minimum(a, b[3])),
    ("Subs(C(T), T(3), A(T), N)", "int16_t", [A5], lambda a, b, c: 3 - a),
    (
        "static constexpr BinaryConfig left{0};"
        "Divs<BinaryDefaultType, true, left>(C(T), B(T)[1], A(T), N)",
        "float", [A5], lambda a, b, c: b[1] / a,
    ),
    ("Ands(C(T), A(T), T(12), N)", "uint16_t", [A5], lambda a, b, c: a & 12),
    ("Ors(C(T), A(T), T(12), N)", "uint64_t", [A5], lambda a, b, c: a | 12),
    ("LeakyRelu(C(T), A(T), T(0.5), N)", "half", CHIPS, lambda a, b, c: np.where(a < 0, a / 2, a)),
    ("ShiftLeft(C(T), A(T), T(3), N)", "uint32_t", CHIPS, lambda a, b, c: a << 3),
    ("ShiftRight(C(T), A(T), T(2), N)", "int16_t", CHIPS, lambda a, b, c: a >> 2),
    ("ShiftRight(C(T), A(T), B(int8_t), N)", "uint8_t", [A5], lambda a, b, c: a >> b),
    (
        "SetMaskCount(); ShiftRight(C(T), A(T), T(2), N, 1, {}, true)",
        "int32_t", [A2], lambda a, b, c: (a + 2) >> 2,
    ),
    ("Truncate<T, RoundMode::CAST_FLOOR>(C(T), A(T), N)", "half", [A5], lambda a, b, c: np.floor(a)),
    ("Duplicate(C(T), T(7), N)", "bfloat16_t", CHIPS, lambda a, b, c: np.full(N, 7)),
    ("Duplicate(C(T), A(T), N)", "int64_t", [A5], lambda a, b, c: np.full(N, a[0])),
    ("Copy(C(T), A(T), N)", "int8_t", [A5], lambda a, b, c: a),
    ("CreateVecIndex(C(T), T(-5), N)", "half", CHIPS, lambda a, b, c: np.arange(N) - 5),
    ("CreateVecIndex(C(T), T(9), N)", "int32_t", CHIPS, lambda a, b, c: np.arange(N) + 9),
]  # fmt: skip


def typed(call, ctype):
    return snippet(f"using T = {ctype}; constexpr int N = {N}; {call}")


@pytest.mark.parametrize(
    ("text", "ctype", "chips", "formula"), [(typed(*row[:2]), *row[1:]) for row in FORMULAS]
)
def test_count_form(run, text, ctype, chips, formula):
    a, b, c = (sample(ctype, N, seed) for seed in range(3))
    for chip in chips:
        assert_starts_with(run(text, chip, a=a, b=b, c=c).c, formula(a, b, c).astype(a.dtype))


@pytest.mark.parametrize(
    ("text", "ctype", "chip", "formula"),
    [
        (snippet(f"Exp(C(float), A(float), {N})"), "float", A2, lambda a, b: np.exp(wide(a))),
        (snippet(f"Ln(C(float), B(float), {N})"), "float", A5, lambda a, b: np.log(wide(b))),
        (snippet(f"ExpSub(C(float), A(half), B(half), {N})"), "half", A5, lambda a, b: np.exp(wide(a.astype("f4") - b))),
    ],
)  # fmt: skip
def test_within_one_ulp(run, text, ctype, chip, formula):
    a, b = sample(ctype, N), abs(sample(ctype, N, 1))
    got = run(text, chip, a=a, b=b).c.view("f4")[:N]
    assert (abs(got - formula(a, b)) <= np.spacing(abs(got))).all()


EXP = snippet("Exp(C(float), A(float), 1)")
EXACT_EXP = snippet(
    "static constexpr ExpConfig exact{ExpAlgo::PRECISION_1ULP_FTZ_FALSE};"
    "Exp<float, exact>(C(float), A(float), 1)"
)


def test_only_the_950_flushes_subnormals_and_only_by_default(run):
    got = [
        run(text, chip, a=np.float32([-100])).c.view("f4")[0]
        for text, chip in [(EXP, A2), (EXP, A5), (EXACT_EXP, A5)]
    ]
    assert got == [np.float32(np.exp(-100.0)), 0, np.float32(np.exp(-100.0))]


SATURATING = snippet("SetCtrlSpr<48, 48>(p[0]); Add(C(half), A(half), A(half), 1)")


def test_the_control_register_saturates_half(run):
    got = [run(SATURATING, A5, p=[bit], a=np.float16([60000])).c.view("f2")[0] for bit in (0, 1)]
    assert got == [65504, np.inf]


MULL = snippet(f"Mull(C(int32_t), D(int32_t), A(int32_t), B(int32_t), {N})")


def test_mull_gives_both_halves(run):
    a, b = np.random.default_rng(1).integers(-(2**31), 2**31, (2, N))
    out = run(MULL, A5, a=a.astype("i4"), b=b.astype("i4"))
    assert_starts_with(out.c, (a * b).astype("i4"))
    assert_starts_with(out.d, (a * b >> 32).astype("i4"))


# ---- Masks and strides.

STRIDES = "{p[3], p[4], p[5], p[6], p[7], p[8]}"
BITS = "uint64_t bits[] = {uint64_t(p[0]), uint64_t(p[1])};"
WAYS_TO_MASK = {
    "first": f"Sub(C(T), A(T), B(T), p[0], p[2], {STRIDES})",
    "bits": f"{BITS} Sub(C(T), A(T), B(T), bits, p[2], {STRIDES})",
    "register": "SetVectorMask<T>(p[1], p[0]);"
    f"Sub<T, false>(C(T), A(T), B(T), MASK_PLACEHOLDER, p[2], {STRIDES})",
    "counter": "SetMaskCount(); SetVectorMask<T, MaskMode::COUNTER>(p[0]);"
    f"Sub<T, false>(C(T), A(T), B(T), MASK_PLACEHOLDER, 1, {STRIDES})",
}


@pytest.mark.parametrize(
    ("way", "ctype", "text"),
    [(way, t, typed(call, t)) for way, call in WAYS_TO_MASK.items() for t in ("half", "float")],
)
def test_random_masks_and_strides(run, way, ctype, text):
    size = NUMPY[ctype]().itemsize
    lanes = 256 // size
    a, b, c = (sample(ctype, BYTES // size, seed) for seed in range(3))
    for seed in range(25):
        random = np.random.default_rng(seed)
        repeats = random.integers(0, 19)
        blocks = [random.integers(1, 3), *random.integers(0, 3, 2)]
        steps = [8 * blocks[0] + random.integers(0, 2), *random.choice([0, 1, 8, 8, 20], 2)]
        if way == "counter":
            words = (max(repeats * lanes - random.integers(0, lanes), 0), 0)
            active = (np.arange(repeats * lanes) < words[0]).reshape(repeats, lanes)
        elif way == "first":
            words = (random.integers(0, lanes + 9), 0)
            active = np.tile(np.arange(lanes) < words[0], (repeats, 1))
        else:
            chosen = random.random(lanes) < random.choice([0.05, 0.5, 0.99])
            words, active = mask_words(chosen), np.tile(chosen, (repeats, 1))
        to, left, right = (
            lane_places(lanes, 32 // size, block, step, repeats)[active]
            for block, step in zip(blocks, steps, strict=True)
        )
        expected = c.copy()
        expected[to] = a[left] - b[right]
        out = run(text, CHIPS[seed % 2], p=[*words, repeats, *blocks, *steps], a=a, b=b, c=c)
        assert_starts_with(out.c, expected)


ACCUMULATE = snippet("Add(C(float), A(float), C(float), 64, 5, {1, 1, 1, 0, 8, 0})")
RESETS_MASK = snippet(
    "SetMaskCount(); SetVectorMask<float, MaskMode::COUNTER>(3); Abs(D(float), A(float), 1);"
    "Adds<float, false>(C(float), A(float), 1, MASK_PLACEHOLDER, 2, {})"
)
COPY_ROWS = snippet("SetMaskCount(); Copy(C(float), A(float), 72, 3, {1, 0, 9, 1})")


def test_repeats_accumulate_through_src1(run):
    a = sample("float", 320).reshape(5, 64)
    assert_starts_with(run(ACCUMULATE, a=a).c, np.cumsum(a, axis=0)[-1])


def test_a_count_form_leaves_normal_mode_and_a_full_mask(run):
    a = sample("float", 128)
    assert_starts_with(run(RESETS_MASK, a=a).c, a + 1)


def test_copy_counts_each_repeat_in_counter_mode(run):
    a = sample("float", 24).reshape(3, 8)
    assert_starts_with(run(COPY_ROWS, a=a).c, np.tile(a, 9))


# ---- Casts.


def cast(result, source, mode):
    return snippet(f"Cast(C({result}), A({source}), RoundMode::CAST_{mode}, {N})"), result, source


def away(x):
    return np.sign(x) * np.floor(abs(x) + 0.5)


@pytest.mark.parametrize(
    ("text", "result", "source", "chip", "formula"),
    [
        (*cast("half", "float", "NONE"), A2, lambda a, b: a),
        (*cast("float", "bfloat16_t", "NONE"), A2, lambda a, b: a),
        (*cast("bfloat16_t", "float", "RINT"), A5, lambda a, b: a),
        (*cast("int32_t", "half", "ROUND"), A2, lambda a, b: away(wide(a))),
        (*cast("int16_t", "float", "CEIL"), A2, lambda a, b: np.ceil(a)),
        (*cast("uint8_t", "half", "FLOOR"), A2, lambda a, b: relu(np.floor(a))),
        (*cast("int64_t", "float", "TRUNC"), A5, lambda a, b: np.trunc(a)),
        (*cast("float", "float", "RINT"), A2, lambda a, b: np.rint(a)),
        (*cast("fp8_e4m3fn_t", "float", "RINT"), A5, lambda a, b: a),
        (*cast("float", "fp8_e5m2_t", "NONE"), A5, lambda a, b: a),
        (snippet(f"SetDeqScale(half(0.25)); Cast(C(half), A(int32_t), RoundMode::CAST_NONE, {N})"), "half", "int32_t", A2, lambda a, b: a / 4),
        (snippet(f"SetDeqScale(half(0.5)); AddDeqRelu(C(half), A(int32_t), B(int32_t), {N})"), "half", "int32_t", A2, lambda a, b: relu(a + b) / 2),
        (snippet(f"AddReluCast(C(half), A(float), B(float), {N})"), "half", "float", A2, lambda a, b: relu(a + b)),
        (snippet(f"SubReluCast(C(int8_t), A(int16_t), B(int16_t), {N})"), "int8_t", "int16_t", A2, lambda a, b: np.clip(a - b, 0, 127)),
        (snippet(f"MulCast(C(float), A(int64_t), B(int64_t), {N})"), "float", "int64_t", A5, lambda a, b: a * b),
        (snippet(f"MulsCast(C(half), A(float), 2.0f, {N})"), "half", "float", A5, lambda a, b: 2 * a),
        (snippet(f"Axpy(C(float), A(half), half(3), {N})"), "float", "half", A2, lambda a, b: 3 * wide(a)),
    ],
)  # fmt: skip
def test_conversions(run, text, result, source, chip, formula):
    a, b = sample(source, N), sample(source, N, 1)
    assert_starts_with(run(text, chip, a=a, b=b).c, formula(a, b).astype(NUMPY[result]))


WIDEN = snippet("Cast(C(float), A(half), RoundMode::CAST_NONE, 50, 3, {1, 1, 8, 4})")
NIBBLES = snippet(
    "Cast(C(int4b_t), A(half), RoundMode::CAST_RINT, 200);"
    "Cast(D(half), C(int4b_t), RoundMode::CAST_NONE, 200)"
)
QUANTISE = snippet(
    "SetDeqScale(0.5f, 3, true); CastDequant<int8_t, int16_t, false>(C(int8_t), A(int16_t), 48)"
)


def test_the_wider_type_sets_the_lanes_of_a_cast(run):
    a = sample("half", 192).reshape(3, 64)
    assert_starts_with(run(WIDEN, a=a).c, np.where(np.arange(64) < 50, a, 0).astype("f4"))


def test_int4_packs_the_first_element_low(run):
    a = sample("half", 200)
    whole = np.clip(np.rint(a), -8, 7).astype("i1")
    out = run(NIBBLES, a=a)
    assert_starts_with(out.c, whole[::2] & 15 | whole[1::2] << 4)
    assert_starts_with(out.d, whole.astype("f2"))


def test_dequant_fills_half_of_each_block(run):
    a = sample("int16_t", 48).reshape(3, 16)
    assert_starts_with(run(QUANTISE, a=a).c, np.hstack([0 * a, np.rint(a / 2) + 3]).astype("i1"))


# ---- Compare and select.

COMPARE = snippet("Compare(C(uint8_t), A(half), B(half), CMPMODE(p[0]), 2304)")
COMPARE_SCALAR = snippet("CompareScalar(C(uint8_t), A(float), 1.0f, CMPMODE::GT, 10, 3, {})")


def test_compare(run):
    a, b = np.rint(sample("half", 2304)), np.rint(sample("half", 2304, 1))
    a[5] = np.nan
    for mode, holds in enumerate([a < b, a > b, a == b, a <= b, a >= b, (a < b) | (a > b)]):
        assert_starts_with(run(COMPARE, p=[mode], a=a, b=b).c, packed(holds))


def test_only_the_950_masks_a_comparison(run):
    a = sample("float", 192).reshape(3, 64)
    assert_starts_with(run(COMPARE_SCALAR, A2, a=a).c, packed(a > 1))
    assert_starts_with(run(COMPARE_SCALAR, A5, a=a).c, packed((a > 1) & (np.arange(64) < 10)))


SELECTS = [
    ("Select(C(T), D(uint8_t), A(T), B(T), SELMODE::VSEL_TENSOR_TENSOR_MODE, 1280)", lambda a, b, d: np.where(d, a, b)),
    ("Select(C(T), D(uint16_t), A(T), T(2), SELMODE::VSEL_TENSOR_SCALAR_MODE, 64, 20, {})", lambda a, b, d: np.where(d, a, 2)),
    ("Select(C(T), D(uint8_t), A(T), B(T), SELMODE::VSEL_CMPMASK_SPR, 1280)", lambda a, b, d: np.where(d[0], a, b)),
    ("SetCmpMask(D(uint8_t)); Select<T, SELMODE::VSEL_CMPMASK_SPR>(C(T), A(T), B(T), 20, {})", lambda a, b, d: np.where(d[0], a, b)),
    ("SetCmpMask(B(T)); Select(C(T), D(uint8_t), A(T), 20, {})", lambda a, b, d: np.where(d, a, b[0, 0])),
    (
        "Duplicate(G(uint32_t), uint32_t(D(T).GetPhyAddr()), 8); SetCmpMask(G(int64_t));"
        "Select<T, SELMODE::VSEL_TENSOR_TENSOR_MODE>(C(T), A(T), B(T), 20, {})",
        lambda a, b, d: np.where(d, a, b),
    ),
    (
        "Compare(A(T), B(T), CMPMODE::LT, 64, {}); GetCmpMask(G(uint8_t));"
        "Select(C(T), G(uint8_t), A(T), B(T), SELMODE::VSEL_CMPMASK_SPR, 1280)",
        lambda a, b, d: np.where(a[0] < b[0], a, b),
    ),
]  # fmt: skip


@pytest.mark.parametrize(("text", "formula"), [(typed(c, "float"), f) for c, f in SELECTS])
def test_select(run, text, formula):
    a, b, d = (sample("float", 1280, seed).reshape(20, 64) for seed in range(3))
    for chip in CHIPS:
        assert_starts_with(run(text, chip, a=a, b=b, d=packed(d > 0)).c, formula(a, b, d > 0))


# ---- Operands that share a tensor.

SHARED = snippet(
    f"{BITS} Sub(A(float)[8 * p[9]], A(float)[8 * p[10]], B(float), bits, p[2], {STRIDES})"
)


def test_overlap_is_reported_exactly_and_repeats_run_in_order(run):
    a, b = sample("float", 4096), sample("float", 4096, 1)
    reported = 0
    for seed in range(200):
        random = np.random.default_rng(seed)
        active = random.random(64) < random.choice([0.1, 1.0])
        repeats, starts = random.integers(1, 20), random.choice([0, 0, 1, 8], 2)
        blocks, steps = random.choice([1, 1, 2], 2), random.choice([8, 16, 16, 17], 2)
        to, source = (
            8 * start + lane_places(64, 8, block, step, repeats)[:, active]
            for start, block, step in zip(starts, blocks, steps, strict=True)
        )
        expected, faulty = a.copy(), False
        for r in range(repeats):
            expected[to[r]] = expected[source[r]] - b[:64][active]
            partial = np.isin(source[r], to[r]) & (source[r] != to[r])
            faulty |= partial.any() or np.isin(source[r], to[:r]).any()
        p = [*mask_words(active), repeats, *blocks, 1, *steps, 0, *starts]
        out = run(SHARED, p=p, faults=True, a=a, b=b)
        assert out.kinds == ["operand-overlap"] * bool(faulty), seed
        assert_starts_with(out.a, expected)
        reported += faulty
    assert 40 < reported < 160
