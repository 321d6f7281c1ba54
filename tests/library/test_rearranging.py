"""TopK, the transposes, the filters and the random numbers against NumPy."""

import numpy as np
import pytest
from library.cases import BOTH, ONLY_950, SizedSnippets, padded, run_sized, values
from vector.rig import A5, CHIPS, assert_starts_with, sample, size_of

snippet = SizedSnippets("""
constexpr TopKConfig RADIX{TopKAlgo::RADIX_SELECT};
template <DataFormat from, DataFormat to> constexpr TransDataConfig BETWEEN{from, to};
template <class... Extents> __aicore__ auto layout(Extents... extents) {
  return MakeLayout(MakeShape(extents...), MakeStride());
}
""")

TOP = []
for ctype, rows, length, k, largest, small, given, chips in [
    ("float", 3, 640, 37, True, False, False, BOTH),
    ("float", 2, 150, 150, False, False, True, BOTH),
    ("half", 4, 333, 5, False, False, False, BOTH),
    ("half", 9, 29, 7, True, True, True, BOTH),
    ("float", 9, 32, 3, False, True, False, BOTH),
    ("int16_t", 3, 100, 20, False, False, True, ONLY_950),
    ("int64_t", 5, 30, 3, True, True, False, ONLY_950),
]:
    inner, mode = -(-length // 32) * 32, f"TopKMode::TOPK_{'NSMALL' if small else 'NORMAL'}"
    config = ", RADIX" if chips == ONLY_950 else ""
    text = snippet(
        f"TopK<{ctype}, {given:d}, false, false, {mode}{config}>(A({ctype}), "
        f"C(int32_t), B({ctype}), "
        f"D(int32_t), {{}}, TMP, {k}, TILING, {{{rows}, {inner}, {length}}}, {largest:d})",
        f"GetTopKMaxMinTmpSize(PLATFORM, {inner}, {rows}, 0, 0, {mode}, 1, 4, most, least); "
        f"TopKTilingFunc(PLATFORM, {inner}, {rows}, {k}, 4, 0, {mode}, 1, tiling)",
        "TopkTiling",
    )
    TOP += [(text, chip, ctype, (rows, inner), length, k, largest, small, given) for chip in chips]


@pytest.mark.parametrize(
    ("text", "chip", "ctype", "shape", "length", "k", "largest", "small", "given"), TOP
)
def test_top_k_is_stable_puts_nan_first_and_ignores_the_padding(
    run, text, chip, ctype, shape, length, k, largest, small, given
):
    x = sample(ctype, shape) // 1 + 0  # with many ties
    if "int" not in ctype:
        x[0, 3:6] = np.nan, np.inf, -np.inf
    labels = (1000 + np.arange(x.size, dtype=np.int32)).reshape(shape)
    result = run_sized(run, text, chip, b=x, d=labels)
    keys = x[:, :length].astype(float) * (-1 if largest else 1)
    order = np.lexsort((keys, ~np.isnan(keys)))[:, :k]
    indices = order + (labels[:, :1] if small else 1000) * given
    for raw, kind, expected in [
        (result.a, ctype, np.take_along_axis(x, order, 1)),
        (result.c, "int32_t", indices),
    ]:
        pitch = k if small else k + -k % (32 // size_of(kind))
        np.testing.assert_array_equal(values(raw, kind, (shape[0], pitch))[:, :k], expected)


FINISHED = snippet(
    "TopK<float, false, true>(A(float), C(int32_t), B(float), {}, D(bool), 8, {}, {3, 32, 30})"
)


@pytest.mark.slow
def test_a_finished_row_gets_its_length_as_every_index(run):
    x = sample("float", (3, 32))
    expected = np.argsort(-x[:, :30])[:, :8].astype(np.int32)
    expected[1] = 30
    assert_starts_with(run(FINISHED, b=x, d=np.array([False, True, False])).c, expected)


def fractal(x):
    """The last two axes in the NZ format, padded with zeros."""
    x = np.pad(x, [(0, 0)] * (x.ndim - 2) + [(0, -n % 16) for n in x.shape[-2:]])
    return x.reshape(*x.shape[:-1], -1, 16).swapaxes(-2, -3)


def wide(x):
    return np.pad(x, [(0, 0)] * (x.ndim - 1) + [(0, -x.shape[-1] % 16)])


def joined(x):
    return x.swapaxes(1, 2).reshape(len(x), x.shape[2], -1)


def same(x):
    return x


# Scene: how the source and the result hold a tensor, and the types and shapes to try.
HEADS = [("half", (2, 3, 32, 32)), ("float", (1, 3, 16, 24))]
SCENES = {
    1: (fractal, lambda x: wide(x.swapaxes(1, 2)), HEADS),
    2: (fractal, lambda x: fractal(x.swapaxes(1, 2)), [("half", (1, 16, 16, 32))]),
    3: (lambda x: fractal(joined(x)), fractal, HEADS),
    4: (lambda x: fractal(joined(x)), wide, HEADS),
    5: (fractal, lambda x: wide(joined(x)), HEADS),
    6: (fractal, lambda x: fractal(joined(x)), HEADS),
    7: (same, np.transpose, [("half", (48, 16)), ("int32_t", (32, 48))]),
    13: (
        same,
        lambda x: x.swapaxes(-1, -2),
        [("int8_t", (3, 7, 50)), ("float", (2, 16, 32)), ("half", (5, 9))],
    ),
    14: (same, lambda x: x.swapaxes(0, 1), [("half", (3, 7, 5)), ("float", (3, 7, 16))]),
    15: (same, np.transpose, [("bfloat16_t", (3, 7, 5))]),
    16: (
        same,
        lambda x: x.reshape(len(x), -1, 2).swapaxes(0, 1),
        [("uint8_t", (16, 10)), ("int8_t", (16, 64))],
    ),
}
TRANSPOSES = []
for scene, (_, _, cases) in SCENES.items():
    for ctype, shape in cases:
        name = "ConfusionTranspose" if scene == 7 else "Transpose"
        sizes = f"SHAPE{shape}, least, {size_of(ctype)}, {scene}"
        text = snippet(
            f"{name}(A({ctype}), B({ctype}), TMP, TransposeType({scene}), TILING)",
            f"Get{name}MaxMinTmpSize({sizes.replace('least, ', '')}, most, least); "
            f"Get{name}TilingInfo({sizes}, tiling)",
            "ConfusionTransposeTiling",
        )
        TRANSPOSES += [
            (text, chip, scene, ctype, shape) for chip in (BOTH if scene < 13 else ONLY_950)
        ]


@pytest.mark.parametrize(("text", "chip", "scene", "ctype", "shape"), TRANSPOSES)
def test_a_transpose(run, text, chip, scene, ctype, shape):
    source, result, _ = SCENES[scene]
    x = sample(ctype, shape)
    expected, is_data = result(x), result(np.ones(shape, bool))
    got = values(run_sized(run, text, chip, b=source(x)).a, ctype, expected.shape)
    np.testing.assert_array_equal(got[is_data], expected[is_data])


def regroup(grouped, towards):
    formats, layouts = ["NCDHW", grouped], ["layout(2, 20, 2, 2, 3)", "layout(0)"]
    order = slice(None, None, 1 if towards else -1)
    config = f"BETWEEN<{', '.join('DataFormat::' + name for name in formats[order])}>"
    kinds = ", ".join(f"decltype({layout})" for layout in layouts[order])
    return snippet(
        f"TransData<{config}>(A(half), B(half), TMP, "
        f"TransDataParams<{kinds}>{{{', '.join(layouts[order])}}})",
        "GetTransDataMaxMinTmpSize(PLATFORM, SHAPE(2, 20, 2, 2, 3), SHAPE(2, 20, 2, 2, 3), "
        f"ge::DataType(1), {config}, most, least)",
    )


REGROUPINGS = {
    name: (regroup(name, True), regroup(name, False)) for name in ("NDC1HWC0", "FRACTAL_Z_3D")
}


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize("name", REGROUPINGS)
def test_channels_are_regrouped_and_back(run, chip, name):
    x = sample("half", (2, 20, 2, 6))
    split = np.pad(x, [(0, 14 * (name == "FRACTAL_Z_3D")), (0, 12), (0, 0), (0, 0)]).reshape(
        -1, 2, 16, 2, 6
    )
    grouped = split.transpose((0, 3, 1, 4, 2) if name == "NDC1HWC0" else (3, 1, 4, 0, 2))
    there, back = REGROUPINGS[name]
    assert_starts_with(run_sized(run, there, chip, b=wide(x)).a, grouped)
    assert_starts_with(run_sized(run, back, chip, b=grouped).a, wide(x))


DROPS = [
    (
        snippet(
            f"DropOut(A({ctype}), B({ctype}), C(uint8_t), TMP, 0.5f, {{5, 80, {mask_width}}})",
            f"GetDropOutMaxMinTmpSize(SHAPE(5, 80), {size_of(ctype)}, false, most, least)",
        ),
        *(ctype, mask_width),
    )
    for ctype in ("half", "float")
    for mask_width in (96, 80, 10, 32)
]


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize(("text", "ctype", "mask_width"), DROPS)
def test_drop_out_by_bytes_and_by_bits(run, chip, text, ctype, mask_width):
    x, kept = sample(ctype, (5, 80)), sample("float", (5, 80), 1) > 0
    mask = kept.view(np.uint8) if mask_width >= 80 else np.packbits(kept, 1, bitorder="little")
    mask = mask if mask.shape[1] == mask_width else padded(mask)
    assert_starts_with(run_sized(run, text, chip, b=x, c=mask).a, np.where(kept, 2 * x, 0))


SELECTS = [
    (
        snippet(
            f"{name}(A({ctype}), {sources}, C({flag}), TMP, {{5, 80, {width}}})".replace(
                "X", f"A({ctype})"
            ),
            f"Get{name}MaxMinTmpSize(SHAPE(5, 80), SHAPE(1), {size_of(ctype)}, SHAPE(5, {width}), "
            f"sizeof({flag}), true, most, least)",
        ),
        *(ctype, flag, width, sources[0] == "X"),
    )
    for name, ctype, sources, flag, width in [
        ("Select", "half", "X, half(-9)", "uint8_t", 96),
        ("Select", "float", "-9.f, X", "uint16_t", 80),
        ("SelectWithBytesMask", "float", "X, -9.f", "int32_t", 96),
    ]
]


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize(("text", "ctype", "flag", "width", "tensor_first"), SELECTS)
def test_select_takes_the_first_source_where_the_mask_is_zero(
    run, chip, text, ctype, flag, width, tensor_first
):
    x, mask = sample(ctype, (5, 80)), sample(flag, (5, width)) % 3
    expected = np.where((mask[:, :80] == 0) == tensor_first, x, -9)
    assert_starts_with(run_sized(run, text, chip, a=x, c=mask).a, expected)


def philox(key, counter, rounds):
    words = [counter >> shift & 0xFFFFFFFF for shift in (0, 32, 64, 96)]
    for done in range(rounds):
        first, second = 0xD2511F53 * words[0], 0xCD9E8D57 * words[2]
        keys = (key[0] + done * 0x9E3779B9) % 2**32, (key[1] + done * 0xBB67AE85) % 2**32
        words = [
            second >> 32 ^ words[1] ^ keys[0],
            second % 2**32,
            first >> 32 ^ words[3] ^ keys[1],
            first % 2**32,
        ]
    return words


SEEDS = "PhiloxKey key{7, 0xfffffff0}; PhiloxCounter counter{0xfffffff0, 0xffffffff, 5, 6}; "
WORDS = snippet(SEEDS + "PhiloxRandom(A(uint32_t), key, counter, 1003)")
STRIDED = snippet(
    SEEDS + "PhiloxRandom<10>(A(int32_t), key, counter, PhiloxRandomParams{32, 9, 12})"
)
FLOATS = snippet("PhiloxRandom<10>(A(float), {0, 0}, {0, 0, 0, 0}, 3)")


def test_philox_counts_in_128_bits(run):
    def stream(rounds):
        first = 6 << 96 | 5 << 64 | 2**64 - 16
        return np.uint32([philox((7, 0xFFFFFFF0), first + i, rounds) for i in range(251)]).ravel()

    assert_starts_with(run(WORDS, A5).a, stream(7)[:1003])
    assert_starts_with(run(STRIDED, A5).a, stream(10)[: 9 * 32].reshape(9, 32)[:, :12])


def test_philox_gives_the_floats_of_the_vendors_example(run):
    assert_starts_with(run(FLOATS, A5).a, np.float32([0.31179297, 0.8263413, 0.6849456]))
