"""Reductions, gathers, transposes and sorting against NumPy."""
# A table row stays on one line.
# ruff: noqa: E501

import numpy as np
import pytest
from vector.rig import A2, A5, CHIPS, Snippets, assert_starts_with, lane_places, mask_words, sample

snippet = Snippets()


def tree(values):
    """Sums the last axis as a tree of neighbours, rounding at each level."""
    while values.shape[-1] > 1:
        if values.shape[-1] % 2:
            values = np.concatenate([values, np.zeros_like(values[..., :1])], axis=-1)
        values = values[..., ::2] + values[..., 1::2]
    return values[..., 0]


def in_repeats(values, lanes):
    return np.pad(values, (0, -len(values) % lanes)).reshape(-1, lanes)


BITS = "uint64_t bits[] = {uint64_t(p[0]), uint64_t(p[1])};"
GROUPS = [
    (snippet(f"{BITS} PairReduceSum(C(half), A(half), 5, bits, 1, 2, 17)"), 2, tree, 0),
    (snippet(f"{BITS} BlockReduceSum(C(half), A(half), 5, bits, 1, 2, 17)"), 16, tree, 0),
    (snippet(f"{BITS} SetCtrlSpr<48, 48>(1); ReduceDataBlock<ReduceType::MAX>(C(half), A(half), bits, 5, 1, 2, 17)"), 16, lambda x: x.max(-1), -np.inf),
    (snippet(f"{BITS} WholeReduceSum(C(half), A(half), bits, 5, 1, 2, 17)"), 128, tree, 0),
    (snippet(f"{BITS} RepeatReduceSum(C(half), A(half), 5, bits, 0, 2, 1, 17)"), 128, tree, 0),
    (snippet(f"{BITS} WholeReduceMin(C(half), A(half), bits, 5, 1, 2, 17, ReduceOrder::ORDER_ONLY_VALUE)"), 128, lambda x: x.min(-1), np.inf),
]  # fmt: skip


@pytest.mark.parametrize(("text", "width", "reduce", "identity"), GROUPS)
@pytest.mark.parametrize("chip", CHIPS)
def test_masked_groups(run, chip, text, width, reduce, identity):
    a, old = sample("half", 2048), np.full(5 * 128 // width, 77, "f2")
    for seed, density in enumerate([0.04, 0.5, 1]):
        active = np.random.default_rng(seed).random(128) < density
        lanes = np.where(active, a[lane_places(128, 16, 2, 17, 5)], identity)
        expected = reduce(lanes.reshape(5, -1, width))
        if chip == A2:  # it leaves the result of a wholly masked group alone
            expected = np.where(active.reshape(-1, width).any(-1), expected, 77)
        assert_starts_with(run(text, chip, p=mask_words(active), a=a, c=old).c, expected)


WITH_INDEX = snippet(
    "WholeReduceMax(C(half), A(half), 100, 4, 1, 1, 8, ReduceOrder(p[0]));"
    "half value; half index; GetReduceMaxMinCount(value, index);"
    "D(half).SetValue(0, value); D(half).SetValue(1, index)"
)


def test_a_maximum_comes_with_its_first_position(run):
    a = np.clip(sample("half", 512), -9, 5).reshape(4, 128)
    a[2, 7] = a[3, 1] = 6
    value, index = a[:, :100].max(1).view("u2"), a[:, :100].argmax(1).astype("u2")
    orders = [np.c_[value, index], np.c_[index, value], value, index.astype("u4")]
    for order, expected in enumerate(orders):
        out = run(WITH_INDEX, p=[order], a=a)
        assert_starts_with(out.c, expected)
        assert_starts_with(out.d, np.uint16([value[2], 2 * 128 + 7]))


SUM_COUNT = snippet(
    "ReduceSum(C(float), A(float), G(float), p[0]); D(float).SetValue(0, GetAccVal<float>())"
)
SUM_REPEATS = snippet("ReduceSum(C(float), A(float), G(float), 64, 50, 8)")
WIDE_SUM = snippet("ReduceRepeat<ReduceType::SUM>(C(int32_t), A(int16_t), 128, 2, 1, 1, 8)")
EXTREMES = snippet(
    "ReduceMax(C(float), A(float), G(float), 3000, true);"
    "ReduceMin(D(float), A(float), G(float), 10, 4, 8)"
)


def test_sums_follow_each_chips_order(run):
    a = sample("float", 3200) * 10 ** np.linspace(0, 4, 3200, dtype="f4")
    for text, chip, count, expected in [
        (SUM_COUNT, A2, 3190, np.cumsum(tree(in_repeats(a[:3190], 64)))[-1]),
        (SUM_COUNT, A5, 3190, tree(a[:3190])),
        (SUM_COUNT, A5, 250, tree(np.cumsum(in_repeats(a[:250], 64), axis=0)[-1])),
        (SUM_REPEATS, A2, 0, tree(a)),
    ]:
        out = run(text, chip, p=[count], a=a)
        assert_starts_with(out.c, expected)
        assert text != SUM_COUNT or out.d.view("f4")[0] == expected


def test_the_950_sums_short_integers_in_32_bits(run):
    assert_starts_with(run(WIDE_SUM, A5, a=np.full(256, 1000, "i2")).c, np.int32([128000] * 2))


@pytest.mark.parametrize("chip", CHIPS)
def test_extremes_of_a_tensor(run, chip):
    a = sample("float", 3100)
    a[[1234, 2999]], a[3000] = 50, 60
    out = run(EXTREMES, chip, a=a)
    assert_starts_with(out.c, np.uint32([a[1234].view("u4"), 1234]))
    assert_starts_with(out.d, a[:256].reshape(4, 64)[:, :10].min())


# ---- Rearranging.

ORDER = np.random.default_rng(3).permutation(512).astype("u4")
LISTS = (
    "LocalTensor<T> to[16]; LocalTensor<T> from[16]; uint64_t at[2][16];"
    "for (int i = 0; i < 16; ++i) { to[i] = C(T)[32 / sizeof(T) * i]; from[i] = A(T)[32 * i];"
    " at[0][i] = to[i].GetPhyAddr(); at[1][i] = from[i].GetPhyAddr(); }"
)
PATTERN = "uint64_t kept; GatherMask(C(T), A(T), {}, kept); p[0] = kept"


def scattered(a):
    result = np.zeros_like(a)
    result[ORDER] = a
    return result


# The call, its type, the chips, and C from A. B holds ORDER as byte offsets.
MOVES = [
    ("Brcb(C(T), A(T), 3, {1, 8})", "half", CHIPS, lambda a: np.repeat(a[:24], 16)),
    ("Brcb(C(T), A(T), 2, {2, 1})", "float", [A2], lambda a: np.repeat(a[:16].reshape(2, 8).T, 8)),
    ("Gather(C(T), A(T), B(uint32_t), 0, 500)", "half", CHIPS, lambda a: a[ORDER[:500]]),
    ("Gather(C(T), A(T), B(uint32_t), 0, 8, 3, 1)", "float", CHIPS, lambda a: a[ORDER.reshape(8, 64)[:3, :8]]),
    ("Gather(C(T), A(T), D(uint32_t), 12, 8)", "int32_t", [A2], lambda a: a[[3] * 8]),
    ("Scatter(C(T), A(T), B(uint32_t), 0, 512)", "int64_t", [A5], scattered),
    (
        "for (int i = 0; i < 8; ++i) D(uint32_t).SetValue(i, 64 * (7 - i));"
        "Gatherb(C(T), A(T), D(uint32_t), 1, {1, 8})",
        "uint32_t", CHIPS, lambda a: a[:128].reshape(8, 16)[::-1, :8],
    ),
    (PATTERN.format("2, false, 0, {1, 4, 8, 0}"), "float", CHIPS, lambda a: a[1:256:2]),
    (PATTERN.format("5, false, 0, {2, 1, 8, 0}"), "half", [A2], lambda a: a[:256].reshape(8, 32)[:, 2:16:4]),
    (PATTERN.format("7, true, 70, {1, 3, 9, 0}"), "float", [A2], lambda a: a[:216].reshape(3, 72)[:, :70]),
    (
        PATTERN.format("B(uint32_t), true, 500, {1, 1, 8, 0}"),
        "float", CHIPS, lambda a: a[:500][np.unpackbits((4 * ORDER).view("u1"), bitorder="little")[:500] == 1],
    ),
    ("Interleave(C(T), C(T)[256], A(T), A(T)[256], 256)", "half", [A5], lambda a: a.reshape(2, 256).T),
    ("DeInterleave(C(T), C(T)[256], A(T), A(T)[256], 256)", "int8_t", [A5], lambda a: a.reshape(256, 2).T),
    ("DeInterleave(C(T), C(T)[256], A(T), 512)", "float", [A5], lambda a: a.reshape(256, 2).T),
    ("Transpose(C(T), A(T))", "half", CHIPS, lambda a: a[:256].reshape(16, 16).T),
    (
        "Transpose(C(T), A(T), G(uint8_t), {2, 3, 4, 4, TransposeType::TRANSPOSE_NCHW2NHWC})",
        "float", CHIPS, lambda a: a[:96].reshape(2, 3, 16).transpose(0, 2, 1),
    ),
    (LISTS + "TransDataTo5HD(to, from, {false, false, 2, 16, 1})", "half", CHIPS, lambda a: a.reshape(16, 32).T),
    (LISTS + "TransDataTo5HD<T>(at[0], at[1], {false, false, 4, 16, 1})", "float", [A2], lambda a: a.reshape(16, 32).T),
    (
        LISTS + "TransDataTo5HD(to, from, {true, false, 1, 0, 0})",
        "int8_t", [A2], lambda a: np.pad(a.reshape(16, 32)[:, :16].T, [(0, 0), (16, 0)]),
    ),
]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "ctype", "chips", "formula"),
    [(snippet(f"using T = {row[1]}; {row[0]}"), *row[1:]) for row in MOVES],
)
def test_moves(run, text, ctype, chips, formula):
    a = sample(ctype, 512)
    for chip in chips:
        out = run(text, chip, a=a, b=ORDER * a.itemsize)
        assert_starts_with(out.c, formula(a))
        assert "kept" not in text or out.p[0] == formula(a).size


# ---- Sorting.


def records(scores, indices):
    return np.c_[scores.view(f"u{scores.itemsize}").astype("u4"), indices.astype("u4")]


def descending(scores):
    """NaN first, and ties in order of position."""
    return np.lexsort((-np.nan_to_num(scores.astype("f8")), ~np.isnan(scores)))


def tied_scores(ctype, count, seed):
    scores = np.rint(sample(ctype, count, seed))  # with zeros of both signs
    special = np.random.default_rng(seed).integers(0, count, (3, count // 40))
    scores[special[0]], scores[special[1]], scores[special[2]] = np.inf, -np.inf, np.nan
    return scores


@pytest.mark.parametrize(
    ("ctype", "text"),
    [(t, snippet(f"Sort32(C({t}), A({t}), B(uint32_t), 16)")) for t in ("half", "float")],
)
def test_sort32(run, ctype, text):
    scores = tied_scores(ctype, 512, 0)
    order = (descending(scores.reshape(16, 32)) + 32 * np.arange(16)[:, None]).ravel()
    assert_starts_with(run(text, a=scores, b=ORDER).c, records(scores[order], ORDER[order]))


MERGE = (
    "LocalTensor<T> list[4]; uint16_t lengths[4]; int64_t at = 0;"
    "for (int i = 0; i < 4; ++i) { list[i] = A(T)[at * 8 / sizeof(T)]; at += lengths[i] = p[i]; }"
    "MrgSort(C(T), {list[0], list[1], list[2], list[3]}, {lengths, p[4] != 0, uint16_t(p[5]), p[6]});"
    "if (p[4]) GetMrgSortResult(lengths[0], lengths[1], lengths[2], lengths[3]);"
    "for (int i = 0; i < 4; ++i) p[i] = lengths[i]"
)
MERGES = {t: snippet(f"using T = {t}; {MERGE}") for t in ("half", "float")}


def sorted_runs(ctype, lengths, seed):
    runs = np.split(tied_scores(ctype, sum(lengths), seed), np.cumsum(lengths)[:-1])
    return np.concatenate([scores[descending(scores)] for scores in runs])


@pytest.mark.parametrize("ctype", MERGES)
def test_merges(run, ctype):
    for seed in range(18):
        lists, suspends = 2 + seed % 3, seed % 2
        lengths = np.random.default_rng(seed).choice([suspends, 1, 7, 130, 400], 4)
        scores = sorted_runs(ctype, lengths, seed)
        order = descending(scores[: lengths[:lists].sum()])
        ends = np.cumsum(lengths)
        if suspends:
            order = order[: np.isin(order, ends - 1).argmax() + 1]
        p = [*lengths, suspends, 2**lists - 1, 1]
        out = run(MERGES[ctype], p=p, a=records(scores, np.arange(len(scores))))
        assert_starts_with(out.c, records(scores[order], order))
        if suspends:
            assert list(out.p[:4]) == list(np.histogram(order, [0, *(ends - 0.5)])[0])


def test_a_merge_repeats_over_adjacent_lists(run):
    scores = sorted_runs("float", [32] * 12, 1)
    order = (descending(scores.reshape(3, 128)) + 128 * np.arange(3)[:, None]).ravel()
    out = run(MERGES["float"], p=[32] * 4 + [0, 15, 3], a=records(scores, np.arange(384)))
    assert_starts_with(out.c, records(scores[order], order))


GATHER = snippet("Gather(C(float), A(float), B(uint32_t), 0, 4096)")


def test_a_gather_from_one_sub_bank_is_slower_on_the_950(run):
    lanes = np.arange(4096, dtype="u4") % 64
    spread, crowded = (
        run(GATHER, A5, b=step * lanes).report.pipe_us["vector"] for step in (4, 256)
    )
    a_cycle_a_lane_us = 4096 / 1650
    assert crowded > a_cycle_a_lane_us > 4 * spread
