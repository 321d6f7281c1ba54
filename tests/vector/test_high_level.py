"""The high-level calls and LocalTensor's operators against NumPy."""
# A table row stays on one line.
# ruff: noqa: E501

import numpy as np
import pytest
from vector.rig import A2, A5, CHIPS, NUMPY, Snippets, assert_starts_with, sample

# Rows, their pitch and their length.
SHAPES = [(1, 16, 3), (5, 64, 64), (13, 208, 201), (2, 1024, 1000), (256, 16, 16)]

# The host's part, for each shape and then each type. It runs as the library loads.
PLANS = """
#include "tiling/tiling_api.h"
struct Plan {
  Plan(uint32_t rows, uint32_t pitch, uint32_t length, uint32_t size) : sum{rows, pitch, length} {
    const ge::Shape shape({rows, pitch});
    GetSumMaxMinTmpSize(length, size, false, sum_bytes[0], sum_bytes[1]);
    sum_bytes[0] *= rows;
    softmax_bytes[0] = GetSoftMaxMaxTmpSize(shape, size, false);
    softmax_bytes[1] = GetSoftMaxMinTmpSize(shape, size, false);
    SoftMaxTilingFunc(shape, size, softmax_bytes[1], softmax);
    GetRmsNormMaxMinTmpSize(shape, size, norm_bytes[0], norm_bytes[1]);
    GetRmsNormTilingInfo(shape, ge::Shape({rows, length}), norm_bytes[1], size, norm);
  }
  SumParams sum;
  SoftMaxTiling softmax;
  RmsNormTiling norm;
  uint32_t sum_bytes[2], softmax_bytes[2], norm_bytes[2];  // the most and the least
};
"""
ROWS = ", ".join(f"Plan{(*shape, size)}" for shape in SHAPES for size in (2, 4))

snippet = Snippets(f"{PLANS}static const Plan plans[] = {{{ROWS}}};")
TYPES = ["half", "float"]
TOLERANCE = {"half": {"rtol": 2e-3, "atol": 1e-4}, "float": {"rtol": 3e-6, "atol": 1e-9}}


def for_types(text):
    return [(ctype, snippet(f"using T = {ctype}; {text}")) for ctype in TYPES]


def values(raw, ctype, *shape):
    return raw.view(NUMPY[ctype])[: np.prod(shape)].reshape(shape)


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        (snippet("Floor(C(half), A(half), 300)"), np.floor),
        (snippet("Ceil(C(half), A(half), G(uint8_t), Ceil(599, 2))"), np.ceil),
        (snippet("Round<half, false>(C(half), A(half), 300)"), np.rint),
        (snippet("Rint(C(half), A(half), G(uint8_t), 300)"), np.rint),
        (snippet("auto a = A(half); a.SetSize(300); Trunc(C(half), a)"), np.trunc),
        (snippet("Frac(C(half), A(half), 300)"), lambda a: a - np.trunc(a)),
    ],
)
def test_rounding(run, text, formula):
    a = np.rint(4 * sample("half", 300)) / 4
    out = run(text, A5, a=a)
    assert_starts_with(out.c, formula(a))
    assert len(out.report.approximate_calls) == 1


@pytest.mark.parametrize(("ctype", "text"), for_types("Sigmoid(C(T), A(T), 300)"))
def test_sigmoid(run, ctype, text):
    a = sample(ctype, 300)
    expected = 1 / (1 + np.exp(-a.astype("f8")))
    np.testing.assert_allclose(values(run(text, a=a).c, ctype, 300), expected, **TOLERANCE[ctype])


def planned(name, call):
    """p holds the shape's number, and whether to give the least scratch space."""
    return for_types(
        "const Plan& plan = plans[2 * p[0] + sizeof(T) / 4]; auto tmp = G(uint8_t);"
        f"tmp.SetSize(std::min(plan.{name}_bytes[p[1]], tmp.GetSize())); {call}"
    )


def each_shape(run, text, ctype):
    for number, (rows, pitch, length) in enumerate(SHAPES):
        for least in (0, 1):
            a, b = sample(ctype, rows * pitch).reshape(rows, pitch), sample(ctype, pitch, 1)
            out = run(text, CHIPS[number % 2], p=[number, least], a=a, b=b)
            got = values(out.c, ctype, rows, pitch)
            yield out, a[:, :length].astype("f8"), b[:length], got[:, :length]


@pytest.mark.parametrize(
    ("ctype", "text"),
    planned("sum", "Sum(D(T), A(T), tmp, plan.sum)"),
)
def test_sum(run, ctype, text):
    for out, a, _, _ in each_shape(run, text, ctype):
        error = values(out.d, ctype, len(a)) - a.sum(1)
        assert (abs(error) <= 2 * np.finfo(NUMPY[ctype]).eps * abs(a).sum(1)).all()


@pytest.mark.parametrize(
    ("ctype", "text"),
    planned(
        "softmax",
        "const auto [m, k, n] = plan.sum; SoftMax<T>(C(T), B(T), D(T), A(T), tmp, plan.softmax, {m, k, m, n})",
    ),
)
def test_softmax(run, ctype, text):
    for out, a, _, got in each_shape(run, text, ctype):
        maxima = a.max(1, keepdims=True)
        powers = np.exp(a - maxima)
        sums = powers.sum(1, keepdims=True)
        block = np.ones(32 // got.itemsize)
        np.testing.assert_allclose(got, powers / sums, **TOLERANCE[ctype])
        np.testing.assert_array_equal(values(out.d, ctype, len(a), len(block)), maxima * block)
        np.testing.assert_allclose(
            values(out.b, ctype, len(a), len(block)), sums * block, **TOLERANCE[ctype]
        )
        assert list(out.report.approximate_calls) == ["SoftMax"]


IN_PLACE_SOFTMAX = snippet(
    "const uint32_t shape[] = {3, 32}; auto a = A(float); a.SetShapeInfo({2, shape});"
    "SoftMax(a, a, SoftMaxTiling())"
)


def test_softmax_takes_the_tensors_shape_and_the_free_ub(run):
    powers = np.exp(a := sample("float", 96).reshape(3, 32))
    got = values(run(IN_PLACE_SOFTMAX, a=a).a, "float", 3, 32)
    np.testing.assert_allclose(got, powers / powers.sum(1, keepdims=True), **TOLERANCE["float"])


@pytest.mark.parametrize(
    ("ctype", "text"),
    planned("norm", "RmsNorm(C(T), A(T), B(T), tmp, T(0.5), plan.norm)"),
)
def test_rms_norm(run, ctype, text):
    for _, a, gamma, got in each_shape(run, text, ctype):
        expected = a / np.sqrt((a * a).mean(1, keepdims=True) + 0.5) * gamma
        np.testing.assert_allclose(got, expected, **TOLERANCE[ctype])


def broadcast(to, source, call):
    shapes = f"const uint32_t to[] = {{{str(to)[1:-1]}}}; const uint32_t from[] = {{{str(source)[1:-1]}}};"
    return snippet(shapes + call), to, source


@pytest.mark.parametrize(
    ("text", "to", "source"),
    [
        broadcast([7, 21], [7, 1], "Broadcast<half, 2, 1>(C(half), A(half), to, from, G(uint8_t))"),
        broadcast([5, 32], [1, 32], "BroadCast<half, 2, 0>(C(half), A(half), to, from)"),
        broadcast([99], [1], "Broadcast<half, 1, 0>(C(half), A(half), to, from)"),
        broadcast(
            [2, 3, 4, 5],
            [2, 1, 4, 1],
            "BroadcastTiling tiling; GetBroadcastTilingInfo<half>(4, to, from, false, tiling);"
            "Broadcast(C(half), A(half), to, from, &tiling)",
        ),
    ],
)
def test_broadcast(run, text, to, source):
    a = sample("half", np.prod(source)).reshape(source)
    assert_starts_with(run(text, A5, a=a).c, np.broadcast_to(a, to))


@pytest.mark.parametrize(
    ("ctype", "text"),
    for_types(
        "LocalTensor<T> scores; Concat(scores, A(T), G(T), 2 * p[0]);"
        "auto records = B(T); records.SetSize(GetSortLen<T>(32 * p[0]));"
        "CreateVecIndex(D(int32_t), 0, 32 * p[0]);"
        "Sort<T, true>(records, scores, D(uint32_t), G(T), p[0]);"
        "Extract(C(T), D(uint32_t), records, p[0])"
    ),
)
def test_sort_and_extract(run, ctype, text):
    for groups in [1, 2, 4, 5, 17, 33, 64]:
        a = np.rint(sample(ctype, 32 * groups))
        order = np.argsort(-a, kind="stable")
        out = run(text, CHIPS[groups % 2], p=[groups], a=a)
        assert_starts_with(out.c, a[order])
        assert_starts_with(out.d, order.astype("u4"))


ASCENDING = snippet("Sort(C(int16_t), D(uint32_t), A(int16_t), 333)")
DESCENDING = snippet(
    "static constexpr SortConfig config{SortType::RADIX_SORT, true};"
    "Sort<float, int64_t, false, config>(C(float), D(int64_t), A(float), B(int64_t), G(uint8_t), 333)"
)


def test_the_950_sorts_plain_values(run):
    a = sample("int16_t", 333)
    out = run(ASCENDING, A5, a=a)
    assert_starts_with(out.c, np.sort(a))
    assert_starts_with(out.d, np.argsort(a, kind="stable").astype("u4"))
    a, b = np.rint(sample("float", 333)), sample("int64_t", 333)
    out = run(DESCENDING, A5, a=a, b=b)
    assert_starts_with(out.c, a[np.argsort(-a, kind="stable")])
    assert_starts_with(out.d, b[np.argsort(-a, kind="stable")])


OPERATORS = snippet(
    "auto a = A(float); auto b = B(float); auto c = C(float); c.SetSize(100);"
    "c = a - b; c = c * a; c = c / b; c = c + a; a.SetSize(128); D(uint8_t) = a <= b"
)
BITWISE = snippet(
    "C(uint16_t) = A(uint16_t) & B(uint16_t); D(uint16_t) = A(uint16_t) | B(uint16_t)"
)


def test_operators(run):
    a, b = sample("float", 128), sample("float", 128, 1)
    out = run(OPERATORS, A2, a=a, b=b)
    assert_starts_with(out.c, ((a - b) * a / b + a)[:100])
    assert_starts_with(out.d, np.packbits(a <= b, bitorder="little"))
    out = run(BITWISE, A2, a=a, b=b)
    assert_starts_with(out.c, a.view("u2") & b.view("u2"))
    assert_starts_with(out.d, a.view("u2") | b.view("u2"))
