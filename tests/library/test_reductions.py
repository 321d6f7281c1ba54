"""Reductions, running sums, progressions and padding against NumPy."""

import numpy as np
import pytest
from library.cases import (
    BOTH,
    GE_CODES,
    ONLY_950,
    SizedSnippets,
    assert_close,
    padded,
    run_sized,
    values,
)
from vector.rig import A2, CHIPS, NUMPY, assert_starts_with, sample, size_of

snippet = SizedSnippets("""
constexpr CumSumConfig ALONG{true, false, true}, DOWN{false, false, true};
template <uint32_t rows, uint32_t columns> constexpr uint32_t DIMS[] = {rows, columns};
""")

ALONG_AXIS = []
for name, reference, ctype, shape, reuse, is_padded, chips in [
    ("ReduceSum", np.sum, "float", (16, 40), False, True, BOTH),
    ("ReduceSum", np.sum, "float", (7, 333), False, True, BOTH),
    ("ReduceSum", np.sum, "float", (7, 333), True, True, BOTH),
    ("ReduceSum", np.sum, "float", (300, 5), True, True, BOTH),
    ("ReduceSum", np.sum, "float", (1, 4000), False, True, BOTH),
    ("ReduceSum", np.sum, "float", (9, 21), False, False, ONLY_950),
    ("ReduceSum", np.sum, "int32_t", (5, 130), False, True, ONLY_950),
    ("ReduceSum", np.sum, "int64_t", (5, 37), False, True, ONLY_950),
    ("ReduceMean", np.mean, "float", (11, 70), False, True, BOTH),
    ("ReduceProd", np.prod, "float", (9, 21), False, True, BOTH),
    ("ReduceProd", np.prod, "float", (3, 5), True, True, BOTH),
    ("ReduceMax", np.max, "half", (13, 300), False, True, BOTH),
    ("ReduceMax", np.max, "int8_t", (13, 50), False, False, ONLY_950),
    ("ReduceMax", np.max, "bfloat16_t", (13, 50), True, True, ONLY_950),
    ("ReduceMin", np.min, "float", (2, 65), True, True, BOTH),
    ("ReduceMin", np.min, "uint16_t", (6, 200), False, True, ONLY_950),
    ("ReduceAny", np.max, "uint8_t", (9, 7), False, True, BOTH),
    ("ReduceAll", np.min, "float", (9, 7), False, True, BOTH),
]:
    for axis, pattern in enumerate(["RA", "AR"]):
        flags, dims = (str(is_padded).lower(), str(reuse).lower()), f"{shape[0]}, {shape[1]}"
        text = snippet(
            f"{name}<{ctype}, Pattern::Reduce::{pattern}, {flags[1]}>(A({ctype}), B({ctype}), TMP, "
            f"DIMS<{dims}>, {flags[0]})",
            f"Get{name}MaxMinTmpSize(SHAPE({dims}), ge::DataType({GE_CODES[ctype]}), "
            f"ReducePattern::{pattern}, {flags[0]}, {flags[1]}, most, least)",
        )
        for chip in chips:
            row = (text, chip, reference, ctype, shape, axis, reuse, is_padded)
            ALONG_AXIS.append(pytest.param(*row, id=f"{name}-{pattern}-{ctype}-{shape}-{chip}"))


@pytest.mark.parametrize(
    ("text", "chip", "reference", "ctype", "shape", "axis", "reuse", "is_padded"), ALONG_AXIS
)
def test_a_reduction_along_an_axis(
    run, text, chip, reference, ctype, shape, axis, reuse, is_padded
):
    x = sample(ctype, shape)
    if text.startswith(("ReduceAny", "ReduceAll")):
        x = ((sample("float", shape) > 4) == text.startswith("ReduceAny")).astype(x.dtype)
    source = padded(x) if is_padded else x
    result = run_sized(run, text, chip, b=source)
    expected = reference(x.astype(np.float64), axis)
    got = values(result.a, ctype, len(expected))
    np.testing.assert_allclose(got.astype(np.float64), expected, rtol=2e-6, atol=3e-5)
    assert not result.a[got.nbytes :].any()
    if not reuse:
        assert_starts_with(result.b, source)


MEANS = [
    (
        snippet(
            f"Mean<{ctype}, {wide}>(A({ctype}), B({ctype}), TMP, MeanParams{{19, 208, 201}})",
            f"GetMeanMaxMinTmpSize(201, {size_of(ctype)}, {size_of(wide)}, false, most, least)",
        ),
        ctype,
        error,
    )
    for ctype, wide, error in [
        ("float", "float", 1e-6),
        ("half", "float", 0),
        ("half", "half", 2e-3),
    ]
]


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize(("text", "ctype", "error"), MEANS)
def test_mean(run, chip, text, ctype, error):
    x = sample(ctype, (19, 208))
    got = values(run_sized(run, text, chip, b=x).a, ctype, 19)
    assert_close(got, x[:, :201].astype(float).mean(1), 1, error)


XOR_SUM = snippet(
    "ReduceXorSum(A(int16_t), B(int16_t), C(int16_t), TMP, 300)",
    "GetReduceXorSumMaxMinTmpSize(SHAPE(300), 2, false, most, least)",
)


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize("offset", [0, 20000])
def test_a_sum_of_exclusive_ors_saturates(run, chip, offset):
    x, y = np.abs(sample("int16_t", 300, 1)) + np.int16(offset), np.abs(sample("int16_t", 300, 2))
    expected = np.int16(min((x ^ y).sum(), 32767))
    assert_starts_with(run_sized(run, XOR_SUM, chip, b=x, c=y).a, expected)


RUNNING = [
    (
        snippet(
            f"CumSum<{ctype}, {config}>(A({ctype}), C({ctype}), B({ctype}), TMP, {{{m}, {n}}})",
            f"GetCumSumMaxMinTmpSize(SHAPE({m}, {n}), {size_of(ctype)}, {axis}, "
            "false, most, least)",
        ),
        *(ctype, (m, n), axis),
    )
    for ctype, m, n in [("float", 19, 40), ("float", 1, 1000), ("half", 70, 80)]
    for axis, config in enumerate(["DOWN", "ALONG"])
]


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize(("text", "ctype", "shape", "axis"), RUNNING)
def test_a_running_sum_adds_in_order_in_float(run, chip, text, ctype, shape, axis):
    x = sample(ctype, shape)
    result = run_sized(run, text, chip, b=x)
    expected = x.astype(np.float32).cumsum(axis).astype(x.dtype)
    assert_starts_with(result.a, expected)
    assert_starts_with(result.c, expected.take(-1, axis))


PROGRESSIONS = [
    (snippet(f"{name}<{ctype}>(A({ctype}), {first}, {step}, 203)"), ctype, first, step, chip)
    for name, ctype, first, step, chips in [
        ("Arange", "float", 3, 0.5, BOTH),
        ("Arange", "half", -7, 0.25, BOTH),
        ("Arange", "int64_t", 2**40, 3, ONLY_950),
        ("ArithProgression", "int16_t", 7, -2, BOTH),
    ]
    for chip in chips
]


@pytest.mark.parametrize(("text", "ctype", "first", "step", "chip"), PROGRESSIONS)
def test_a_progression(run, text, ctype, first, step, chip):
    assert_starts_with(run(text, chip).a, (first + step * np.arange(203)).astype(NUMPY[ctype]))


def pad_snippet(ctype, width, left, right):
    shape, size = f"SHAPE(16, {width})", size_of(ctype)
    return snippet(
        f"Pad(A({ctype}), B({ctype}), PadParams{{{left}, {right}, 321}}, TMP, TILING)",
        f"GetPadMaxMinTmpSize({shape}, {size}, most, least); "
        f"PadTilingFunc({shape}, {shape}, least, {size}, tiling)",
        "PadTiling",
    )


PADS = [
    (pad_snippet(*row), *row)
    for row in [("half", 15, 0, 1), ("int32_t", 75, 2, 3), ("float", 16, 0, 2)]
]


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize(("text", "ctype", "width", "left", "right"), PADS)
def test_pad(run, chip, text, ctype, width, left, right):
    x = sample(ctype, (16, width))
    data = x[:, :-right] if x[0].nbytes % 32 == 0 else x
    expected = np.pad(data, [(0, 0), (left, right)], constant_values=321)
    assert_starts_with(run_sized(run, text, chip, b=x).a, expected)


UNPAD = snippet(
    "UnPad(A(half), B(half), UnPadParams{0, 3}, TMP, TILING)",
    "GetUnPadMaxMinTmpSize(PLATFORM, SHAPE(9, 160), 2, most, least); "
    "UnPadTilingFunc(SHAPE(9, 160), least, 2, tiling)",
    "UnPadTiling",
)


@pytest.mark.parametrize("chip", CHIPS)
def test_unpad(run, chip):
    x = sample("half", (9, 160))
    assert_starts_with(run_sized(run, UNPAD, chip, b=x).a, x[:, :-3])


def fill(*calls):
    setup = "GlobalTensor<int32_t> gm; gm.SetGlobalBuffer((__gm__ int32_t*)p); "
    return snippet(setup + "; ".join(calls))


FILLS = {
    fill("Fill(gm, 5, 7)", "InitGlobalMemory(gm[16], 3, 7)"): [],
    fill("InitOutput(gm, 5, 7)", "InitOutput<int32_t>(gm[16], 3, 7)"): [],
    fill("Fill(gm[16], 3, 6)", "Fill(gm, 5, 7)"): ["race"],
}


@pytest.mark.parametrize(("text", "kinds"), FILLS.items())
def test_fills_of_gm_need_a_flag_between_different_values(run, text, kinds):
    result = run(text, A2, faults=True)
    assert result.kinds == kinds
    assert result.p.view(np.int32)[:16].tolist() == [7] * 5 + [0] * 11
    assert np.count_nonzero(result.p.view(np.int32)[16:]) == 3
