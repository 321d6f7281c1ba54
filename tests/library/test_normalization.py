"""The normalisations and their gradients against NumPy."""

import numpy as np
import pytest
from library.cases import SizedSnippets, padded, run_sized, values
from vector.rig import CHIPS, sample, size_of

snippet = SizedSnippets("""
#define AT(buffer, T, slot) buffer(T)[slot * 1024 / sizeof(T)]
constexpr LayerNormConfig BARE{true, true};
constexpr WelfordUpdateConfig IN_PLACE{true};
""")
TYPES = ["float", "half"]
EPSILON = 0.125


def typed(call, host="", tiling=""):
    return {
        ctype: snippet(call.replace("@", ctype), host.replace("#", str(size_of(ctype))), tiling)
        for ctype in TYPES
    }


def slots(*arrays):
    """Each array in 1024 bytes of its own."""
    return np.concatenate([np.pad(a.ravel().view(np.uint8), (0, 1024 - a.nbytes)) for a in arrays])


def check(raw, ctype, expected, slot=0, pitch=None):
    shape = (len(expected), pitch) if pitch else expected.shape
    got = values(raw, ctype, shape, slot * 1024)[..., : expected.shape[-1]].astype(float)
    tolerance = 2e-3 if ctype == "half" else 2e-5
    np.testing.assert_allclose(got, expected, rtol=tolerance, atol=tolerance)


def normalized(x, axis=-1):
    x = x.astype(float)
    return (x - x.mean(axis, keepdims=True)) / np.sqrt(x.var(axis, keepdims=True) + EPSILON)


def each(test):
    return pytest.mark.parametrize("chip", CHIPS)(pytest.mark.parametrize("ctype", TYPES)(test))


RESULTS, SCALES = "A(@), AT(D, @, 0), AT(D, @, 1)", "AT(C, @, 0), AT(C, @, 1)"
ROWS = "SHAPE(3, 7, 80, 75)"
LAYER = typed(
    f"LayerNorm({RESULTS}, B(@), {SCALES}, TMP, @(0.125f), TILING)",
    f"GetLayerNormMaxMinTmpSize({ROWS}, #, false, most, least); "
    f"GetLayerNormNDTilingInfo({ROWS}, least, #, false, tiling)",
    "LayerNormTiling",
)
DEEP = typed(
    f"DeepNorm({RESULTS}, B(@), B(@)[1680], AT(C, @, 1), AT(C, @, 0), TMP, "
    "@(2), @(0.125f), TILING)",
    "GetDeepNormMaxMinTmpSize(SHAPE(3, 7, 80), #, false, false, most, least); "
    "GetDeepNormTilingInfo(SHAPE(3, 7, 80), SHAPE(3, 7, 75), least, #, false, false, tiling)",
    "DeepNormTiling",
)


@each
@pytest.mark.parametrize("deep", [False, True])
def test_layer_norm_and_deep_norm(run, chip, ctype, deep):
    x, (gamma, beta) = sample(ctype, (2, 21, 80)), sample(ctype, (2, 80), 1)
    result = run_sized(run, (DEEP if deep else LAYER)[ctype], chip, b=x, c=slots(gamma, beta))
    x = x[..., :75].astype(float)
    x = 2 * x[0] + x[1] if deep else x[0]
    check(result.a, ctype, normalized(x) * gamma[:75] + beta[:75], pitch=80)
    check(result.d, ctype, x.mean(1))
    check(result.d, ctype, x.var(1), 1)


SEPARATE_SIZES = "GetLayerNormMaxMinTmpSize(SHAPE(21, 75), #, false, true, false, most, least)"
SEPARATE_OPERANDS = (
    "(A(@), D(float), AT(D, float, 1), B(@), C(float), AT(C, float, 1), 0.125f, TMP, "
    "{21, 75, 80}, LayerNormSeparateTiling{})"
)
SEPARATE = typed("LayerNorm" + SEPARATE_OPERANDS, SEPARATE_SIZES)
BARE = typed("LayerNorm<float, @, false, BARE>" + SEPARATE_OPERANDS, SEPARATE_SIZES)
KNOWN = typed(
    "Normalize(A(@), AT(D, float, 1), AT(C, float, 2), AT(C, float, 3), B(@), C(float), "
    "AT(C, float, 1), TMP, 0.125f, {21, 75, 80})",
    "GetNormalizeMaxMinTmpSize(SHAPE(21, 75), 4, #, false, true, false, most, least)",
)


@each
@pytest.mark.parametrize("texts", [SEPARATE, BARE, KNOWN])
def test_the_forms_that_give_the_inverse_deviation(run, chip, ctype, texts):
    x, (gamma, beta) = sample(ctype, (21, 80)), sample("float", (2, 75), 1)
    real = x[:, :75].astype(np.float32)
    given = slots(gamma, beta, real.mean(1), real.var(1))
    result = run_sized(run, texts[ctype], chip, b=x, c=given)
    y = normalized(real)
    check(result.a, ctype, y if texts is BARE else y * gamma + beta, pitch=80)
    check(result.d, "float", real.mean(1) * (texts is not KNOWN))
    check(result.d, "float", 1 / np.sqrt(real.var(1) + EPSILON), 1)


BATCH = typed(
    f"BatchNorm({RESULTS}, B(@), {SCALES}, TMP, @(0.125f), TILING)",
    "GetBatchNormMaxMinTmpSize(SHAPE(21, 5, 16), SHAPE(21, 5, 16), #, false, most, least); "
    "GetBatchNormNDTilingInfo(SHAPE(21, 5, 16), SHAPE(21, 5, 16), least, #, false, tiling)",
    "BatchNormTiling",
)


@each
def test_batch_norm(run, chip, ctype):
    x, (gamma, beta) = sample(ctype, (21, 80)), sample(ctype, (2, 21, 1), 1)
    result = run_sized(run, BATCH[ctype], chip, b=x, c=slots(gamma, beta))
    check(result.a, ctype, normalized(x, 0) * gamma + beta)
    check(result.d, ctype, x.astype(float).mean(0))
    check(result.d, ctype, x.astype(float).var(0), 1)


GROUP = {
    width: typed(
        f"GroupNorm({RESULTS}, B(@), {SCALES}, TMP, @(0.125f), TILING)",
        f"GetGroupNormMaxMinTmpSize(SHAPE(2, 12, 4, {width}), #, false, 4, most, least); "
        f"GetGroupNormNDTilingInfo(SHAPE(2, 12, 4, {width}), least, #, false, 4, tiling)",
        "GroupNormTiling",
    )
    for width in (7, 8)
}


@each
@pytest.mark.parametrize("width", GROUP)
def test_group_norm(run, chip, ctype, width):
    x, (gamma, beta) = sample(ctype, (24, 4 * width)), sample(ctype, (2, 12, 1), 1)
    result = run_sized(run, GROUP[width][ctype], chip, b=padded(x), c=slots(gamma, beta))
    groups = x.astype(float).reshape(8, -1)
    y = normalized(groups).reshape(2, 12, -1) * gamma + beta
    check(result.a, ctype, y.reshape(24, -1), pitch=32)
    check(result.d, ctype, groups.mean(1))
    check(result.d, ctype, groups.var(1), 1)


GRADIENT = typed(
    "LayerNormGrad(A(@), D(@), B(@)[1680], B(@), AT(C, @, 2), AT(C, @, 1), "
    "C(@), TMP, @(0.125f), TILING)",
    f"GetLayerNormGradMaxMinTmpSize({ROWS}, #, false, most, least); "
    f"GetLayerNormGradNDTilingInfo({ROWS}, least, #, false, tiling)",
    "LayerNormGradTiling",
)
PARAMETER_GRADIENTS = typed(
    "LayerNormGradBeta(A(@), AT(A, @, 1), B(@), B(@)[1680], TMP, TILING)",
    f"GetLayerNormGradBetaMaxMinTmpSize({ROWS}, #, false, most, least); "
    f"GetLayerNormGradBetaNDTilingInfo({ROWS}, least, #, false, tiling)",
    "LayerNormGradBetaTiling",
)


@each
def test_the_gradients_of_layer_norm(run, chip, ctype):
    both, gamma = sample(ctype, (2, 21, 80)), sample(ctype, 80, 1)
    x, dy = both[..., :75].astype(float)
    mean, variance = (a.astype(both.dtype)[:, None] for a in (x.mean(1), x.var(1)))
    result = run_sized(run, GRADIENT[ctype], chip, b=both, c=slots(gamma, mean, variance))
    scaled, centred, rstd = dy * gamma[:75], x - mean, (variance.astype(float) + EPSILON) ** -0.5
    of_variance = (-0.5 * scaled * centred * rstd**3).sum(1, keepdims=True)
    of_mean = (-scaled * rstd + of_variance / 75 * -2 * centred).sum(1, keepdims=True)
    check(result.a, ctype, scaled * rstd + (of_variance * 2 * centred + of_mean) / 75, pitch=80)
    check(result.d, ctype, centred * rstd, pitch=80)

    result = run_sized(run, PARAMETER_GRADIENTS[ctype], chip, b=both)
    check(result.a, ctype, (x * dy).sum(0))
    check(result.a, ctype, dy.sum(0), 1)


RUNNING = "C(float), AT(C, float, 1)"
UPDATES = typed(
    f"for (int i = 0; i < 4; ++i) WelfordUpdate<@, float, false, IN_PLACE>({RUNNING}, {RUNNING}, "
    "B(@)[i * 160], TMP, {1, 160, i < 3 ? 160u : (uint32_t)p[0], 1.f / (i + 1)})",
    "GetWelfordUpdateMaxMinTmpSize(SHAPE(1, 160), #, 4, false, true, most, least)",
)
TOTALS = {
    form: snippet(
        f"WelfordFinalize(A(float), AT(A, float, 1), {RUNNING}, {counts}TMP, "
        f"{{4, 160, 4, {last}, 3, {160 - last}, 1.f / 160, 1.f / {480 + last}}})",
        "GetWelfordFinalizeMaxMinTmpSize(SHAPE(160), 4, false, most, least)",
    )
    for form, counts, last in [("even", "", 160), ("tail", "", 37), ("counts", "D(int32_t), ", 37)]
}


@each
@pytest.mark.parametrize("form", TOTALS)
def test_welford_gives_the_mean_and_the_variance_of_a_long_row(run, chip, ctype, form):
    last = 160 if form == "even" else 37
    x = sample(ctype, 480 + last)
    running = run(UPDATES[ctype], chip, p=[last], b=x).c
    counts = np.where(np.arange(160) < last, 4, 3).astype(np.int32)
    result = run_sized(run, TOTALS[form], chip, c=running, d=counts)
    check(result.a, "float", x.astype(float).mean(keepdims=True))
    check(result.a, "float", x.astype(float).var(keepdims=True), 1)
