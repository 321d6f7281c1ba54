"""The ways out of L0C: layouts, conversions, ReLU and atomics."""

import ml_dtypes
import numpy as np
import pytest
from cube.rig import A2, A5, CHIPS, Snippets, product, small_integers

snippet = Snippets()
M, N, K = SIDES = 30, 48, 64
TYPES = {
    "half": np.float16,
    "bfloat16_t": ml_dtypes.bfloat16,
    "float": np.float32,
    "int": np.int32,
    "int8_t": np.int8,
    "uint8_t": np.uint8,
    "fp8_e4m3fn_t": ml_dtypes.float8_e4m3fn,
}


def factors(ctype="half"):
    return small_integers(ctype, M, K), small_integers(ctype, N, K)


SUMS = product(*factors())


def scale_words(scales, offsets=0, signed=True):
    bits = np.float32(scales).view(np.uint32).astype(np.uint64)
    return bits | np.uint64(np.int64(offsets) & 511) << np.uint64(37) | np.uint64(signed << 46)


def scaled(sums, scales, offsets, dtype):
    """By the vendor's description: a scale keeps 10 bits of its fraction."""
    kept = (np.float32(scales).view(np.uint32) & np.uint32(0xFFFFE000)).view(np.float32)
    values = sums.astype(np.float32) * kept
    if not np.issubdtype(dtype, np.integer):
        return values.astype(dtype)
    limits = np.iinfo(dtype)
    rounded = np.clip(np.rint(values), -256, 255)
    return np.clip(rounded + offsets, limits.min, limits.max).astype(dtype)


def conversion(mode, factor, result, chips=CHIPS):
    by_column = mode.startswith("V")
    text = snippet(
        f"""{"DataCopy(C1(uint64_t), W(uint64_t), r.n);" if by_column else ""} sums<{factor}>(r);
            auto params = rows(r, {mode}); params.reluEn = r.p[1];
            Fixpipe(Z({result}), CO1(SumOf<{factor}>),
                {"C1(uint64_t)," if by_column else ""} params)""",
        chips,
    )
    return [pytest.param(chip, mode, factor, result, text, id=f"{chip}-{mode}") for chip in chips]


CONVERSIONS = [
    *conversion("NoQuant", "half", "float"),
    *conversion("NoQuant", "int8_t", "int"),
    *conversion("F322F16", "half", "half"),
    *conversion("F322BF16", "half", "bfloat16_t"),
    *conversion("DEQF16", "int8_t", "half"),
    *conversion("VDEQF16", "int8_t", "half"),
    *conversion("REQ8", "int8_t", "int8_t"),
    *conversion("VREQ8", "int8_t", "uint8_t"),
    *conversion("QF322B8_PRE", "half", "uint8_t"),
    *conversion("VQF322B8_PRE", "half", "int8_t"),
    *conversion("QF322FP8_PRE", "half", "fp8_e4m3fn_t", [A5]),
    *conversion("VQS322BF16_PRE", "int8_t", "bfloat16_t", [A5]),
    *conversion("QF322F16_PRE", "half", "half", [A5]),
    *conversion("VQF322BF16_PRE", "half", "bfloat16_t", [A5]),
    *conversion("QF322F32_PRE", "half", "float", [A5]),
]


@pytest.mark.parametrize("relu", [False, True])
@pytest.mark.parametrize(("chip", "mode", "factor", "result", "text"), CONVERSIONS)
def test_each_conversion(run, chip, mode, factor, result, text, relu):
    dtype = TYPES[result]
    scales, offsets = np.linspace(0.7001, 0.1, N), np.arange(N) - 20
    if not mode.startswith("V"):
        scales, offsets = scales[:1], offsets[:1]
    words = scale_words(scales, offsets, dtype != np.uint8)
    z = np.zeros((M, N), dtype)
    run(chip, text, SIDES, *factors(factor), words, z, p=[words[0], relu])
    sums = np.maximum(SUMS, 0) if relu else SUMS
    is_cast = mode in ("NoQuant", "F322F16", "F322BF16")
    expected = sums.astype(dtype) if is_cast else scaled(sums, scales, offsets, dtype)
    np.testing.assert_array_equal(z.astype(np.float64), expected.astype(np.float64))


def test_the_2201_can_shift_before_it_scales(run):
    text = next(case.values[4] for case in CONVERSIONS if case.values[1] == "DEQF16")
    word = int(scale_words([0.5])[0]) | 1 << 36 | 2 << 32
    done = run(A2, text, SIDES, *factors("int8_t"), z=np.zeros((M, N), np.float16), p=[word, 0])
    np.testing.assert_array_equal(done.z, (SUMS.astype(int) >> 3) * 0.5)


def in_columns(matrix, width, stride):
    """Columns of fractals that start `stride` elements apart, with zeros between them."""
    columns = [matrix[:, i : i + width].ravel() for i in range(0, matrix.shape[1], width)]
    return np.concatenate([np.pad(column, (0, stride - len(column))) for column in columns])


def layout(text, expected, chips=CHIPS):
    return [(chip, snippet(f"sums<half>(r); {text}", chips), expected) for chip in chips]


SIGNED_ONE = int(scale_words([1])[0])
LAYOUTS = [
    *layout(
        "Fixpipe<half, float, CFG_NZ>(Z(half), CO1(float), {r.n, r.m, 32, 40, false, F322F16})",
        in_columns(SUMS.astype(np.float16), 16, 40 * 16),
    ),
    *layout(
        """FixpipeParamsV220 params(40, r.m, 32, 30, false); params.isChannelSplit = true;
           Fixpipe<float, float, CFG_NZ>(Z(float), CO1(float), params)""",
        in_columns(np.float32(SUMS[:, :40]), 8, 30 * 8),
    ),
    *layout(
        f"""Fixpipe<int8_t, float, CFG_NZ>(Z(int8_t), CO1(float),
                                           {{r.n, r.m, 32, 32, false, QF322B8_PRE,
                                               {SIGNED_ONE}}})""",
        in_columns(np.int8(np.clip(SUMS, -128, 127)), 32, 32 * 32),
    ),
    *layout(
        "Fixpipe(Z(float), CO1(float), {16, r.m, 32, 16, false, NoQuant, 0, 3, 2, 500, 0})",
        in_columns(np.float32(SUMS), 16, 500),
    ),
    *layout(
        """SetFixpipeNz2ndFlag(3, __NPU_ARCH__ == 2201 ? 2 : 32, 500);
           DataCopy(Z(half), CO1(float), DataCopyCO12DstParams(16, r.m, 16, 32, F322F16, 1, false,
               true))""",
        in_columns(np.float16(np.maximum(SUMS, 0)), 16, 500),
    ),
    *layout(
        """FixpipeParams<float> params(3, 2 * r.m, 0, 50); params.nz2ndParams = {true, 1, 0, 0, 45};
           Fixpipe(Z(float), CO1(float), params)""",
        np.pad(np.float32(SUMS[:, :45]), ((0, 0), (0, 5))),
        [A2],
    ),
    *layout(
        """FixpipeParams<float> params(3, 2 * r.m, 0, 0); params.quantParams = {F322F16};
           Fixpipe(C1(half), CO1(float), params); SYNC; DataCopy(Z(half), C1(half), r.m * r.n)""",
        in_columns(np.float16(SUMS), 16, M * 16),
        [A2],
    ),
    *layout(
        """FixpipeParamsArch3510<CO2Layout::NZ> params(r.n, r.m, 32, 640);
           Fixpipe<float, float, CFG_NZ>(Z(float), CO1(float), params)""",
        in_columns(np.float32(SUMS), 16, 640),
        [A5],
    ),
    *layout(
        """FixpipeParamsC310<> params(16, r.m, 32, 16); params.params = {3, 32, 500};
           Fixpipe(Z(float), CO1(float), params)""",
        in_columns(np.float32(SUMS), 16, 500),
        [A5],
    ),
    *layout(
        """FixpipeParamsArch3510<CO2Layout::COLUMN_MAJOR> params(45, 15, 32, 20);
           params.quantPre = F322F16; params.params.srcNzC0Stride = 2;
           Fixpipe<half, float, CFG_COLUMN_MAJOR>(Z(half), CO1(float), params)""",
        np.pad(np.float16(SUMS[::2, :45].T), ((0, 0), (0, 5))),
        [A5],
    ),
]


@pytest.mark.parametrize(("chip", "text", "expected"), LAYOUTS, ids=range(len(LAYOUTS)))
def test_each_layout(run, chip, text, expected):
    done = run(chip, text, SIDES, *factors(), z=np.zeros(expected.shape, expected.dtype))
    np.testing.assert_array_equal(done.z, expected)


FROM_REGISTERS = snippet(
    """DataCopy(C1(uint64_t), W(uint64_t), r.n); sums<int8_t>(r);
       DataCopy(FB, C1(uint64_t), {1, __NPU_ARCH__ == 2201 ? 3 : 6, 0, 0}); PipeBarrier<PIPE_FIX>();
       SetFixPipeConfig(FB); SetFixpipePreQuantFlag(r.p[0]); SetFixpipeNz2ndFlag(1, 0, 0);
       DataCopy(Z(half), CO1(int), DataCopyCO12DstParams(r.n, r.m, r.n, 32, VDEQF16, 0, false,
           true));
       DataCopy(Z(half)[r.m * r.n], CO1(int), DataCopyCO12DstParams(r.n, r.m, r.n, 32, DEQF16, 0,
           false, true))"""
)


@pytest.mark.parametrize("chip", CHIPS)
def test_datacopy_takes_its_scales_from_registers(run, chip):
    scales, z = np.linspace(0.7, 0.1, N), np.zeros((2, M, N), np.float16)
    words = scale_words(scales)
    run(chip, FROM_REGISTERS, SIDES, *factors("int8_t"), words, z, p=[words[5]])
    np.testing.assert_array_equal(z[0], scaled(SUMS, scales, 0, np.float16))
    np.testing.assert_array_equal(z[1], scaled(SUMS, scales[5:6], 0, np.float16))


DUMPED = snippet("sums<half>(r); DumpTensor(CO1(float), 7, 16)", [A2])


def test_a_dump_shows_l0c(run):
    (dump,) = run(A2, DUMPED, SIDES, *factors()).report.dumps
    np.testing.assert_array_equal(dump.array, SUMS[0, :16])


ATOMIC = snippet("sums<half>(r); SetAtomicAdd<float>(); copy_out<half>(r); SetAtomicNone()")


@pytest.mark.parametrize("chip", CHIPS)
def test_an_atomic_fixpipe_adds_to_gm(run, chip):
    done = run(chip, ATOMIC, SIDES, *factors(), z=np.full((M, N), 0.5, np.float32))
    np.testing.assert_array_equal(done.z, SUMS + 0.5)


CHAINED = snippet(
    """sums<half>(r); Fixpipe<half, float, CFG_NZ>(A1(half), CO1(float), {r.n, r.m, 32, 32, false,
           F322F16});
       r.k = r.n; to_l1(B1(half), r.w, r.n, r.n, r.n); SYNC; load_a<half>(r); load_b<half>(r);
       finish<half>(r)"""
)


@pytest.mark.parametrize("chip", CHIPS)
def test_results_in_l1_feed_the_next_product(run, chip):
    w = small_integers("half", N, N)
    np.testing.assert_array_equal(run(chip, CHAINED, SIDES, *factors(), w).z, product(SUMS, w))
