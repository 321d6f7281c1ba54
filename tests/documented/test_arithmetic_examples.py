"""The examples of the pages on memory-based arithmetic, logic, casts and fills."""

import numpy as np
from documented.examples import Examples, assert_result, eighths
from vector.rig import A5, CHIPS, Snippets, sample

snippet = Snippets("""
uint64_t kAll[] = {UINT64_MAX, UINT64_MAX};
constexpr BinaryConfig kScalarFirst{0};
constexpr DivConfig kCompensated{DivAlgo::DIFF_COMPENSATION};
#define PRECISE(Name) constexpr Name##Config k##Name{Name##Algo::PRECISION_1ULP_FTZ_FALSE};
PRECISE(Exp) PRECISE(Ln) PRECISE(Sqrt) PRECISE(Rsqrt) PRECISE(Reciprocal)
""")
example = Examples(snippet)
N = 384
UNARY, BINARY = "{1, 1, 8, 8}", "{1, 1, 1, 8, 8, 8}"
f16, f32 = np.float16, np.float32
h, k, m = (eighths(f16, N, seed) for seed in range(3))
positive = abs(k) + f16(0.25)
i, j = (sample("int16_t", N, seed) for seed in range(2))
HALVES, SHORTS = "C(half), A(half)", "C(int16_t), A(int16_t)"


def in_every_form(page, start, strides, expected, lanes=128, **keywords):
    """`start` is the call up to its count or mask."""
    repeats = f"{N // lanes}, {strides}"
    for form, rest in (
        ("count", N),
        ("lanes", f"{lanes}, {repeats}"),
        ("bits", f"kAll, {repeats}"),
    ):
        example(f"{page} {form}", f"{start}, {rest})", expected, **keywords)


def relu(x):
    return np.maximum(x, 0)


for name, formula in {"Abs": abs, "Relu": relu}.items():
    in_every_form(name, f"{name}({HALVES}", UNARY, formula(h), a=h)
for name, formula in {
    "Exp": np.exp,
    "Ln": np.log,
    "Sqrt": np.sqrt,
    "Rsqrt": lambda x: x**-0.5,
    "Reciprocal": np.reciprocal,
}.items():
    exact = formula(positive.astype(float))
    in_every_form(name, f"{name}({HALVES}", UNARY, exact.astype(f16), a=positive)
    code = f"{name}<float, k{name}>(C(float), A(float), {N})"
    example(f"{name} configured", code, exact.astype(f32), [A5], a=positive.astype(f32))
in_every_form("Not", f"Not({SHORTS}", UNARY, ~i, a=i)
example("Neg", f"Neg({HALVES}, {N})", -h, [A5], a=h)

OPERATIONS = {"Add": np.add, "Sub": np.subtract, "Mul": np.multiply, "Div": np.divide}
OPERATIONS |= {"Max": np.maximum, "Min": np.minimum, "And": np.bitwise_and, "Or": np.bitwise_or}
for name, formula in OPERATIONS.items():
    ctype, a, b = ("half", h, positive) if name == "Div" else ("int16_t", i, j)
    to, x, y = (f"{tensor}({ctype})" for tensor in "CAB")
    in_every_form(name, f"{name}({to}, {x}, {y}", BINARY, formula(a, b), a=a, b=b)
    if name in ("Add", "Mul", "Max", "Min"):
        in_every_form(f"{name}s", f"{name}s({to}, {x}, {ctype}(7)", UNARY, formula(a, 7), a=a)
    on_950 = {"chips": [A5], "a": a, "b": b}
    start = f"{name}s({to}, {x}, {y}[0]"
    in_every_form(f"{name}s by an element", start, UNARY, formula(a, b[0]), **on_950)
    start = f"{name}s<BinaryDefaultType, true, kScalarFirst>({to}, {x}[0], {y}"
    in_every_form(f"{name}s of an element", start, UNARY, formula(a[0], b), **on_950)
for sign, formula in zip("+-*/", OPERATIONS.values(), strict=False):
    code = f"auto to = buffers[2].Get<half>({N}); to = A(half) {sign} B(half)"
    example(f"operator{sign}", code, formula(h, positive), a=h, b=positive)
code = f"Div<float, kCompensated>(C(float), A(float), B(float), {N})"
wide, divisors = h.astype(f32), positive.astype(f32)
example("Div configured", code, wide / divisors, [A5], a=wide, b=divisors)
in_every_form("LeakyRelu", f"LeakyRelu({HALVES}, half(0.25)", UNARY, np.maximum(h, h / 4), a=h)
example("Prelu", f"Prelu({HALVES}, B(half), {N})", np.where(h < 0, h * k, h), [A5], a=h, b=k)
big = sample("int32_t", N) << 20
product = (big.astype(np.int64) * big[::-1]).view(np.int32).reshape(N, 2)
code = f"Mull(C(int32_t), C(int32_t)[{N}], A(int32_t), B(int32_t), {N})"
example("Mull", code, product.T, [A5], a=big, b=big[::-1])

for name, formula in {"ShiftLeft": np.left_shift, "ShiftRight": np.right_shift}.items():
    in_every_form(name, f"{name}({SHORTS}, int16_t(3)", UNARY, formula(i, 3), a=i)
    code = f"{name}({SHORTS}, B(int16_t), {N})"
    example(f"{name} by a tensor", code, formula(i, j % 7), [A5], a=i, b=j % 7)
code = f"ShiftRight({SHORTS}, int16_t(2), kAll, 3, {UNARY}, false)"
example("ShiftRight with roundEn", code, i >> 2, a=i)

# ---- Compound calls.

for name, expected in {
    "AddRelu": relu(h + k),
    "SubRelu": relu(h - k),
    "MulAddDst": h * k + m,
    "FusedMulAdd": h * m + k,
    "MulAddRelu": relu(h * m + k),
}.items():
    in_every_form(name, f"{name}({HALVES}, B(half)", BINARY, expected, a=h, b=k, c=m)
in_every_form("Axpy", f"Axpy({HALVES}, half(3)", UNARY, 3 * h + m, a=h, c=m)
sums = m.astype(f32)
start = "Axpy(C(float), A(half), half(3)"
in_every_form("Axpy widening", start, "{1, 1, 8, 4}", 3 * h + sums, 64, a=h, c=sums)
start, strides = "MulAddDst(C(float), A(half), B(half)", "{1, 1, 1, 8, 4, 4}"
in_every_form("MulAddDst widening", start, strides, h * k + sums, 64, a=h, b=k, c=sums)
NARROWING = "{1, 1, 1, 4, 8, 8}"
x, y = (i % 11 - 5).astype(f16), (j % 11 - 5).astype(f16)
for name, expected in {
    "AddReluCast": relu(x + y),
    "SubReluCast": relu(x - y),
    "MulCast": x * y,
}.items():
    start = f"{name}(C(int8_t), A(half), B(half)"
    in_every_form(name, start, NARROWING, expected.astype(np.int8), a=x, b=y)
x, y = i.astype(np.int32), j.astype(np.int32)
start = "SetDeqScale(half(0.25)); AddDeqRelu(C(half), A(int32_t), B(int32_t)"
in_every_form("AddDeqRelu", start, NARROWING, relu((x + y) / 4).astype(f16), 64, a=x, b=y)
example("AbsSub", f"AbsSub({HALVES}, B(half), {N})", abs(h - k), [A5], a=h, b=k)
code = f"ExpSub(C(float), A(half), B(half), {N})"
example("ExpSub", code, np.exp((h - k).astype(float)).astype(f32), [A5], a=h, b=k)
on_950 = {"chips": [A5], "a": wide, "b": divisors}
code = f"MulsCast(C(half), A(float), B(float)[0], {N})"
example("MulsCast", code, h * positive[0], **on_950)
code = "MulsCast<BinaryDefaultType, BinaryDefaultType, kScalarFirst>"
example("MulsCast", f"{code}(C(half), B(float)[0], A(float), {N})", h * positive[0], **on_950)

# ---- Casts.

start = "Cast(C(int32_t), A(half), RoundMode::CAST_CEIL"
in_every_form("Cast", start, "{1, 1, 8, 4}", np.ceil(h).astype(np.int32), 64, a=h)
nibbles = np.floor(h).astype(np.int8).view(np.uint8) % 16
start = "Cast<int4b_t, half>(C(int8_t).ReinterpretCast<int4b_t>(), A(half), RoundMode::CAST_FLOOR"
in_every_form("Cast to int4b_t", start, "{1, 1, 2, 8}", nibbles[::2] | nibbles[1::2] << 4, a=h)
code = f"Truncate<half, RoundMode::CAST_FLOOR>({HALVES}, {N})"
example("Truncate", code, np.floor(h), [A5], a=h)
code = f"SetDeqScale(half(0.5)); Cast(C(half), A(int32_t), RoundMode::CAST_NONE, {N})"
example("SetDeqScale half", code, (x / 2).astype(f16), a=x)
# Each block of sources fills one half of a block of results.
rows, blank = i.reshape(-1, 16), np.zeros((N // 16, 16), int)
code = "SetDeqScale(1.0f, 5, true); "
code += f"CastDequant<int8_t, int16_t, false, false>(C(int8_t), A(int16_t), {N})"
example("SetDeqScale float", code, np.hstack([rows + 5, blank]).astype(np.int8), a=i)
TABLE = (
    "float scales[16]; int16_t offsets[16]; bool signs[16] = {}; "
    "for (int n = 0; n < 16; ++n) scales[n] = 2, offsets[n] = n; "
    "SetDeqScale<uint64_t>(D(uint64_t), VdeqInfo(scales, offsets, signs))"
)
expected = np.hstack([blank, relu(2 * rows + np.arange(16))]).astype(np.uint8)
start = f"{TABLE}; CastDequant<uint8_t, int16_t>(C(uint8_t), A(int16_t)"
in_every_form("CastDequant", start, UNARY, expected, a=i)

# ---- Fills, and the mask register.

in_every_form("Duplicate", "Duplicate(C(half), half(2.5)", "1, 8", np.full(N, 2.5, f16))
code = f"Duplicate<half>({HALVES}, {N})"
example("Duplicate an element", code, np.full(N, positive[0]), [A5], a=positive)
start = "CreateVecIndex(C(int16_t), int16_t(-3)"
in_every_form("CreateVecIndex", start, "1, 8", np.arange(N, dtype=np.int16) - 3)
example("Brcb", f"Brcb({HALVES}, 3, {{1, 8}})", np.repeat(h[:24], 16), a=h)
ADD = f"Add<half, false>({HALVES}, B(half), MASK_PLACEHOLDER, 1, {BINARY})"
for page, code, count in [
    ("SetMaskNorm", f"SetMaskNorm(); SetVectorMask<half>(1, UINT64_MAX); {ADD}; ResetMask()", 65),
    ("SetVectorMask", f"SetVectorMask<half, MaskMode::NORMAL>(40); {ADD}; ResetMask()", 40),
    ("ResetMask", f"SetVectorMask<half>(40); ResetMask(); {ADD}", 128),
]:
    example(page, code, (h + k)[:count], CHIPS, a=h, b=k)
COUNTING = (
    "SetMaskCount(); SetVectorMask<half, MaskMode::COUNTER>(300); {}; SetMaskNorm(); ResetMask()"
)
example("SetMaskCount", COUNTING.format(ADD), (h + k)[:300], a=h, b=k)
code = COUNTING.format(f"Adds<half, false>({HALVES}, half(2), 300)")
example("SetMaskCount with a count", code, h[:300] + 2, a=h)


@example.parametrize
def test_example(run, text, chip, tensors, expected):
    assert_result(run(text, chip, **tensors).c, expected)
