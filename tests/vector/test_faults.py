"""What the vector calls refuse or report, each beside the nearest use that is right."""
# A table row stays on one line.
# ruff: noqa: E501

import numpy as np
import pytest
from vector.rig import A2, A5, Snippets, sample

snippet = Snippets("using F = float; constexpr auto BY_BITS = SELMODE::VSEL_TENSOR_TENSOR_MODE;")

# The first 64 floats of G are written, and the rest are garbage.
HALF_WRITTEN = "Duplicate(G(F), 1, 64);"
SORTED = (
    "MrgSort4Info info; info.validBit = 3; info.elementLengths[0] = info.elementLengths[1] = 8;"
)

# A finding's kind; then each snippet with its chip and some words of the message.
FAULTS = {
    "unsupported": [
        ("Add(C(bfloat16_t), A(bfloat16_t), B(bfloat16_t), 8)", A2, "it takes int16_t, int32_t"),
        ("Max(C(uint32_t), A(uint32_t), B(uint32_t), 8)", A2, "does not take uint32_t"),
        ("Add(C(int8_t), A(int8_t), B(int8_t), 8, 1, {})", A5, "only in its count form"),
        ("ExpSub(C(F), A(F), B(F), 8)", A2, "ExpSub exists on the 950"),
        ("Scatter(C(F), A(F), D(uint32_t), 0, 1)", A2, "Scatter exists on the 950"),
        ("Adds(C(F), 1.0f, A(F), 8)", A2, "left operand"),
        ("Copy(C(F), A(F), 8)", A2, "with a count"),
        ("Cast(C(int32_t), A(F), RoundMode::CAST_NONE, 8)", A2, "does not take CAST_NONE"),
        ("Cast(C(int8_t), A(F), RoundMode::CAST_RINT, 8)", A5, "float to int16_t"),
        ("Compare(C(uint8_t), A(int32_t), B(int32_t), CMPMODE::LT, 64)", A2, "only CMPMODE::EQ"),
        ("Select(C(int32_t), D(uint8_t), A(int32_t), B(int32_t), BY_BITS, 8)", A2, "half, float"),
        ("Transpose(C(F), A(F))", A2, "16 by 16"),
        ("Sort(C(F), A(F), 32)", A2, "SortConfig"),
    ],
    "not-modelled": [
        ("MmadMx<F, half, half>(C(F), A(half), B(half), 0)", A2, "MmadMx"),
        ("Cast(C(hifloat8_t), A(F), RoundMode::CAST_ROUND, 8)", A5, "element type"),
    ],
    "field-overflow": [
        ("Adds(C(F), A(F), 1, 64, 256, {})", A2, "repeatTime 256 does not fit 8 bits and becomes 0"),
        ("Abs(C(F), A(F), 64, 1, {1, 1, 8, 264})", A2, "src's repeat stride 264"),
        ("Copy(C(F), A(F), 64, 1, {1, 1, 4096, 8})", A2, "12 bits"),
        ("Sort32(C(F), A(F), B(uint32_t), 257)", A2, "becomes 1"),
    ],
    "invalid-argument": [
        ("Abs(C(F), A(F), -1)", A2, "count is -1"),
        ("Abs(C(F), A(F), 64, 1, {0, 1, 8, 8})", A2, "block stride of 0"),
        ("SetMaskCount(); Abs<F, false>(C(F), A(F), 0, 1, {})", A2, "counter mode"),
        ("SetMaskCount(); WholeReduceSum(C(F), A(F), INT32_MAX, 1, 0, 1, 0)", A2, "counter mode"),
        ("ShiftLeft(C(int16_t), A(int16_t), 17, 8)", A2, "0..16"),
        ("Cast(C(int4b_t), A(half), RoundMode::CAST_RINT, 7)", A2, "pairs"),
        ("Cast(C(half), A(int32_t), RoundMode::CAST_NONE, 8)", A2, "SetDeqScale"),
        ("Compare(C(uint8_t), A(F), B(F), CMPMODE::LT, 100)", A2, "last 36 are skipped"),
        ("Select(C(F), D(uint8_t), A(F), 0.0f, BY_BITS, 8)", A2, "takes a scalar with"),
        ("Scatter(C(F), A(F), D(uint32_t), 0, 2)", A5, "two lanes"),
        (SORTED + "info.validBit = 5; MrgSort(C(F), {A(F), B(F), A(F), B(F)}, info)", A2, "validBit"),
        (SORTED + "info.elementLengths[1] = 4096; MrgSort(C(F), {A(F), B(F), {}, {}}, info)", A2, "0..4095"),
        (SORTED + "info.repeatTimes = 2; MrgSort(C(F), {A(F), B(F), {}, {}}, info)", A2, "merges once"),
        ("Sum(C(F), A(F), {2, 10, 10})", A2, "multiple of 32"),
    ],
    "misaligned": [
        ("Max(C(F), A(F), A(F)[4], 8)", A2, "src1"),
        ("Abs(C(F)[1], A(F), 0, 1, {})", A2, "dst"),
        ("BlockReduceSum(C(half)[4], A(half), 1, 128, 1, 1, 8)", A2, "dst"),
        ("Duplicate(D(uint32_t), 3, 8); Gather(C(F), A(F), D(uint32_t), 0, 8)", A2, "count bytes"),
    ],
    "out-of-bounds": [
        ("Duplicate(A(F)[49152], 0, 0, 1, 1, 8)", A2, "Duplicate"),
        ("Abs(C(F), A(F), 64, 2, {1, 1, 8, 255}); Abs(C(F), A(F), 4097)", A2, "Abs"),
        ("D(uint32_t).SetValue(5, -4); Gather(C(F), A(F), D(uint32_t), 0, 8)", A2, "srcOffset[5]"),
        ("auto tmp = G(uint8_t); tmp.SetSize(32); SoftMax(C(F), A(F), tmp, {}, {1, 8, 1, 8})", A2, "scratch"),
    ],
    "operand-overlap": [
        ("Max(A(F), A(F), A(F)[8], 56)", A2, "without being the same"),
        ("Abs(A(F)[64], A(F), 128)", A2, "repeat 1 reads"),
        ("Cast(A(F), A(half), RoundMode::CAST_NONE, 128)", A2, "repeat 1 reads"),
        ("Add(C(F), C(F), A(F), 64, 2, {1, 1, 1, 0, 0, 8})", A2, "as src0"),
        ("Sub(A(F), A(F), A(F), 64, 1, {1, 1, 0, 8, 8, 0})", A2, "src1"),
        ("Gather(A(F), A(F), D(uint32_t), 0, 8)", A2, "apart"),
        (SORTED + "MrgSort(A(F), {A(F), B(F), {}, {}}, info)", A2, "src1"),
        ("Sigmoid(A(F), A(F), 8)", A2, "does not promise"),
    ],
    "ub-overflow": [
        (
            "TBuf<> rest; pipe.InitBuffer(rest, 112 * 1024); Select(C(F), D(uint8_t), A(F), B(F), BY_BITS, 8)",
            A2, "top 8192 bytes",
        ),
    ],
    "uninitialized": [
        (HALF_WRITTEN + "Add(C(F), A(F), G(F), 65)", A2, "Add reads"),
        ("Axpy(G(F), A(F), 2.0f, 8); Abs(C(F), G(F), 8)", A2, "Axpy reads"),
        ("Muls(C(F), G(F), 0, 8)", A2, "Muls reads"),
        ("Adds(C(F), A(F), G(F), 8)", A5, "Adds reads"),
        ("Select(C(F), D(uint8_t), A(F), G(F), BY_BITS, 8)", A2, "Select reads"),
        ("Select(C(F), G(uint8_t), A(F), B(F), BY_BITS, 8)", A2, "Select reads"),
        (HALF_WRITTEN + "Compare(C(uint8_t), A(F), G(F), CMPMODE::LT, 128)", A2, "Compare reads"),
        (HALF_WRITTEN + "ReduceSum(C(F), G(F), D(F), 65)", A2, "ReduceSum reads"),
        (HALF_WRITTEN + "WholeReduceMax(C(F), G(F), 1, 2, 1, 1, 8)", A2, "WholeReduceMax reads"),
        ("ReduceMax(C(F), A(F), A(F), 128)", A2, "ReduceMax left them undefined"),
        (HALF_WRITTEN + "Sort32(C(F), G(F)[64], B(uint32_t), 1)", A2, "Sort32 reads"),
        (HALF_WRITTEN + SORTED + "MrgSort(C(F), {G(F)[50], B(F), {}, {}}, info)", A2, "MrgSort reads"),
        ("Gather(C(F), G(F), D(uint32_t), 0, 8)", A2, "Gather reads"),
        ("Brcb(C(F), G(F), 1, {})", A2, "Brcb reads"),
        ("Transpose(C(half), G(half))", A2, "Transpose reads"),
    ],
}  # fmt: skip

RIGHT = [
    "UnaryRepeatParams params{1, 1, 8, 264}; params.srcRepStride = std::min<uint8_t>(params.dstRepStride, 7);"
    "Abs(C(F), A(F), 64, 2, params)",
    "Abs(A(F), A(F)[64], 256)",
    "Max(A(F), A(F), A(F)[8], 64, 4, {2, 2, 2, 16, 16, 16})",
    "Cast(A(half), A(F), RoundMode::CAST_NONE, 256)",
    "Cast(A(F), A(half)[256], RoundMode::CAST_NONE, 256)",
    "WholeReduceSum(A(F), A(F), 64, 20, 1, 1, 8)",
    "ReduceSum(A(F), A(F), A(F), 1000); ReduceMax(B(F), B(F), B(F), 8, true)",
    "BlockReduceSum(C(half)[8], A(half), 1, 128, 1, 1, 8)",
    "Abs(C(F), A(F), 0); Sort32(C(F), A(F), B(uint32_t), 0); ReduceSum(C(F), A(F), G(F), 0)",
    # Garbage that goes nowhere.
    HALF_WRITTEN + "Exp(G(F), G(F), 128); Add(C(F), A(F), G(F), 64)",
    HALF_WRITTEN + "Add(C(F), A(F), G(F)[56], 8, 1, {})",
    "Muls(C(int32_t), G(int32_t), 0, 8); And(C(int16_t), G(int16_t), D(int16_t), 8)",
    "Select(C(F), D(uint8_t), G(F), A(F), BY_BITS, 128)",
    HALF_WRITTEN + "Compare(G(uint8_t)[1024], A(F), G(F)[56], CMPMODE::LT, 64);"
    "Select(C(F), G(uint8_t)[1024], A(F), B(F), BY_BITS, 8)",
    HALF_WRITTEN + "ReduceMax(C(F), G(F)[56], G(F)[512], 8); BlockReduceSum(D(F), G(F)[56], 1, 8, 1, 1, 8)",
    "Sort32(G(F)[512], A(F), G(uint32_t), 1); uint64_t kept;"
    "GatherMask(C(F), G(F)[512], 1, false, 0, {1, 1, 8, 0}, kept)",
    HALF_WRITTEN + SORTED + "MrgSort(G(F)[512], {G(F)[50], B(F), {}, {}}, info); Abs(C(F), G(F)[512], 14)",
    HALF_WRITTEN + "SoftMax(G(F)[512], G(F), SoftMaxTiling(), {1, 72, 1, 64}); Abs(C(F), G(F)[512], 64)",
]  # fmt: skip


@pytest.mark.parametrize(
    ("kind", "text", "chip", "words"),
    [(kind, snippet(text), *rest) for kind, rows in FAULTS.items() for text, *rest in rows],
)
def test_faults(run, kind, text, chip, words):
    out = run(text, chip, faults=True, a=sample("float", 256))
    assert out.kinds[:1] == [kind]
    message = str(out.report.findings[0])
    assert words in message
    assert f"kernel.asc:{snippet.line_of(text)}:" in message


@pytest.mark.parametrize("text", [snippet(text) for text in RIGHT])
def test_right_uses_have_no_findings_and_the_same_values_without_checks(run, text):
    a = sample("float", 2048)
    checked, unchecked = run(text, a=a), run(text, a=a, checks=False)
    for tensor in "abcd":
        np.testing.assert_array_equal(getattr(checked, tensor), getattr(unchecked, tensor))


# Each takes its numbers from p, and X, Y and Z start anywhere.
ANYWHERE = "auto X = A(F)[p[0]]; auto Y = B(F)[p[1]]; auto Z = C(F)[p[2]]; auto U = D(uint32_t)[p[0]]; uint64_t kept; if (p[3] & 1) SetMaskCount();"
WILD = [
    snippet(ANYWHERE + call)
    for call in [
        "MulAddDst(Z, X, Y, p[4], p[5], {p[6], p[7], p[8], p[9], p[10], p[11]})",
        "Cast(Z.ReinterpretCast<half>(), X, RoundMode::CAST_ODD, p[4], p[5], {p[6], p[7], p[8], p[9]})",
        "Compare(U.ReinterpretCast<uint8_t>(), X, Y, CMPMODE::LT, p[4], p[5], {1, p[6], p[7], 8, p[8], p[9]})",
        "Select(Z, U, X, Y, SELMODE(p[11] & 2), p[4], p[5], {p[6], p[7], 1, p[8], p[9], 8})",
        "Copy(Z, X, p[4], p[5], {p[6], p[7], p[8], p[9]}); Brcb(Z, Y, p[5], {p[10], p[11]})",
        "WholeReduceMin(Z, X, p[4], p[5], p[6], p[7], p[8]); ReduceMax(Z, X, Y, p[4], p[5], p[8], true)",
        "GatherMask(Z, X, U, p[3] & 2, p[4], {p[6], p[5], p[7], p[8]}, kept); Gather(Z, X, U, p[9], p[4], p[5], p[10])",
        "Sort<F, true>(Z, X, U, Y, p[5]); Extract(X, U, Z, p[6]); Sum(Z, X, {uint32_t(p[5]), uint32_t(p[4]), uint32_t(p[7])})",
    ]
]  # fmt: skip


@pytest.mark.parametrize("text", WILD)
def test_wild_arguments_are_findings_and_never_crashes(run, text):
    random = np.random.default_rng(5)
    usual, wild = [0, 1, 2, 8, 8, 8, 16, 64], [-8, -1, 3, 255, 256, 40956, 65535, 2**31, 2**40]
    for number in range(60):
        p = np.where(random.random(12) < 0.12, random.choice(wild, 12), random.choice(usual, 12))
        out = run(text, (A2, A5)[number % 2], p=p, faults=True, checks=number % 4 < 2)
        assert not {"crash", "timeout"} & set(out.kinds), p
