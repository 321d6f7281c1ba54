"""Each form of softmax against its documented formula."""

import numpy as np
import pytest
from layouts import as_nz
from library.cases import SizedSnippets, run_sized, values
from scipy import special
from vector.rig import A2, A5, CHIPS, NUMPY, sample, size_of

M, K, LENGTH = 19, 80, 75
snippet = SizedSnippets(f"""
constexpr SoftMaxShapeInfo PADDED{{{M}, {K}, {M}, {LENGTH}}};
constexpr SoftmaxConfig CONSTANT{{true, {M}, {LENGTH}}};
constexpr SoftmaxConfig COMPACT{{false, 0, 0, SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC}};
#define AT(buffer, T, slot) buffer(T)[slot * 1024 / sizeof(T)]
""")
SHAPE = f"SHAPE({M}, {K})"
TYPES = [("float", "float"), ("half", "half"), ("half", "float")]


def sized(call, name, arguments, ctype, statistic="float"):
    host = f"most = Get{name}MaxTmpSize({SHAPE}, {arguments}); least = "
    host += f"Get{name}MinTmpSize({SHAPE}, {arguments})"
    host = host.replace("#", str(size_of(ctype))).replace("%", str(size_of(statistic)))
    return snippet(call.replace("@", ctype).replace("$", statistic), host)


def rows_in(raw, ctype, in_nz):
    rows = (
        values(raw, ctype, (K // 16, M, 16)).swapaxes(0, 1) if in_nz else values(raw, ctype, M * K)
    )
    return rows.reshape(M, K)[:, :LENGTH]


def statistics(ctype, *columns, compact=False):
    """Each column in a slot of 1024 bytes, with a block for each row unless it is compact."""
    slots = np.zeros((len(columns), 1024 // size_of(ctype)), NUMPY[ctype])
    for slot, column in zip(slots, columns, strict=True):
        copies = np.repeat(column, 1 if compact else 32 // size_of(ctype))
        slot[: len(copies)] = copies
    return slots


def check(got, expected):
    tolerance = 2e-3 if got.dtype == np.float16 else 1e-5
    expected = np.broadcast_to(expected, got.shape)
    np.testing.assert_allclose(got.astype(float), expected, rtol=tolerance, atol=tolerance / 100)


def check_statistic(raw, ctype, slot, expected, compact=False):
    width = 1 if compact else 32 // size_of(ctype)
    check(values(raw, ctype, (len(expected), width), slot * 1024), expected)


def source(ctype):
    x = sample(ctype, (M, K))
    x[:, LENGTH:] = 30  # the padding must not count
    return x, x[:, :LENGTH].astype(float)


STATISTICS = "AT(C, $, 0), AT(C, $, 1)"
PLAIN = [
    (
        sized(f"{name}(A(@), {STATISTICS}, B(@), TMP, {{}}, PADDED)", host, "#, false", *types),
        *types,
    )
    for types in TYPES
    for name, host in [
        ("SoftMax<@, false, false, true>", "SoftMax"),
        ("LogSoftMax<@, false, false>", "LogSoftMax"),
        ("LogSoftMax<@, false, true>", "LogSoftMax"),
    ]
    if host == "SoftMax" or types[0] == types[1]
]


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize(("text", "ctype", "statistic"), PLAIN)
def test_softmax_in_nz_and_its_decimal_logarithm(run, chip, text, ctype, statistic):
    in_nz, (x, real) = "true>" in text, source(ctype)
    result = run_sized(run, text, chip, b=as_nz(x) if in_nz else x)
    shares, largest = special.softmax(real, 1), real.max(1, keepdims=True)
    got = rows_in(result.a, ctype, in_nz)
    check(got, np.log10(shares) if text.startswith("Log") else shares)
    check_statistic(result.c, statistic, 0, np.exp(real - largest).sum(1, keepdims=True))
    check_statistic(result.c, statistic, 1, largest)


CONSTANT = snippet("SoftMax<float, false, false, CONSTANT>(A(float), B(float), SoftMaxTiling{})")


def test_a2_takes_a_constant_shape_for_softmax(run):
    x, real = source("float")
    check(rows_in(run(CONSTANT, A2, b=x).a, "float", False), special.softmax(real, 1))


@pytest.mark.slow
def test_the_950_ignores_a_constant_shape_for_softmax(run):
    assert run(CONSTANT, A5, faults=True).kinds == ["invalid-argument"]


SIMPLE = [
    (
        sized(f"SimpleSoftMax(A(@), {STATISTICS}, A(@), TMP, {{}}, PADDED)", "SoftMax", "#, 0", *t),
        *t,
    )
    for t in TYPES
]


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize(("text", "ctype", "statistic"), SIMPLE)
def test_simple_softmax_in_place(run, chip, text, ctype, statistic):
    x, real = source(ctype)
    sums, largest = 2.0 + np.arange(M)[:, None], real.max(1, keepdims=True)
    result = run_sized(run, text, chip, a=x, c=statistics(statistic, sums, largest))
    check(rows_in(result.a, ctype, False), np.exp(real - largest) / sums)


# The sums and the maxima are updated where they lie.
FLASH_OPERANDS = f"A(@), {STATISTICS}, B(@), AT(D, @, 0), {STATISTICS}, TMP, {{}}"
FLASH = []
for types in TYPES:
    for update in ("false", "true"):
        for call, host, arguments in [
            (
                f"SoftmaxFlash({FLASH_OPERANDS}, {update}, PADDED)",
                "SoftMaxFlash",
                f"#, {update}, 0",
            ),
            (
                f"SoftmaxFlashV2<@, {update}>({FLASH_OPERANDS}, PADDED)",
                "SoftMaxFlashV2",
                f"#, %, {update}",
            ),
        ]:
            FLASH.append((sized(call, host, arguments, *types), *types, update == "true"))
    for options, shape, compact in [
        ("true", "PADDED", 0),
        ("false, CONSTANT", "{}", 0),
        ("false, COMPACT", "PADDED", 1),
    ]:
        call = f"SoftmaxFlashV2<@, true, false, false, {options}>({FLASH_OPERANDS}, {shape})"
        FLASH.append(
            (sized(call, "SoftMaxFlashV2", f"#, %, 1, 0, {compact}", *types), *types, True)
        )
WITH_OWN_MAXIMA = sized(
    "SoftmaxFlashV2<@, true, false, false, false, COMPACT>("
    f"{FLASH_OPERANDS.replace('A(@)', 'A(@), AT(D, @, 1)')}, PADDED)",
    *("SoftMaxFlashV2", "#, %, 1, 0, 1", "float"),
)


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize(
    ("text", "ctype", "statistic", "updates"), [*FLASH, (WITH_OWN_MAXIMA, "float", "float", True)]
)
def test_flash_softmax(run, chip, text, ctype, statistic, updates):
    in_nz, compact, (x, real) = "false, true>" in text, "COMPACT" in text, source(ctype)
    in_sum, in_max = 1 + np.arange(M)[:, None] / 4, 5 + np.arange(M)[:, None] / 2
    given = statistics(statistic, in_sum, in_max, compact=compact)
    result = run_sized(run, text, chip, b=as_nz(x) if in_nz else x, c=given)

    own = real.max(1, keepdims=True)
    largest = np.maximum(own, in_max) if updates else own
    y, decay = np.exp(real - largest), np.exp(in_max - largest)
    sums = y.sum(1, keepdims=True) + updates * decay * in_sum
    if "V2" not in text:
        y, decay = y / sums, decay * in_sum / sums
    check(rows_in(result.a, ctype, in_nz), y)
    check_statistic(result.c, statistic, 0, sums, compact)
    check_statistic(result.c, statistic, 1, largest, compact)
    check_statistic(result.d, ctype, 0, decay * updates, compact)
    if text == WITH_OWN_MAXIMA:
        check_statistic(result.d, ctype, 1, own, compact)


SHIFTED = [
    snippet(
        f"SoftmaxFlashV3<half, float, {update}>(A(half), AT(C, float, 2), {STATISTICS}, B(half), "
        f"D(half), AT(C, float, 2), {STATISTICS}, TMP, {{}}, "
        f"{{8, 576, 8, 576, 3, 8, 0.75f}})".replace("$", "float"),
        f"GetSoftMaxFlashV3MaxMinTmpSize(SHAPE(8, 576), 2, 4, most, least, {update})",
    )
    for update in ("false", "true")
]


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize("updates", [0, 1])
def test_flash_softmax_with_shifted_means(run, chip, updates):
    x, weight, rows = sample("half", (8, 576)), 3, np.arange(8.0)[:, None]
    in_sum, in_max, in_mean = 1 + rows, 8 + rows, rows / 8
    result = run_sized(
        run, SHIFTED[updates], chip, b=x, c=statistics("float", in_sum, in_max, in_mean)
    )

    own_mean = x.astype(float).mean(1, keepdims=True)
    parts = x.astype(float).reshape(8, 8, -1).mean(2).repeat(72, 1)
    shifted = x - (own_mean - parts) * weight
    mean = (own_mean + 2 * in_mean) / 3 if updates else own_mean
    present, earlier = (own_mean - mean) * weight, (in_mean - mean) * weight + in_max
    largest = np.maximum(present + shifted.max(1, keepdims=True), earlier if updates else -np.inf)
    y, decay = np.exp(shifted - largest + present), np.exp(earlier - largest) * updates
    check(values(result.a, "half", (8, 576)), y)
    for slot, expected in enumerate([y.sum(1, keepdims=True) + decay * in_sum, largest, mean]):
        check_statistic(result.c, "float", slot, expected)
    check_statistic(result.d, "half", 0, decay)


GRADIENTS = [
    (sized(call, "SoftMaxGrad", f"#, {front}, 0", ctype), ctype, front)
    for ctype in ("float", "half")
    for call, front in [
        ("SoftmaxGrad(A(@), C(@), B(@), TMP, {}, false, PADDED)", 0),
        ("SoftmaxGrad<@, false, true>(A(@), C(@), B(@), TMP, {}, false, PADDED)", 0),
        ("SoftmaxGradFront(A(@), C(@), B(@), TMP, {}, PADDED)", 1),
    ]
]


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize(("text", "ctype", "front"), GRADIENTS)
def test_the_gradient_of_softmax(run, chip, text, ctype, front):
    in_nz = "true>" in text
    y, grad = (np.abs(sample(ctype, (M, K), seed)) for seed in (1, 2))
    result = run_sized(
        run, text, chip, b=as_nz(y) if in_nz else y, c=as_nz(grad) if in_nz else grad
    )
    y, grad = y[:, :LENGTH].astype(float), grad[:, :LENGTH].astype(float)
    sums = (y * grad).sum(1, keepdims=True)
    if front:
        check_statistic(result.a, ctype, 0, sums)
    else:
        check(rows_in(result.a, ctype, in_nz), (grad - sums) * y)


ADJUST = {
    in_nz: snippet(
        f"p[1] = AdjustSoftMaxRes<half, float, {in_nz}>(A(half), C(float), p[0], half(2), PADDED)"
    )
    for in_nz in (0, 1)
}


@pytest.mark.parametrize("in_nz", ADJUST)
@pytest.mark.parametrize("wanted", [3, 7])
def test_rows_with_a_given_maximum_are_overwritten(run, in_nz, wanted):
    x, largest = sample("half", (M, K)), np.arange(M) % 5
    bits = np.float32(wanted).view(np.uint32)
    result = run(
        ADJUST[in_nz], p=[bits], a=as_nz(x) if in_nz else x, c=statistics("float", largest)
    )
    x[largest == wanted] = 2
    np.testing.assert_array_equal(rows_in(result.a, "half", in_nz), x[:, :LENGTH])
    assert result.p[1] == (wanted in largest)
