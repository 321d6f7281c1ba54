"""The lane-wise functions against NumPy and SciPy. docs/high-level.md quotes these bounds."""

import numpy as np
import pytest
from library.cases import (
    BOTH,
    ONLY_950,
    TOO_LITTLE,
    SizedSnippets,
    assert_close,
    at_size,
    run_sized,
    values,
)
from scipy import special
from vector.rig import A2, A5, NUMPY, assert_starts_with, sample, size_of

snippet = SizedSnippets("""
constexpr SinConfig ANY_SINE{SinAlgo::RADIAN_REDUCTION};
constexpr CosConfig ANY_COSINE{CosAlgo::RADIAN_REDUCTION};
constexpr TanhConfig COMPENSATED{TanhAlgo::SUBSECTION_COMPENSATION};
constexpr PowerConfig PRECISE{PowerAlgo::DOUBLE_FLOAT_TECH};
constexpr FmodConfig ITERATED{FmodAlgo::ITERATION_COMPENSATION};
constexpr LogicalOrsConfig LEFT{false, 0};
template <class T>
__aicore__ void Swish(const LocalTensor<T>& dst, const LocalTensor<T>&, uint16_t count, T value) {
  Duplicate(dst, value, count);
}
""")
N = 1003  # neither whole vectors nor whole blocks
INF, NAN = np.inf, np.nan
ENDS = [0, -0.0, INF, -INF, NAN]
random = np.random.default_rng(1)


def spread(low, high, *edges, signed=True):
    """Magnitudes from `low` to `high`, evenly on a log scale, after the edge values."""
    x = np.exp(random.uniform(np.log(low), np.log(high), N))
    x *= random.choice([-1, 1], N) if signed else 1
    x[: len(edges)] = edges
    return x


def gelu(x):
    return x * special.expit(2 * np.sqrt(2 / np.pi) * (x + 0.044715 * x**3))


def faster_gelu_v2(x):
    gap = np.minimum(np.abs(0.7071 * x), 1.769) - 1.769
    return x * (np.copysign(0.5 - 0.1444 * gap**2, x) + 0.5)


ANGLES = spread(1e-3, 65504, *ENDS, np.pi, np.pi / 2, 65504, 1e-30)
WIDE, UNIT = spread(1e-3, 100, *ENDS), spread(1e-3, 1, 0, 1, -1, 1.5, NAN, 0.9999)
FINITE, POSITIVE = (
    spread(1e-3, 8, 0, 100, -100),
    spread(1e-4, 6e4, 0, 1, INF, -1, NAN, signed=False),
)
POLES = spread(1e-2, 30, 0, 1, 2, -1, -2, INF, NAN, 6e4)
BASES, POWERS = spread(0.1, 10, *np.repeat([*ENDS, 1, -1, -2, 0.5], 9)), spread(0.01, 4)
POWERS[:81], POWERS[500:] = np.tile([*ENDS, 3, -3, 2, 0.5], 9), np.round(POWERS[500:])
DIVISORS = spread(0.01, 100, 1, 1, 1, 1, 1, 0, INF, NAN)

# Name: the reference, the inputs, and the bound in float as ulps and as an absolute error.
FUNCTIONS = {
    "Sin": (np.sin, [ANGLES], 3, 0),
    "Cos": (np.cos, [ANGLES], 3, 0),
    "Tan": (np.tan, [ANGLES], 5, 0),
    "Asin": (np.arcsin, [UNIT], 5, 0),
    "Acos": (np.arccos, [UNIT], 5, 0),
    "Atan": (np.arctan, [WIDE], 5, 0),
    "Sinh": (np.sinh, [spread(1e-3, 89, *ENDS)], 5, 0),
    "Cosh": (np.cosh, [spread(1e-3, 89, *ENDS)], 5, 0),
    "Tanh": (np.tanh, [WIDE], 3, 1.2e-7),
    "Asinh": (np.arcsinh, [spread(1e-4, 65504, 0, NAN)], 3, 0),
    "Acosh": (np.arccosh, [1 + spread(1e-3, 65000, 0, NAN, signed=False)], 3, 0),
    "Atanh": (np.arctanh, [UNIT], 3, 0),
    "Erf": (special.erf, [WIDE], 6, 0),
    "Erfc": (special.erfc, [spread(1e-3, 9, *ENDS, 20)], 6, 0),
    "Lgamma": (special.gammaln, [POLES], 5, 3e-6),
    "Digamma": (special.digamma, [POLES], 5, 3e-6),
    "Log2": (np.log2, [POSITIVE], 2, 0),
    "Sign": (np.sign, [np.r_[WIDE[1:], 1e-45]], 0, 0),
    "Fmod": (np.fmod, [WIDE, DIVISORS], 0, 0),
    "GeGLU": (lambda x, gate: x * gelu(gate), [UNIT, FINITE], 5, 1e-7),
    "ReGlu": (lambda x, gate: x * np.maximum(gate, 0), [UNIT, FINITE], 1, 0),
    "Hypot": (
        np.hypot,
        [spread(1e-30, 1e30, *ENDS, NAN, 0), spread(1e-9, 1e9, 0, 1, NAN, INF)],
        2,
        0,
    ),
}
CASES = []


def add(call, host, ctype, reference, inputs, ulps, absolute, chips=BOTH):
    text = snippet(call.replace("@", ctype), host.replace("#", str(size_of(ctype))))
    bound = (ulps, absolute) if ctype == "float" else (1, absolute)
    for chip in chips:
        name = f"{call.split('(')[0].replace('@', '')}-{ctype}-{chip}"
        CASES.append(pytest.param(text, chip, ctype, reference, inputs, *bound, id=name))


def usual(name, leading=""):
    return f"Get{name}MaxMinTmpSize({leading}SHAPE({N}), #, false, most, least)"


UNARY, BINARY = f"(A(@), B(@), TMP, {N})", f"(A(@), B(@), C(@), TMP, {N})"
GELU_SIZES = f"GetGeluMaxMinTmpSize(SHAPE({N}), #, most, least)"
POWER_SIZES = f"GetPowerMaxMinTmpSize(SHAPE({N}), SHAPE({N}), false, #, false, most, least)"
for ctype in ("float", "half"):
    for name, row in FUNCTIONS.items():
        call = name + (UNARY if len(row[1]) == 1 else BINARY)
        add(call, usual(name), ctype, *row, ONLY_950 if name == "Hypot" else BOTH)
    add("Gelu" + UNARY, GELU_SIZES, ctype, gelu, [FINITE], 5, 1e-7)
    faster_gelu = lambda x: x * special.expit(1.702 * x)  # noqa: E731
    add("FasterGelu" + UNARY, GELU_SIZES, ctype, faster_gelu, [FINITE], 5, 1e-7)
    add("FasterGeluV2" + UNARY, GELU_SIZES, ctype, faster_gelu_v2, [FINITE], 5, 2e-7)
    add("Exp<@, 12>" + UNARY, usual("Exp"), ctype, np.exp, [spread(1e-3, 80, *ENDS)], 3, 0)
    add("Power" + BINARY, POWER_SIZES, ctype, np.power, [BASES, POWERS], 16, 0)
    add(
        f"SwiGLU(A(@), B(@), C(@), 1.5f, TMP, {N})",
        f"GetSwiGLUMaxMinTmpSize(SHAPE({N}), #, most, least, false)",
        *(ctype, lambda x, gate: x * gate * special.expit(1.5 * gate), [UNIT, FINITE], 5, 1e-7),
    )
    add(f"Log(A(@), B(@), {N})", "", ctype, np.log, [POSITIVE], 1, 0)
    add(f"ClampMax(A(@), B(@), @(2), {N})", "", ctype, lambda x: np.minimum(x, 2), [WIDE], 0, 0)
    add(f"ClampMin(A(@), B(@), @(2), {N})", "", ctype, lambda x: np.maximum(x, 2), [WIDE], 0, 0)

HUGE = spread(1, 3e38, *ENDS, 65505)
STEEP = [spread(0.5, 2, signed=False), spread(1, 120)]
for row in [
    (f"Log10(A(@), B(@), {N})", "", np.log10, [POSITIVE], 2, 0),
    (f"Silu(A(@), B(@), {N})", "", lambda x: x * special.expit(x), [FINITE], 3, 1e-30),
    (
        f"AscendC::Swish(A(@), B(@), {N}, 2)",
        "",
        lambda x: x * special.expit(2 * x),
        [FINITE],
        3,
        1e-30,
    ),
    (f"Power(A(@), B(@), 2.f, TMP, {N})", POWER_SIZES, np.square, [WIDE], 16, 0),
    (f"Power(A(@), 2.f, B(@), {N})", "", np.exp2, [spread(1e-3, 10, *ENDS)], 8, 0),
]:
    add(*row[:2], "float", *row[2:])
for row in [
    ("Sin<@, false, ANY_SINE>" + UNARY, usual("Sin", "ANY_SINE, "), np.sin, [HUGE], 3, 4e-7),
    ("Cos<@, false, ANY_COSINE>" + UNARY, usual("Cos", "ANY_COSINE, "), np.cos, [HUGE], 3, 4e-7),
    (f"SinCos(D(@), A(@), B(@), TMP, {N})", usual("SinCos", "PLATFORM, "), np.cos, [HUGE], 3, 4e-7),
    ("Tanh<@, false, COMPENSATED>" + UNARY, usual("Tanh"), np.tanh, [WIDE], 4, 0),
    ("Power<@, false, PRECISE>" + BINARY, POWER_SIZES, np.power, STEEP, 6, 0),
    ("Fmod<@, false, ITERATED>" + BINARY, usual("Fmod"), np.fmod, [HUGE, spread(1e-30, 1e9)], 0, 0),
    (
        f"Fma(A(@), B(@), C(@), B(@), TMP, {N})",
        *(usual("Fma", "PLATFORM, "), lambda x, y: x * y + x, [FINITE, UNIT], 0.5, 0),
    ),
]:
    add(*row[:2], "float", *row[2:], ONLY_950)
add("ReGlu" + BINARY, usual("ReGlu"), "bfloat16_t", *FUNCTIONS["ReGlu"])


@pytest.mark.parametrize(
    ("text", "chip", "ctype", "reference", "inputs", "ulps", "absolute"), CASES
)
def test_a_function_is_within_its_bound(run, text, chip, ctype, reference, inputs, ulps, absolute):
    with np.errstate(all="ignore"):
        inputs = [x.astype(NUMPY[ctype]) for x in inputs]
        expected = reference(*(x.astype(np.float64) for x in inputs))
    result = run_sized(run, text, chip, **dict(zip("bc", inputs, strict=False)))
    assert_close(values(result.a, ctype, N), expected, ulps, absolute)
    assert not result.a[N * size_of(ctype) :].any()
    name = text.removeprefix("AscendC::").split("(")[0].split("<")[0]
    assert list(result.report.approximate_calls) == [name]


SIZED = [case.values[0] for case in CASES if case.values[1] == A2 and "sized(" in case.values[0]]
# These share a size function with a form that needs more.
ROOMY = ("Faster", "Gelu", "Power", "Tanh", "Fmod")


@pytest.mark.parametrize("text", [text for text in SIZED if not text.startswith(ROOMY)])
def test_less_than_the_hosts_least_size_is_refused(run, text):
    result = run(text, A5, p=at_size(TOO_LITTLE), faults=True)
    assert result.kinds == ["out-of-bounds"]
    assert "bytes of scratch space, and sharedTmpBuffer has" in result.report.findings[0].message


def whole_power(x, y):
    """As C would give it, wrapping round. A negative exponent truncates."""
    exact = [
        pow(a, b, 2**32) if b >= 0 else a ** (b % 2) if abs(a) == 1 else 0
        for a, b in zip(x.tolist(), y.tolist(), strict=True)
    ]
    return np.array(exact, np.int64).astype(x.dtype)


EXACT = []


def exact(call, reference, ctypes, chips=ONLY_950):
    for ctype in ctypes.split():
        text = snippet(call.replace("@", ctype).replace("#", str(N)))
        for chip in chips:
            EXACT.append(pytest.param(text, chip, ctype, reference, id=f"{text}-{chip}"))


WIDTHS = "int8_t uint16_t int32_t uint64_t"
exact("Xor(A(@), B(@), C(@), #)", np.bitwise_xor, "int16_t uint16_t", BOTH)
exact("Power(A(@), B(@), C(@), #)", whole_power, "int32_t", BOTH)
exact("Power(A(@), B(@), C(@), #)", whole_power, "int8_t uint8_t int16_t uint32_t")
exact("Power(A(@), B(@), 5, #)", lambda x, y: x**5, "int32_t", BOTH)
exact("Sign(A(@), B(@), #)", lambda x, y: np.sign(x), "int64_t")
exact("BitwiseAnd(A(@), B(@), C(@), #)", np.bitwise_and, "uint8_t int64_t")
exact("BitwiseOr(A(@), B(@), C(@), #)", np.bitwise_or, "int32_t")
exact("BitwiseXor(A(@), B(@), C(@), #)", np.bitwise_xor, WIDTHS)
exact("BitwiseNot(A(@), B(@), #)", lambda x, y: ~x, "int8_t uint32_t")
exact("LogicalAnd(A(bool), B(@), C(@), #)", np.logical_and, f"{WIDTHS} float bfloat16_t")
exact("LogicalOr(A(bool), B(@), C(@), #)", np.logical_or, "half")
exact("LogicalXor(A(bool), B(@), C(@), #)", np.logical_xor, "int16_t")
exact("LogicalNot(A(bool), B(@), #)", lambda x, y: x == 0, "float int64_t")
exact("LogicalAnds(A(bool), B(@), @(3), #)", lambda x, y: x != 0, "half uint8_t")
exact("LogicalOrs<LEFT>(A(bool), C(@), B(@), #)", lambda x, y: x != 0, "float")
exact("IsNan(A(bool), B(@), #)", lambda x, y: np.isnan(x), "float half")
exact("IsInf(A(@), B(@), #)", lambda x, y: np.isinf(x).astype(x.dtype), "float half")
exact("IsFinite(A(bool), B(@), #)", lambda x, y: np.isfinite(x), "float bfloat16_t")
exact("Clamp(A(@), B(@), @(1), C(@), #)", lambda x, y: np.minimum(np.maximum(x, 1), y), WIDTHS)
exact(
    "Where(A(@), B(@), @(7), D(bool), #)",
    lambda x, y: np.where(np.arange(N) % 3 == 0, x, x.dtype.type(7)),
    f"{WIDTHS} bfloat16_t",
)
exact(
    "Adds(A(float), D(float), 1.f, #); Axpy(A(float), B(@), @(3), G(uint8_t), #)",
    lambda x, y: np.where(np.isnan(x), np.uint32(0x7FFFFFFF).view("f4"), 3 * x.astype("f4") + 1),
    "half",
    BOTH,
)


@pytest.mark.parametrize(("text", "chip", "ctype", "reference"), EXACT)
def test_an_exact_function(run, text, chip, ctype, reference):
    x, y = sample(ctype, N, 1), sample(ctype, N, 2)
    x[::5], y[::7] = 0, 0
    if not np.issubdtype(x.dtype, np.integer):
        x[:5] = ENDS
    flags = np.arange(N) % 3 == 0 if "Where" in text else np.zeros(1)
    assert_starts_with(run(text, chip, b=x, c=y, d=flags).a, reference(x, y))


IN_PLACE = snippet("Atan(A(float), A(float), 100)")
FAULTS = [
    (IN_PLACE, A5, "operand-overlap", "Atan works in place here"),
    (snippet("Sin(A(float), A(float)[8], 100)"), A5, "operand-overlap", "Sin: dst and src share"),
    (snippet("Silu(A(float), A(float), 100)"), A5, "operand-overlap", "Silu: dst and src share"),
    (snippet("Cos(A(float), B(float), B(uint8_t), 64)"), A5, "operand-overlap", "sharedTmpBuffer"),
    (snippet("Sin(A(float)[1], B(float), 8)"), A5, "misaligned", "Sin"),
    (snippet("Sin(A(int32_t), B(int32_t), 8)"), A2, "unsupported", "Sin does not take int32_t"),
    (snippet("Hypot(A(float), B(float), C(float))"), A2, "unsupported", "Hypot exists on the 950"),
    (snippet("Sin<float, false, ANY_SINE>(A(float), B(float))"), A2, "unsupported", "algorithm"),
    (snippet("Erf(A(half), B(half), -1)"), A5, "invalid-argument", "Erf: count is -1"),
    (
        snippet("TBuf<> rest; pipe.InitBuffer(rest, 112 * 1024); Erf(A(half), B(half), 64)"),
        *(A2, "ub-overflow", "bytes of scratch space, and the free part of UB has 0"),
    ),
]


@pytest.mark.parametrize(("text", "chip", "kind", "words"), FAULTS)
def test_a_fault_names_the_users_call_and_line(run, text, chip, kind, words):
    result = run(text, chip, faults=True)
    assert set(result.kinds) == {kind}
    assert words in result.report.findings[0].message
    assert f"kernel.asc:{snippet.line_of(text)}:" in str(result.report.findings[0])


def test_a_function_in_place_gives_its_values(run):
    x = sample("float", 100)
    result = run(IN_PLACE, A5, a=x, faults=True)
    assert_close(values(result.a, "float", 100), np.arctan(x.astype(float)), 5)


PARTLY_WRITTEN = snippet(
    "Adds(G(float), B(float), 0.f, 5); Atan(G(float)[64], G(float), 64); "
    "Adds(A(float), G(float)[64], 0.f, p[0])"
)


def test_never_written_lanes_spoil_only_themselves(run):
    assert run(PARTLY_WRITTEN, A5, p=[5]).kinds == []
    assert run(PARTLY_WRITTEN, A5, p=[6], faults=True).kinds == ["uninitialized"]


OWN = snippet("Swish(A(float), B(float), 8, 5.f)")


def test_a_kernels_own_function_of_the_same_name_is_chosen(run):
    assert_starts_with(run(OWN, A5).a, np.full(8, 5, np.float32))
