"""Reg:: arithmetic, casts, comparisons and reductions against NumPy."""

import numpy as np
import pytest
from layouts import packed
from reg.registers import (
    VectorFunctions,
    lanes_of,
    operands,
    random_bits,
    unpacked,
)
from vector.rig import NUMPY, assert_starts_with, sample, size_of

snippet = VectorFunctions("""
template <RegLayout layout, RoundMode round = RoundMode::UNKNOWN, SatMode sat = SatMode::NO_SAT>
constexpr R::CastTrait kCast{layout, sat, ZEROING, round};
constexpr R::CastTrait kMergeEven{RegLayout::ZERO, SatMode::NO_SAT, MERGING, RoundMode::CAST_RINT};
constexpr R::DivSpecificMode kExactDiv{ZEROING, true, DivAlgo::PRECISION_0ULP_FTZ_FALSE};
constexpr R::ExpSpecificMode kTinyExp{ZEROING, ExpAlgo::PRECISION_1ULP_FTZ_FALSE};
""")
BITS = random_bits()
FULL = np.ones(256, bool)


def wide(x):
    return x.astype(np.float64)


def active(bits, lanes):
    return bits[:: 256 // lanes]


# The call, its type, and z from x, y and the old z.
FORMULAS = [
    ("Abs(z, x, m)", "int8_t", lambda x, y, z: abs(x)),
    ("Neg(z, x, m)", "int64_t", lambda x, y, z: -x),
    ("Relu(z, x, m)", "half", lambda x, y, z: np.maximum(x, 0)),
    ("Not(z, x, m)", "uint16_t", lambda x, y, z: ~x),
    ("Abs(x, x, m); R::Sqrt(z, x, m)", "float", lambda x, y, z: np.sqrt(abs(x))),
    ("Truncate<T, RoundMode::CAST_FLOOR>(z, x, m)", "half", lambda x, y, z: np.floor(x)),
    ("Add(z, x, y, m)", "bfloat16_t", lambda x, y, z: x + y),
    ("Add<T, MERGING>(z, x, y, m)", "float", lambda x, y, z: x + y),
    ("Sub(z, z, y, m)", "uint8_t", lambda x, y, z: z - y),
    ("Mul(z, x, y, m)", "half", lambda x, y, z: x * y),
    ("Div(z, x, y, m)", "float", lambda x, y, z: x / y),
    ("Div<T, &kExactDiv>(z, x, y, m)", "float", lambda x, y, z: x / y),
    ("Max<T, MERGING>(z, x, y, m)", "uint32_t", lambda x, y, z: np.maximum(x, y)),
    ("Min(z, x, y, m)", "int16_t", lambda x, y, z: np.minimum(x, y)),
    ("Prelu(z, x, y, m)", "float", lambda x, y, z: np.where(x > 0, x, x * y)),
    ("And(z, x, y, m)", "int32_t", lambda x, y, z: x & y),
    ("Or(z, x, y, m)", "uint8_t", lambda x, y, z: x | y),
    ("Xor(z, x, y, m)", "uint64_t", lambda x, y, z: x ^ y),
    ("FusedAbsSub(z, x, y, m)", "half", lambda x, y, z: abs(x - y)),
    ("Adds(z, x, 3, m)", "int64_t", lambda x, y, z: x + 3),
    ("Muls(z, x, 0.5f, m)", "half", lambda x, y, z: x / 2),
    ("Maxs(z, x, -1, m)", "bfloat16_t", lambda x, y, z: np.maximum(x, -1)),
    ("Mins(z, x, 7, m)", "int8_t", lambda x, y, z: np.minimum(x, 7)),
    ("LeakyRelu(z, x, 0.25f, m)", "float", lambda x, y, z: np.where(x > 0, x, x / 4)),
    ("ShiftLefts(z, x, int16_t(3), m)", "uint16_t", lambda x, y, z: x << 3),
    ("ShiftRights(z, x, int16_t(256), m)", "int8_t", lambda x, y, z: x >> 7),
    ("Duplicate(y, 2); R::ShiftRight(z, x, y, m)", "int32_t", lambda x, y, z: x >> 2),
    ("Axpy(z, x, 3, m)", "float", lambda x, y, z: 3 * wide(x) + z),
    ("MulAddDst(z, x, y, m)", "half", lambda x, y, z: wide(x) * y + z),
    ("MulDstAdd(z, x, y, m)", "float", lambda x, y, z: wide(z) * x + y),
    ("Mull(y, z, x, y, m)", "int32_t", lambda x, y, z: x.astype(np.int64) * y >> 32),
    ("Mull(z, y, x, y, m)", "int32_t", lambda x, y, z: x * y),
    ("Duplicate(z, 5, m)", "half", lambda x, y, z: 0 * abs(x) + 5),
    ("Duplicate<T, HighLowPart::LOWEST, MERGING>(z, x, m)", "int16_t", lambda x, y, z: x[0]),
    ("Move<T, MERGING>(z, x, m)", "uint64_t", lambda x, y, z: x),
]
PAIRED = [
    ("Mul(z, x, y, m)", "int64_t", lambda x, y, z: x * y),
    ("Add<T, MERGING>(z, x, y, m)", "int64_t", lambda x, y, z: x + y),
    ("Axpy(z, x, 3, m)", "int64_t", lambda x, y, z: 3 * x + z),
    ("Duplicate(z, -5, m)", "int64_t", lambda x, y, z: -5),
]


@pytest.mark.parametrize(
    ("text", "ctype", "trait", "formula"),
    [
        pytest.param(snippet.on_registers(f"R::{c}", t, trait), t, trait, f, id=f"{c}-{t}-{trait}")
        for trait, rows in [("ONE", FORMULAS), ("TWO", PAIRED)]
        for c, t, f in rows
    ],
)
def test_a_call_computes_its_active_lanes_and_zeroes_or_keeps_the_rest(
    run, text, ctype, trait, formula
):
    x, y, z = operands(ctype, trait)
    off = z if "MERGING" in text else np.zeros_like(z)
    for bits in (BITS, FULL):
        expected = np.asarray(formula(x, y, z)).astype(z.dtype)
        result = run(text, a=x, b=y, c=z, d=packed(bits))
        assert_starts_with(result.c, np.where(active(bits, len(z)), expected, off))


@pytest.mark.parametrize(
    ("text", "ctype", "function"),
    [
        pytest.param(snippet.on_registers(f"R::{name}(z, x, all)", t), t, f, id=f"{name}-{t}")
        for name, t, f in [
            ("Exp", "float", np.exp),
            ("Ln", "half", np.log),
            ("Log", "float", np.log),
            ("Log2", "float", np.log2),
            ("Log2", "half", np.log2),
            ("Log10", "float", np.log10),
        ]
    ],
)
def test_transcendentals_are_within_one_ulp(run, text, ctype, function):
    x = abs(operands(ctype)[0])
    result = run(text, a=x).c[:256].view(x.dtype)
    np.testing.assert_array_max_ulp(result, function(wide(x)).astype(x.dtype), 1)


FLUSHED = snippet.on_registers("R::Exp(z, x, all)", "float")
KEPT = snippet.on_registers("R::Exp<T, &kTinyExp>(z, x, all)", "float")


def test_subnormal_results_need_the_slower_algorithm(run):
    x = np.full(64, -100, np.float32)
    assert not run(FLUSHED, a=x).c.any()
    kept = run(KEPT, a=x)
    assert_starts_with(kept.c, np.exp(wide(x)).astype(np.float32))
    assert "Reg::Exp" in kept.report.approximate_calls


def converting(call, source, result, source_trait="ONE", result_trait="ONE", before=""):
    """The result is in `r`, and goes to c."""
    return snippet(
        f"R::LoadAlign(x, a); R::LoadAlign(y, b); using U = {result}; "
        f"RegTensor<U, {result_trait}> r; {call}; R::StoreAlign((U*)c, r, all)",
        source,
        source_trait,
        before,
    )


@pytest.mark.parametrize(
    ("text", "ctype", "layout"),
    [
        (converting("R::ExpSub(r, x, y, m)", "float", "float"), "float", 0),
        (converting("R::ExpSub<U, T, RegLayout::ONE>(r, x, y, m)", "float", "float"), "float", 0),
        (snippet.on_registers("z = x; R::ExpSub(z, z, y, m)", "float"), "float", 0),
        (converting("R::ExpSub(r, x, y, m)", "half", "float"), "half", 0),
        (
            converting("R::FusedExpSub<U, T, RegLayout::ONE>(r, x, y, m)", "half", "float"),
            "half",
            1,
        ),
    ],
    ids=range(5),
)
def test_exp_sub_subtracts_in_float_and_follows_the_sources_mask(run, text, ctype, layout):
    x, y, _ = operands(ctype)
    chosen = slice(layout, None, len(x) // 64)
    difference = x[chosen].astype(np.float32) - y[chosen].astype(np.float32)
    expected = np.where(active(BITS, len(x))[chosen], np.exp(wide(difference)), 0)
    result = run(text, a=x, b=y, d=packed(BITS)).c[:256].view(np.float32)
    np.testing.assert_array_max_ulp(result, expected.astype(np.float32), 1)
    assert np.array_equal(result == 0, expected == 0)


LAYOUTS = ["ZERO", "ONE", "TWO", "THREE"]
# Source, result, layout, rounding, and NumPy's equivalent before its own conversion.
CASTS = [
    ("half", "float", 1, "UNKNOWN", wide),
    ("bfloat16_t", "float", 0, "UNKNOWN", wide),
    ("int8_t", "int32_t", 3, "UNKNOWN", wide),
    ("float", "half", 1, "CAST_RINT", wide),
    ("float", "bfloat16_t", 0, "CAST_RINT", lambda x: x),
    ("float", "int32_t", 0, "CAST_CEIL", np.ceil),
    ("float", "int64_t", 1, "CAST_TRUNC", np.trunc),
    ("half", "int8_t", 1, "CAST_FLOOR", np.floor),
    ("int32_t", "uint8_t", 2, "UNKNOWN", lambda x: x.clip(0, 255)),
    ("int16_t", "uint32_t", 0, "UNKNOWN", lambda x: x.clip(0)),
    ("float", "fp8_e4m3fn_t", 3, "CAST_RINT", lambda x: x),
    ("fp8_e5m2_t", "float", 2, "UNKNOWN", wide),
]


def cast(layout, rounding="UNKNOWN", saturation="NO_SAT"):
    trait = f"RegLayout::{LAYOUTS[layout]}, RoundMode::{rounding}, SatMode::{saturation}"
    return f"R::Cast<U, T, kCast<{trait}>>(r, x, m)"


@pytest.mark.parametrize(
    ("text", "source", "result", "layout", "rounded"),
    [
        pytest.param(converting(cast(k, mode), s, r), s, r, k, f, id=f"{s}-{r}")
        for s, r, k, mode, f in CASTS
    ],
)
def test_cast_places_the_narrower_lanes_by_its_layout(run, text, source, result, layout, rounded):
    x = sample(source, lanes_of(source))
    values = np.where(active(BITS, len(x)), rounded(x), 0).astype(NUMPY[result])
    expected = np.zeros(lanes_of(result), values.dtype)
    if size_of(source) < size_of(result):
        expected = values[layout :: len(x) // len(expected)]
    else:
        expected[layout :: len(expected) // len(x)] = values
    assert_starts_with(run(text, a=x, d=packed(BITS)).c, expected)


WIDEN_TO_PAIR = converting(cast(0), "int32_t", "int64_t", result_trait="TWO")
NARROW_PAIR = converting(cast(0, "CAST_RINT"), "int64_t", "float", source_trait="TWO")
TO_NIBBLES = converting(cast(2, "CAST_RINT"), "half", "int4x2_t")
FROM_NIBBLES = converting(cast(1), "int4x2_t", "int16_t")
MULS_CAST = converting("R::MulsCast<U, T, T, RegLayout::ONE>(r, x, 0.5f, m)", "float", "half")
PER_CALL = "SetCtrlSpr<60, 60>(0)"
WRAPS = converting(cast(0), "int32_t", "int16_t", before=PER_CALL)
CLAMPS = converting(cast(0, saturation="SAT"), "int32_t", "int16_t", before=PER_CALL)
GLOBAL = converting(cast(0), "int32_t", "int16_t")


BOTH_HALVES = converting(
    f"{cast(1, 'CAST_RINT')}; R::Cast<U, T, kMergeEven>(r, y, m)", "float", "half"
)


def test_a_merging_cast_fills_the_slots_that_another_left(run):
    x, y, _ = operands("float")
    expected = np.where(active(BITS, 64), [y, x], 0).T.astype(np.float16)
    result = run(BOTH_HALVES, faults=True, a=x, b=y, d=packed(BITS))
    assert not result.report.errors
    assert_starts_with(result.c, expected)


def test_a_pair_of_registers_casts_lane_for_lane(run):
    x, on = sample("int32_t", 64), active(BITS, 64)
    assert_starts_with(run(WIDEN_TO_PAIR, a=x, d=packed(BITS)).c, (x * on).astype(np.int64))
    narrowed = run(NARROW_PAIR, a=x.astype(np.int64), d=packed(BITS))
    assert_starts_with(narrowed.c, (x * on).astype(np.float32))


def test_four_bit_elements_cast_two_at_a_time(run):
    x = np.random.default_rng(0).integers(-8, 8, 128)
    expected = np.zeros(256, np.uint8)
    expected[2::4] = x[::2] & 15 | (x[1::2] & 15) << 4
    assert_starts_with(run(TO_NIBBLES, a=x.astype(np.float16), d=packed(FULL)).c, expected)
    back = run(FROM_NIBBLES, a=np.roll(expected, -1), d=packed(FULL))
    assert_starts_with(back.c, x.astype(np.int16))


def test_muls_cast_rounds_ties_away_from_zero(run):
    x = np.tile(np.float32([4098, -4098, 6, 4102]), 16)
    expected = np.tile(np.float16([0, 2050, 0, -2050, 0, 3, 0, 2052]), 16)
    assert_starts_with(run(MULS_CAST, a=x, d=packed(FULL)).c, expected)


def test_a_casts_own_saturation_counts_only_once_the_control_register_allows(run):
    x = np.full(64, 70000, np.int32)
    results = [run(t, a=x, d=packed(FULL)).c.view(np.int16)[0] for t in (WRAPS, CLAMPS, GLOBAL)]
    assert results == [70000 - 65536, 32767, 32767]


COMPARISONS = [
    ("Compare<T, CMPMODE::LT>(n, x, y, m)", "half", "ONE", lambda x, y: x < y),
    ("Compare<T, CMPMODE::GE>(n, x, y, m)", "int64_t", "TWO", lambda x, y: x >= y),
    ("Compare<T, CMPMODE::NE>(n, x, y, m)", "uint8_t", "ONE", lambda x, y: x != y),
    ("Compares<T, CMPMODE::GT>(n, x, 1, m)", "float", "ONE", lambda x, y: x > 1),
    ("CompareScalar<T, CMPMODE::LE>(n, x, 9, m)", "int64_t", "ONE", lambda x, y: x <= 9),
]


@pytest.mark.parametrize(
    ("text", "ctype", "trait", "holds"),
    [
        pytest.param(
            snippet.on_registers(
                f"MaskReg n; R::{c}; R::Select(z, x, y, n); R::StoreAlign(d + 64, n)", t, trait
            ),
            *(t, trait, f),
            id=c,
        )
        for c, t, trait, f in COMPARISONS
    ],
)
def test_compare_makes_the_mask_that_select_follows(run, text, ctype, trait, holds):
    x, y, _ = operands(ctype, trait)
    result = run(text, a=x, b=y, d=packed(BITS))
    expected = np.zeros(256, bool)
    expected[:: 256 // len(x)] = chosen = holds(x, y) & active(BITS, len(x))
    assert np.array_equal(unpacked(result.d[64 * x.itemsize :]), expected)
    assert_starts_with(result.c, np.where(chosen, x, y))


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        (
            snippet(
                "V xh, yh; MaskReg carry; constexpr auto SPLIT = LoadDist::DIST_DINTLV_B32; "
                "R::LoadAlign<T, SPLIT>(x, xh, a); R::LoadAlign<T, SPLIT>(y, yh, b); "
                f"R::{name}(carry, x, x, y, all); R::{name}C(carry, xh, xh, yh, carry, all); "
                "R::StoreAlign<T, StoreDist::DIST_INTLV_B32>(c, x, xh, all)",
                "uint32_t",
            ),
            formula,
        )
        for name, formula in [("Add", np.add), ("Sub", np.subtract)]
    ],
    ids=["add", "sub"],
)
def test_carries_chain_into_64_bit_arithmetic(run, text, formula):
    x, y = np.random.default_rng(0).integers(0, 2**64, (2, 64), np.uint64)
    assert_starts_with(run(text, a=x, b=y).c, formula(x, y))


def tree_sums(x, width):
    x = x.reshape(-1, width)
    while x.shape[1] > 1:
        x = x[:, ::2] + x[:, 1::2]
    return x.ravel()


def extreme(pick, fill):
    def reduced(x, on):
        index = pick(np.where(on, x, fill))
        return np.concatenate([x[[index]], np.array([index], f"u{x.itemsize}").view(x.dtype)])

    return reduced


REDUCTIONS = [
    ("Reduce(r, x, m)", "half", "half", lambda x, on: tree_sums(np.where(on, x, 0), 128)),
    ("ReduceSum(r, x, m)", "int16_t", "int32_t", lambda x, on: np.int32([x[on].sum()])),
    ("Reduce<ReduceType::MAX>(r, x, m)", "float", "float", extreme(np.argmax, -np.inf)),
    ("ReduceMin(r, x, m)", "int64_t", "int64_t", extreme(np.argmin, 1000)),
    ("ReduceDataBlock(r, x, m)", "float", "float", lambda x, on: tree_sums(np.where(on, x, 0), 8)),
    (
        "ReduceMaxWithDataBlock(r, x, m)",
        *("half", "half"),
        lambda x, on: np.where(on, x, -np.inf).reshape(8, 16).max(1),
    ),
    ("PairReduceElem(r, x, m)", "half", "half", lambda x, on: tree_sums(np.where(on, x, 0), 2)),
]


@pytest.mark.parametrize(
    ("text", "ctype", "formula"),
    [
        pytest.param(
            converting(
                f"uint32_t n = p[0]; if (n > 0) m = R::UpdateMask<T>(n); R::{c}", source, result
            ),
            *(source, f),
            id=c,
        )
        for c, source, result, f in REDUCTIONS
    ],
)
def test_reductions_combine_the_active_lanes_as_a_tree(run, text, ctype, formula):
    x = sample(ctype, lanes_of(ctype))
    for count in (0, 21, 1000):
        on = np.arange(len(x)) < count if count else active(BITS, len(x))
        assert_starts_with(run(text, p=[count], a=x, d=packed(BITS)).c, formula(x, on))


HISTOGRAM = "R::LoadAlign(r, (U*)b); R::Histograms<T, U, R::HistogramsBinType::{}, R::HistogramsType::{}>(r, x, m)"  # noqa: E501
LOW_COUNTS = converting(HISTOGRAM.format("BIN0", "FREQUENCY"), "uint8_t", "uint16_t")
HIGH_TOTALS = converting(HISTOGRAM.format("BIN1", "ACCUMULATE"), "uint8_t", "uint16_t")


def test_histograms_add_to_their_register(run):
    x = np.random.default_rng(1).integers(0, 256, 256, np.uint8)
    before = sample("uint16_t", 128)
    counts = np.bincount(x[BITS], minlength=256)
    for text, added in [(LOW_COUNTS, counts[:128]), (HIGH_TOTALS, counts.cumsum()[128:])]:
        result = run(text, a=x, b=before, d=packed(BITS))
        assert_starts_with(result.c, (before + added).astype(np.uint16))
