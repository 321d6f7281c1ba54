"""The quantisation calls. Scales are powers of two and offsets whole, so each result is exact."""

import ml_dtypes
import numpy as np
import pytest
from library.cases import BOTH, ONLY_950, SizedSnippets, run_sized
from vector.rig import A2, NUMPY, assert_starts_with, sample

M, N = 40, 64
snippet = SizedSnippets("""
template <int policy, int axis>
constexpr QuantizeConfig QUANTIZE{QuantizePolicy(policy), true, RoundMode::CAST_FLOOR, axis};
template <int policy, int axis>
constexpr DequantizeConfig DEQUANTIZE{DequantizePolicy(policy), false, axis};
template <int policy, int axis>
constexpr AntiQuantizeConfig ANTI{AntiQuantizePolicy(policy), true, axis};
constexpr AscendQuantConfig OLD_QUANT{true, 1};
constexpr AscendDeQuantConfig OLD_DEQUANT{false, 0};
constexpr AscendAntiQuantConfig OLD_ANTI{true, true, 0};
constexpr auto BY_TOKEN = AscendQuantPolicy::PER_TOKEN;
constexpr auto BY_ROWS = AscendDeQuantPolicy::PER_GROUP;
constexpr auto BY_GROUP = AscendAntiQuantPolicy::PER_GROUP;
template <class T>
LocalTensor<T> first(LocalTensor<T> all, uint32_t count) { all.SetSize(count); return all; }
""")
SHAPE = f"SHAPE({M}, {N})"
HOSTS = {
    "quantize": f"GetAscendQuantMaxMinTmpSize({SHAPE}, 2, most, least)",
    "dequantize": f"GetAscendDequantMaxMinTmpSize({SHAPE}, 4, most, least)",
    "anti": f"GetAscendAntiQuantMaxMinTmpSize({SHAPE}, {SHAPE}, 0, "
    "ge::DataType(2), ge::DataType(1), most, least)",
}
# How many rows and columns share a scale.
TENSOR, CHANNEL, TOKEN, ALONG, DOWN = (M, N), (M, 1), (1, N), (1, 32), (32, 1)
SCALINGS = []


def scaling(kind, call, types, shared, chips=ONLY_950, rounding=np.rint):
    dst, src, scale = types.split()
    call = call.replace("DST", f"A({dst})").replace("SRC", f"first(B({src}), {M * N})")
    call = call.replace("SCALE", f"C({scale})").replace("OFFSET", f"D({scale})")
    text = snippet(call, HOSTS[kind])
    for chip in chips:
        row = (text, chip, kind, dst, src, scale, shared, rounding)
        SCALINGS.append(pytest.param(*row, id=f"{call.split('(')[0]}-{types}-{shared}-{chip}"))


for policy, axis, shared in [
    (0, 1, TENSOR),
    (1, 1, CHANNEL),
    (2, 1, TOKEN),
    (3, 1, ALONG),
    (3, 0, DOWN),
]:
    factors, size = "2.f, 1.f" if shared == TENSOR else "SCALE, OFFSET", f"{{{M}, {N}, 32}}"
    call = f"Quantize<QUANTIZE<{policy}, {axis}>>(DST, SRC, TMP, {factors}, {size})"
    scaling("quantize", call, "int8_t half float", shared, rounding=np.floor)
    call = f"Dequantize<DEQUANTIZE<{policy}, {axis}>>(DST, SRC, {factors}, TMP, {size})"
    scaling("dequantize", call, "bfloat16_t int32_t bfloat16_t", shared)
    call = f"AntiQuantize<ANTI<{policy}, {axis}>>(DST, SRC, {factors}, TMP, {size})"
    scaling("anti", call, "half int8_t half", shared)
COUNTED = f"{{{M}, {N}, {M * N}, 32}}"
for row in [
    (
        "quantize",
        f"AscendQuant(DST, SRC, TMP, 2.f, 1.f, {M * N})",
        "int8_t half half",
        TENSOR,
        BOTH,
    ),
    ("quantize", "AscendQuant(DST, SRC, 2.f, 1.f)", "int8_t float float", TENSOR, BOTH),
    (
        "quantize",
        f"AscendQuant(DST, SRC, TMP, SCALE, OFFSET, {N}, {N}, {M * N})",
        "int8_t float float",
        CHANNEL,
        BOTH,
    ),
    ("quantize", "AscendQuant(DST, SRC, TMP, 2.f, 1.f)", "fp8_e4m3fn_t float float", TENSOR),
    (
        "quantize",
        "AscendQuant<int8_t, half, half, false, OLD_QUANT, BY_TOKEN>(DST, SRC, "
        f"TMP, SCALE, OFFSET, {COUNTED})",
        "int8_t half half",
        TOKEN,
    ),
    (
        "dequantize",
        f"AscendDequant(DST, SRC, SCALE, TMP, {{{M}, {N}, {N}}})",
        "float int32_t bfloat16_t",
        CHANNEL,
        BOTH,
    ),
    (
        "dequantize",
        f"AscendDequant(DST, SRC, SCALE, TMP, {{1, {M * N}, {N}}})",
        "half int32_t uint64_t",
        CHANNEL,
        BOTH,
    ),
    (
        "dequantize",
        f"AscendDequant(DST, SRC, first(SCALE, {N}))",
        "float int32_t float",
        CHANNEL,
        BOTH,
    ),
    (
        "dequantize",
        f"AscendDequant(DST, SRC, 2.f, {{{M}, {N}, {N}}})",
        "bfloat16_t int32_t float",
        TENSOR,
        BOTH,
    ),
    (
        "dequantize",
        "AscendDequant<half, float, float, OLD_DEQUANT, BY_ROWS>(DST, SRC, "
        f"SCALE, OFFSET, TMP, {COUNTED})",
        "half float float",
        DOWN,
    ),
    (
        "anti",
        f"AscendAntiQuant<int8_t, half, false>(DST, SRC, OFFSET, SCALE, TMP, {M}, "
        f"{{2, {N}, 2, {N}}})",
        "half int8_t half",
        (20, 1),
        BOTH,
    ),
    (
        "anti",
        "AscendAntiQuant<int8_t, bfloat16_t, true>(DST, SRC, OFFSET, SCALE, TMP, "
        f"{N}, {{{M}, 4, {M}, 4}})",
        "bfloat16_t int8_t bfloat16_t",
        (1, 16),
        BOTH,
    ),
    (
        "anti",
        f"AscendAntiQuant<int8_t, half, false>(DST, SRC, half(1), half(2), {M})",
        "half int8_t half",
        TENSOR,
        BOTH,
    ),
    (
        "anti",
        "AscendAntiQuant<float, fp8_e5m2_t, float, OLD_ANTI, BY_GROUP>(DST, SRC, "
        f"SCALE, OFFSET, TMP, {COUNTED})",
        "float fp8_e5m2_t float",
        ALONG,
    ),
]:
    scaling(*row)


@pytest.mark.parametrize(
    ("text", "chip", "kind", "dst", "src", "scale", "shared", "rounding"), SCALINGS
)
def test_a_scaling(run, text, chip, kind, dst, src, scale, shared, rounding):
    random = np.random.default_rng(0)
    x = (random.integers(-200, 200, (M, N)) / (4 if kind == "quantize" else 2)).astype(NUMPY[src])
    shape = (-(-M // shared[0]), N // shared[1])
    scales, offsets = 2.0 ** random.integers(-1, 3, shape), random.integers(0, 5, shape)
    if shared == TENSOR:
        scales[:], offsets[:] = 2, 1
    stored = scales.astype(NUMPY[scale])
    if scale == "uint64_t":
        stored = scales.astype(np.float32).view(np.uint32) + np.uint64(5 << 32)
    result = run_sized(run, text, chip, b=x, c=stored, d=offsets.astype(NUMPY[scale]))
    scales, offsets = (np.kron(a, np.ones(shared))[:M] for a in (scales, offsets))
    x = x.astype(float)
    y = {
        "quantize": x * scales + offsets,
        "dequantize": x * scales,
        "anti": (x + offsets) * scales,
    }[kind]
    if dst == "int8_t":
        y = rounding(y).clip(-128, 127)
    assert_starts_with(result.a, y.astype(NUMPY[dst]))


def nibbles(codes):
    codes = codes.view(np.uint8).ravel() & 15
    return codes[::2] | codes[1::2] << 4


FROM_INT4 = snippet(
    "AscendAntiQuant<int4b_t, half, false>(A(half), first(B(int4b_t), "
    f"{M * N}), C(half), G(uint8_t), {M})"
)
FROM_FLOAT4 = snippet(
    "AscendAntiQuant<fp4x2_e2m1_t, half, true>(A(half), "
    f"first(B(fp4x2_e2m1_t), {M * N // 2}), C(fp8_e8m0_t), {N})"
)
TO_FLOAT4 = snippet(
    f"Quantize<QUANTIZE<3, 1>>(A(fp4x2_e2m1_t), B(half), C(half), 0.f, {{{M}, {N}, 32}})"
)


@pytest.mark.slow
def test_four_bit_integers(run):
    whole, scales = (sample("int8_t", (M, N)) >> 4), np.arange(N).astype(np.float16)
    assert_starts_with(run(FROM_INT4, A2, b=nibbles(whole), c=scales).a, whole * scales)


def test_four_bit_floats(run):
    small = sample("float", (M, N)).clip(-6, 6).astype(ml_dtypes.float4_e2m1fn)
    powers = np.arange(2 * M).reshape(M, 2) % 5 - 2
    wide = (small.astype(float) * (2.0**powers).repeat(32, 1)).astype(np.float16)
    exponents = (powers + 127).astype(np.uint8)
    assert_starts_with(run(FROM_FLOAT4, *ONLY_950, b=nibbles(small), c=exponents).a, wide)
    inverses = (2.0**-powers).astype(np.float16)
    assert_starts_with(run(TO_FLOAT4, *ONLY_950, b=wide, c=inverses).a, nibbles(small))
