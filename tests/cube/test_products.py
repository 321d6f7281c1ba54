"""Every way into L0A and L0B, and what Mmad makes of it. Expected values come from NumPy."""

import numpy as np
import pytest
from cube.rig import (
    A2,
    A5,
    CHIPS,
    NUMPY,
    Snippets,
    product,
    small_integers,
    stored,
    sum_type,
)
from layouts import as_nz

snippet = Snippets()
SHAPES = [(16, 16, 64), (30, 40, 70), (2, 2, 2), (82, 66, 98)]
SHAPES += (2 * np.random.default_rng(3).integers(1, 42, (6, 3))).tolist()


def cases(chips, ctypes, text, *more):
    """`$T` stands for each type."""
    return [
        pytest.param(chip, ctype, snippet(text.replace("$T", ctype), [chip]), *more, id=ctype)
        for chip in chips
        for ctype in ctypes.split()
    ]


PLAIN = "sums<$T>(r); copy_out<$T>(r)"
# In the recipes below, a matrix that is stored the other way round has `height` rows in L1.
A_TURNED = "int height = padded(r.k, 32); to_l1(A1($T), r.x, r.k, r.m, height);"
B_TURNED = "int height = padded(r.k, 64); to_l1(B1($T), r.y, r.k, r.n, height);"
A_AS_IS = "to_l1(A1($T), r.x, r.m, r.k, padded(r.m)); SYNC; load_a<$T>(r);"
B_AS_IS = "to_l1(B1($T), r.y, r.n, r.k, padded(r.n)); SYNC; load_b<$T>(r);"
# Whole squares give L0B more columns than n, and Mmad must be told of them.
WIDE_FINISH = """SYNC; auto params = shape(r); params.n = padded(r.n, C0<$T>);
    Mmad(CO1(SumOf<$T>), A2($T), B2($T), params); SYNC; copy_out<$T>(r)"""

LOADS = {
    "plain": cases([A2], "half bfloat16_t float int8_t int4b_t", PLAIN, "")
    + cases([A5], "half bfloat16_t float int8_t fp8_e4m3fn_t fp8_e5m2_t", PLAIN, ""),
    "2D, transposed": cases(
        CHIPS,
        "half",
        B_TURNED
        + A_AS_IS
        + """for (int i = 0; i < parts(r.k); ++i)
             LoadData(B2($T)[i * parts(r.n) * 256], B1($T), {i, parts(r.n), height / 16, 0, 0, true,
                 0});
           finish<$T>(r)""",
        "y",
    ),
    "2D, with a gap": cases(
        [A2],
        "half",
        "to_l1(A1($T), r.x, r.m, r.k, padded(r.m));"
        + B_AS_IS
        + """for (int i = 0; i < parts(r.k); ++i)
             LoadData(A2($T)[i * 256], A1($T), {i * parts(r.m), parts(r.m), 1, 0, parts(r.k) - 1,
                 false, 0});
           finish<$T>(r)""",
        "",
    ),
    "squares": cases(
        [A2],
        "half int8_t int4b_t",
        B_TURNED
        + A_AS_IS
        + """constexpr int side = C0<$T>; int columns = parts(r.n, side);
           for (int i = 0; i < parts(r.k, side); ++i)
             LoadDataWithTranspose(B2($T)[i * columns * side * side], B1($T),
                                   {i, columns, height / side, side / 16 - 1, 0});"""
        + WIDE_FINISH,
        "y",
    ),
    "squares into L0A": cases(
        [A2],
        "int8_t",
        A_TURNED
        + B_AS_IS
        + """int depth = parts(r.k, 32);
           for (int i = 0; i < parts(r.m, 32); ++i)
             LoadDataWithTranspose(A2($T)[i * depth * 1024], A1($T), {i * depth, depth, 1, 0,
                 depth - 1});
           finish<$T>(r)""",
        "x",
    ),
    "squares of floats": cases(
        [A2],
        "float",
        """int columns = parts(r.n);
           for (int i = 0; i < parts(r.k); ++i)
             to_l1(B1($T)[i * columns * 256], r.y + i * 64 * r.n, std::min(16, r.k - 16 * i), r.n,
                 16);"""
        + A_AS_IS
        + """for (int i = 0; i < parts(r.k); ++i)
             LoadDataWithTranspose(B2($T)[i * columns * 256], B1($T), {i * columns, columns, 1, 0,
                 columns - 1});
           finish<$T>(r)""",
        "y",
    ),
    "squares, V2": cases(
        [A5],
        "int8_t",
        B_TURNED
        + A_AS_IS
        + """int columns = parts(r.n, 32);
           for (int i = 0; i < columns; ++i)
             LoadDataWithTranspose(B2($T)[1024 * i], B1($T),
                 LoadData2dTransposeParamsV2(i * height / 16, parts(r.k, 32), 2, 2 * columns - 1, 0,
                     0, 0));"""
        + WIDE_FINISH,
        "y",
    ),
    "2D V2, transposed": cases(
        [A5],
        "half float int8_t",
        B_TURNED
        + A_AS_IS
        + """int width = padded(padded(r.n, C0<$T>));
           LoadData(B2($T), B1($T), LoadData2DParamsV2(0, 0, parts(padded(r.k, C0<$T>)),
               width / C0<$T>,
                                                       height / 16, width / 16, true, 0));"""
        + WIDE_FINISH,
        "y",
    ),
    "DN2NZ": cases(
        [A5],
        "half float int8_t",
        "DataCopy(B1($T), Y($T), Dn2NzParams(1, r.n, r.k, 0, r.n, padded(r.n), 1, 0));"
        + A_AS_IS
        + "load_b<$T>(r); finish<$T>(r)",
        "y",
    ),
    "3D": cases(
        CHIPS,
        "half float int8_t",
        "to_l1(A1($T), r.x, r.m, r.k, r.m);"
        + B_AS_IS
        + """SetLoadDataRepeat({0, 1, 0, parts(r.m)});
             auto params = window<$T>(r.m, r.k, padded(r.m), r.k);
           params.padList[3] = 255; LoadData(A2($T), A1($T), params); finish<$T>(r)""",
        "",
    ),
    "3D, repeated": cases(
        CHIPS,
        "half",
        """copy_in<$T>(r); SYNC; load_b<$T>(r); auto params = window<$T>(padded(r.m), r.k, 16, r.k);
           SetLoadDataRepeat({1, parts(r.m), 0, parts(r.m)}); LoadData(A2($T), A1($T), params);
           params.mExtension = padded(r.m), params.kExtension = 16;
           if (r.m > 30) SetLoadDataRepeat({1, parts(r.k), 1, parts(r.m)}), LoadData(A2($T), A1($T),
               params);
           finish<$T>(r)""",
        "",
    ),
    "3D, transposed": cases(
        CHIPS,
        "half float",
        A_TURNED
        + B_AS_IS
        + """SetLoadDataRepeat({0, 1, 0, parts(r.m)});
           LoadData(A2($T), A1($T), window<$T>(height, r.m, padded(r.k), r.m, true)); SYNC;
           auto params = shape(r); params.kDirectionAlign = true;
           Mmad(CO1(float), A2($T), B2($T), params); SYNC; copy_out<$T>(r)""",
        "x",
    ),
    "3D into L0B": cases(
        CHIPS,
        "half float",
        B_TURNED
        + A_AS_IS
        + """static constexpr IsResetLoad3dConfig own{false, false}; const uint8_t pads[4] = {};
           SetFmatrix(1, height, pads, FmatrixMode::FMATRIX_RIGHT); SetLoadDataPaddingValue(0);
           SetLoadDataRepeat({0, 1, 0, parts(r.n)});
           auto params = window<$T>(0, r.n, r.k, r.n); params.fMatrixCtrl = true;
           LoadData<$T, own>(B2($T), B1($T), params); finish<$T>(r)""",
        "y",
    ),
    "3D with a stride": cases(
        [A5],
        "int8_t",
        A_TURNED
        + B_AS_IS
        + """SetLoadDataRepeatWithStride({0, 1, 0, parts(padded(r.m, 32))});
           LoadDataWithStride(A2($T), A1($T), window<$T>(height, r.m, height, r.m, true)); SYNC;
           auto params = shape(r); params.m = padded(r.m, 32);
           Mmad(CO1(int), A2($T), B2($T), params);
           SYNC; auto out = rows(r); out.srcStride = params.m; Fixpipe(Z(int), CO1(int), out)""",
        "x",
    ),
    "3D Pro": cases(
        [A2],
        "half",
        """copy_in<$T>(r); SYNC; load_b<$T>(r); const uint8_t pads[4] = {};
           SetFmatrix(1, padded(r.m), pads, FmatrixMode::FMATRIX_LEFT); SetLoadDataBoundary(0);
           LoadData3DParamsV2Pro params; params.channelSize = padded(r.k);
           params.extConfig = padded(r.m) << 16 | r.k; LoadData(A2($T), A1($T), params);
           finish<$T>(r)""",
        "",
    ),
}


@pytest.mark.parametrize(
    ("chip", "ctype", "text", "turned"),
    [
        pytest.param(*case.values, id=f"{name}-{case.values[0]}-{case.id}")
        for name, group in LOADS.items()
        for case in group
    ],
)
def test_each_load_gives_the_product(run, chip, ctype, text, turned):
    """The padding of the ragged shapes is never written, and must raise no finding."""
    for m, n, k in SHAPES:
        x, y = small_integers(ctype, m, k), small_integers(ctype, n, k, seed=1)
        x_stored = stored(ctype, np.ascontiguousarray(x.T) if turned == "x" else x)
        y_stored = stored(ctype, np.ascontiguousarray(y.T) if turned == "y" else y)
        z = np.zeros((m, n), sum_type(ctype))
        run(chip, text, (m, n, k), x_stored, y_stored, z=z)
        np.testing.assert_array_equal(z, product(x, y), err_msg=f"{m} x {n} x {k}")


FRACTALS_IN_GM = [
    (A2, "LoadData(B2(half), Y(half), {0, 6, 1, 0, 0, false, 0})", False),
    (A2, "LoadData(B1(half), Y(half), {5, 6, 1, 0, 0, false, 1}); SYNC; load_b<half>(r)", True),
    (A2, "DataCopy(B1(half), Y(half), {3, 32, 0, 0}); SYNC; load_b<half>(r)", False),
    (
        A5,
        """LoadData(B1(half), Y(half), LoadData2DParamsV2(0, 0, 2, 1, 2, 2, false, 0));
           LoadData(B1(half)[512], Y(half), LoadData2DParamsV2(0, 1, 2, 2, 2, 2, false, 0));
           SYNC; load_b<half>(r)""",
        False,
    ),
    (
        A5,
        "DataCopyPad(B1(half), Y(half), {1, 3072, 0, 0, 0}, DataCopyPadExtParams<half>()); SYNC;"
        "load_b<half>(r)",
        False,
    ),
]


@pytest.mark.parametrize(
    ("chip", "text", "backwards"),
    [
        (chip, snippet(f"{A_AS_IS} {text}; finish<$T>(r)".replace("$T", "half"), [chip]), backwards)
        for chip, text, backwards in FRACTALS_IN_GM
    ],
)
def test_fractals_come_straight_from_gm(run, chip, text, backwards):
    x, y = small_integers("half", 16, 48), small_integers("half", 32, 48)
    fractals = as_nz(y).reshape(6, 256)
    done = run(chip, text, (16, 32, 48), x, fractals[::-1] if backwards else fractals)
    np.testing.assert_array_equal(done.z, product(x, y))


SEVERAL_MATRICES = snippet(
    """DataCopy(A1(half), X(half), {2, 8, 23, 384, 32, 37, 2, 320}); SYNC;
       DataCopy(Z(half), A1(half), 80 * 16)""",
    [A2],
)
FILLED_FIRST = snippet(f"Fill(A1(half), {{1, 80, 0, -1}}); SYNC; {SEVERAL_MATRICES}", [A2])


def test_nd2nz_places_blocks_as_the_vendors_example_does(run):
    x = np.arange(1, 769, dtype=np.float16).reshape(2, 12, 32)
    expected = np.full((80, 16), -1, np.float16)
    for matrix, row in np.ndindex(2, 8):
        expected[20 * matrix + 2 * row] = x[matrix, row, :16]
        expected[20 * matrix + 2 * row + 37] = [*x[matrix, row, 16:23], *[0] * 9]
    done = run(A2, FILLED_FIRST, (1, 1, 1), x, z=np.zeros_like(expected))
    np.testing.assert_array_equal(done.z, expected)
    with_gaps = run(A2, SEVERAL_MATRICES, (1, 1, 1), x, z=np.zeros_like(expected), faults=True)
    assert with_gaps.kinds == ["uninitialized"]


FILLED = snippet(
    """Fill(A2(half), {2, 1, 1, 2}); InitConstValue(A2(half)[256], {2, 1, 1, 3});
       InitConstValue(B2(half), {1, 2, 0, 0.5}); finish<half>(r)""",
    [A2],
)


def test_fill_counts_fractals_in_l0(run):
    np.testing.assert_array_equal(run(A2, FILLED, (32, 16, 32)).z, 16 * (2 + 3) * 0.5)


def fused_in_order(x, y):
    """A double holds each product exactly. Rounding it twice differs too rarely to matter here."""
    sums = np.zeros((len(x), len(y)), np.float32)
    for left, right in zip(x.T.astype(np.float64), y.T.astype(np.float64), strict=True):
        sums = (sums + np.outer(left, right)).astype(np.float32)
    return sums


@pytest.mark.parametrize("ctype", ["half", "bfloat16_t", "float"])
def test_a_sum_is_fused_and_in_the_order_of_k(run, ctype):
    random = np.random.default_rng(1)
    x, y = (random.standard_normal((rows, 100)).astype(NUMPY[ctype]) for rows in (40, 48))
    done = run(A2, PLAIN.replace("$T", ctype), (40, 48, 100), x, y)
    np.testing.assert_array_equal(done.z, fused_in_order(x, y))


MIXED_FP8 = snippet(
    """load<fp8_e4m3fn_t>(r); Mmad(CO1(float), A2(fp8_e4m3fn_t), B2(fp8_e5m2_t), shape(r)); SYNC;
       copy_out<half>(r)""",
    [A5],
)


def test_the_two_8_bit_floats_mix(run):
    x, y = small_integers("fp8_e4m3fn_t", 16, 32), small_integers("fp8_e5m2_t", 16, 32, seed=1)
    np.testing.assert_array_equal(run(A5, MIXED_FP8, (16, 16, 32), x, y).z, product(x, y))


def with_bias(ctype, bias_type, mmad):
    return snippet(
        f"""DataCopy(C1({bias_type}), W({bias_type}), 64); load<{ctype}>(r);
            DataCopy(BT(SumOf<{ctype}>), C1({bias_type}),
                     {{1, 64 * sizeof({bias_type}) / (__NPU_ARCH__ == 2201 ? 64 : 32), 0, 0}});
            SYNC; {mmad}; SYNC; copy_out<{ctype}>(r)"""
    )


BIASES = [
    (
        "half",
        np.float16,
        with_bias(
            "half", "half", "Mmad(CO1(float), A2(half), B2(half), BT(float), shape(r, 0, false))"
        ),
    ),
    (
        "half",
        np.float32,
        with_bias(
            "half", "float", "Mmad(CO1(float), A2(half), B2(half), {r.m, r.n, r.k, 0, true, false})"
        ),
    ),
    (
        "int8_t",
        np.int32,
        with_bias(
            "int8_t", "int", "Mmad(CO1(int), A2(int8_t), B2(int8_t), BT(int), shape(r, 0, false))"
        ),
    ),
]


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize(("ctype", "bias_type", "text"), BIASES, ids=["half", "float", "int"])
def test_sums_start_from_the_bias(run, chip, ctype, bias_type, text):
    x, y = small_integers(ctype, 30, 70), small_integers(ctype, 50, 70)
    bias = np.arange(-30, 34).astype(bias_type)
    done = run(chip, text, (30, 50, 70), x, y, bias, z=np.zeros((30, 50), sum_type(ctype)))
    np.testing.assert_array_equal(done.z, product(x, y) + bias[:50])


def test_integer_sums_are_exact_and_saturate(run):
    random = np.random.default_rng(2)
    x, y = (random.integers(100, 128, (16, 4064)).astype(np.int8) for _ in "xy")
    y[1::2] = -y[1::2]
    bias = np.zeros(64, np.int32)
    bias[:2] = 2**31 - 5, -(2**31) + 5
    done = run(A2, BIASES[2][2], (16, 16, 4064), x, y, bias, z=np.zeros((16, 16), np.int32))
    assert abs(product(x, y)).min() > 2**24  # more than a float can count
    np.testing.assert_array_equal(done.z, np.clip(product(x, y) + bias[:16], -(2**31), 2**31 - 1))


ACCUMULATES = snippet(
    """sums<half>(r); multiply<half>(r, 0, false); PipeBarrier<PIPE_M>(); SetMMRowMajor();
       SetMMColumnMajor(); SetMMLayoutTransform(false);
       Mmad(CO1(float), A2(half), B2(half), {r.m, r.n, r.k, true, 0, false, false, false});
       Mmad(CO1(float), A2(half), B2(half), {r.m, r.n, 0, 0, false, true}); SYNC;
       copy_out<half>(r)"""
)


@pytest.mark.parametrize("chip", CHIPS)
def test_sums_accumulate_and_an_empty_mmad_does_nothing(run, chip):
    x, y = small_integers("half", 30, 70), small_integers("half", 50, 70)
    np.testing.assert_array_equal(run(chip, ACCUMULATES, (30, 50, 70), x, y).z, 3 * product(x, y))


GEMV = snippet(
    f"""DataCopy(A1(half), X(half), r.k); {B_AS_IS.replace("$T", "half")}
        LoadData(A2(half), A1(half), {{0, parts(r.k, 256), 1, 0, 0, false, 0}}); finish<half>(r)"""
)
NO_GEMV = snippet(
    """load<half>(r); auto params = shape(r); params.disableGemv = true;
       Mmad(CO1(float), A2(half), B2(half), params); SYNC; copy_out<half>(r)""",
    [A5],
)


@pytest.mark.parametrize(("chip", "text"), [(A2, GEMV), (A5, GEMV), (A5, NO_GEMV)])
def test_one_row_is_a_plain_vector_unless_gemv_is_off(run, chip, text):
    x, y = small_integers("half", 1, 304), small_integers("half", 50, 304)
    np.testing.assert_array_equal(run(chip, text, (1, 50, 304), x, y).z, product(x, y))


HF32 = snippet(
    """SetHF32Mode(HF32Mode::ENABLE); SetHF32TransMode(HF32TransMode(r.p[0])); sums<float>(r);
       SetHF32Mode(false); copy_out<float>(r)"""
)


@pytest.mark.parametrize(("chip", "bits"), [(A2, 11), (A5, 10)])
@pytest.mark.parametrize(("to_zero", "steps"), [(0, [0, 0, 1, 2, 2]), (1, [0, 0, 1, 1, 2])])
def test_hf32_rounds_the_operands(run, chip, bits, to_zero, steps):
    x = (1 + np.array([[0.25], [0.5], [0.75], [1.5], [2.5]]) * 2.0**-bits).astype(np.float32)
    done = run(chip, HF32, (5, 1, 1), x, np.float32([[-1]]), p=[to_zero])
    np.testing.assert_array_equal(done.z.ravel(), -1 - np.array(steps) * 2.0**-bits)


SATURATING = snippet(
    """if (r.p[0]) set_ctrl(sbitset0(get_ctrl(), 48)); sums<float>(r); copy_out<float>(r); SYNC;
       set_ctrl(sbitset1(get_ctrl(), 48))"""
)


def test_ctrl_chooses_between_infinity_and_saturation(run):
    x, y = np.float32([[3e38], [-3e38], [np.nan]]), np.float32([[2]])
    kept = run(A2, SATURATING, (3, 1, 1), x, y, p=[0]).z.ravel()
    assert list(kept.view(np.uint32)) == [0x7F800000, 0xFF800000, 0x7FFFFFFF]
    largest = np.finfo(np.float32).max
    assert list(run(A2, SATURATING, (3, 1, 1), x, y, p=[1]).z.ravel()) == [largest, -largest, 0]


INTRINSICS = snippet(
    """auto* a1 = (__cbuf__ half*)0; auto* b1 = (__cbuf__ half*)B1(half).GetPhyAddr();
       auto* c1 = (__cbuf__ half*)C1(half).GetPhyAddr();
       auto* a2 = (__ca__ half*)512; auto* b2 = (__cb__ half*)1024; uint64_t c = 2048;
       set_padding(0); set_nd_para(1);
       copy_gm_to_cbuf_multi_nd2nz_b16(a1, (__gm__ half*)r.x, 0, 1, 16, 48, 0, 48, 16, 1, 0);
       copy_gm_to_cbuf_multi_nd2nz_b16(b1, (__gm__ half*)r.y, 0, 1, 48, 32, 0, 32, 48, 1, 0);
       copy_gm_to_cbuf(c1, (__gm__ half*)r.w, 0, 1, 2, 0, 0, 0); SYNC;
       load_cbuf_to_ca(a2, a1, 0, 3, 1, 0, 0, false, inc);
       for (int i = 0; i < 2; ++i) load_cbuf_to_cb_transpose(b2 + 256 * i, b1, 3 * i, 3, 1, 1, inc,
           0);
       copy_cbuf_to_bt(128, c1, true, 1, 1, 0, 0); SYNC;
       mad((__cc__ float*)(c | 128ULL << 32), a2, b2, 16, 48, 32, 3, false, true, false);
       copy_matrix_cc_to_gm((__gm__ half*)r.z, (__cc__ float*)c, 0, 32, 16, 32, 16, 3, F322F16, 0,
           false, true)""",
    [A2],
)


MORE_INTRINSICS = snippet(
    """auto* l1 = (__cbuf__ half*)C1(half).GetPhyAddr(); auto* sums = (__cc__ int*)0;
       copy_gm_to_cbuf(l1, (__gm__ half*)r.w, 0, 1, 4, 0, 0, 0);
       copy_gm_to_cbuf_multi_nd2nz_b8((__cbuf__ int8_t*)0, r.x, 0, 1, 16, 32, 0, 32, 16, 1, 0);
       copy_gm_to_cbuf_multi_nd2nz_b32s((__cbuf__ int*)512, r.y, 0, 1, 16, 8, 0, 8, 16, 1, 0); SYNC;
       load_cbuf_to_ca((__ca__ int8_t*)0, (__cbuf__ int8_t*)0, 0, 1, 1, 0, false);
       load_cbuf_to_cb((__cb__ int8_t*)0, (__cbuf__ int8_t*)0, 1, 1, 1, 0, 0, false, inc);
       copy_cbuf_to_fbuf((__fbuf__ uint64_t*)256, l1, 1, 1, 0, 0); SYNC;
       mad(sums, (__ca__ int8_t*)0, (__cb__ int8_t*)0, 16, 32, 16, 0, false, false, true); SYNC;
       set_fpc(2 << 8); set_quant_pre(0x3F000000);
       copy_matrix_cc_to_cbuf(l1, sums, 0, 16, 16, 16, 16, 0, VDEQF16, 0, false, false);
       copy_matrix_cc_to_cbuf(l1 + 256, sums, 0, 16, 16, 16, 16, 0, DEQF16, 1, false, false); SYNC;
       copy_cbuf_to_gm((__gm__ half*)r.z, l1, 0, 1, 32, 0, 0)""",
    [A2],
)


def test_the_intrinsics_quantise_through_l1(run):
    x, y = small_integers("int8_t", 16, 32), small_integers("int8_t", 16, 32, seed=1)
    scales, z = np.float32(2.0 ** np.arange(-8, 8) / 8), np.zeros((2, 16, 16), np.float16)
    run(A2, MORE_INTRINSICS, (16, 16, 32), x, y, scales.view(np.uint32).astype(np.uint64), z)
    np.testing.assert_array_equal(z, [product(x, y) * scales, np.maximum(product(x, y), 0) / 2])


def test_the_compilers_intrinsics_take_offsets_as_pointers(run):
    x, y = small_integers("half", 16, 48), small_integers("half", 32, 48)
    bias = np.arange(32, dtype=np.float16)
    done = run(A2, INTRINSICS, (16, 32, 48), x, y.T, bias, z=np.zeros((16, 32), np.float16))
    np.testing.assert_array_equal(done.z, product(x, y) + bias)


@pytest.mark.parametrize("chip", CHIPS)
def test_without_values_only_the_results_change(run, chip):
    x, y = small_integers("half", 30, 70), small_integers("half", 50, 70)
    full, quick = (
        run(chip, ACCUMULATES, (30, 50, 70), x, y, values=values, enable="non-finite")
        for values in (True, False)
    )
    assert quick.report.cycles == full.report.cycles
    assert (quick.z.view(np.uint8) == 0xFF).all()  # as memory that nothing has written


def test_a_watched_sum_leads_back_to_its_row_and_its_column(run):
    x, y = small_integers("half", 30, 32), small_integers("half", 40, 32)
    z = np.zeros((30, 40), np.float32)
    done = run(A2, PLAIN.replace("$T", "half"), (30, 40, 32), x, y, z=z, watch=(z, (17, 35)))
    steps = done.report.watch.steps
    from_gm = {step.sources[0].buffer: step.sources[0].indices for step in steps[:2]}
    assert from_gm == {
        "argument 'x'": list(range(17 * 32, 18 * 32)),
        "argument 'y'": list(range(35 * 32, 36 * 32)),
    }
    assert [step.call for step in steps[-2:]] == ["Mmad", "Fixpipe"]
