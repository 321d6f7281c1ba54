"""The toolkit's helper classes, layouts, pools and constants."""

import ml_dtypes
import numpy as np
import pytest

X = np.random.default_rng(1).standard_normal(256).astype(np.float32)
DECLARATIONS = """
// It hands out buffers from its end downwards.
class Downwards {
 public:
  template <class Queue>
  __aicore__ void InitBuffer(Queue& queue, uint8_t count, uint32_t bytes) {
    const TBufHandle first = GetBufHandle(GetCurBufSize());
    queue.InitStartBufHandle(first, count, bytes);
    for (uint8_t i = 0; i < count; ++i) {
      SetCurAddr(GetCurAddr() - bytes);
      queue.InitBufHandle(this, i, first, GetCurAddr(), bytes);
    }
    SetCurBufSize(GetCurBufSize() + count);
  }
  EXTERN_IMPL_BUFPOOL(Downwards, TPosition::VECCALC, 4);
};
__aicore__ inline void Put(LocalTensor<float>& to, int at) { to.SetValue(at, 1); }
template <class... Values>
__aicore__ void PutAll(LocalTensor<float>& to, Values... values) {
  int at = 0;
  (to.SetValue(at++, values), ...);
}
#define OFFSET(tensor) (tensor.GetPhyAddr() - (uint64_t)pipe.GetBaseAddr(0))
"""
CASES = {
    "utils": (
        "AscendCUtils::SetMask<float>(AscendCUtils::GetBitSize(3));"
        "Adds<float, false>(y, x, 1, MASK_PLACEHOLDER, 1, {})",
        X[:24] + 1,
    ),
    "constants": ("Muls(y, x, PI, TWO * ONE_REPEAT_FLOAT_SIZE / B32_BYTE_SIZE)", X[:32] * np.pi),
    "sizes": ("PutAll(y, ASC_UB_SIZE, AscendC::BLOCK_CUBE, 100 * DT_BF16)", [192 << 10, 16, 2700]),
    "by_address": (
        "LocalTensor<float> first, second; first.address_.bufferAddr = 64;"
        "first.address_.logicPos = (uint8_t)TPosition::VECIN; TBuffAddr place = y.address_;"
        "place.bufferAddr += 32; second.SetAddr(place); Adds(second, first, 0, 8)",
        np.r_[[0] * 8, X[16:24]],
    ),
    "enhanced": ("DataCopy(y, in, DataCopyParams{2, 1, 1, 0}, {})", np.r_[X[:8], X[16:24]]),
    "workspace": (
        "SetSysWorkspace(spare); PutAll(y, GetSysWorkSpacePtr() == spare)",
        [1],
    ),
    "kind_of_core": (
        "Async<EngineType::AIV, Put>(y, 0); Async<EngineType::AIC, Put>(y, 1);"
        "\n#if defined(__DAV_C220_VEC__) && defined(__DAV_VEC__)\nPut(y, 2);\n#endif"
        "\n#if defined(__DAV_C220_CUBE__) || defined(__DAV_C310__)\nPut(y, 3);\n#endif\n",
        [1, 0, 1],
    ),
    # The first two are the vendor's worked examples.
    "layouts": (
        "Layout<Shape<int, int, int>, Stride<int, int, int>> plain({3, 4, 5}, {20, 5, 1});"
        "auto nested = MakeLayout(MakeShape(MakeShape(2, 4), MakeShape(3, 5)),"
        "                         MakeStride(MakeStride(3, 6), MakeStride(1, 24)));"
        "PutAll(y, plain(MakeCoord(1, 2, 3)), Crd2Idx(MakeCoord(11, 12), nested), plain(7),"
        "       Std::get<1>(plain.GetShape()), is_layout<decltype(nested)>::value)",
        [33, 129, np.ravel_multi_index(np.unravel_index(7, (3, 4, 5), "F"), (3, 4, 5)), 4, 1],
    ),
    "traits": (
        "using Trait = TensorTrait<float>; GlobalTensor<Trait> gm; gm.SetGlobalBuffer(from);"
        "auto a = rig.x_room.Get<Trait>(), b = rig.y_room.Get<Trait>();"
        "DataCopy(a, gm[64], 16); ALL; Adds(a, a, 1.0f, 16); ALL; Mul(b, a, a[8], 8)",
        (X[64:72] + 1) * (X[72:80] + 1),
    ),
    "sized_by_trait": (
        "using Tile = Layout<Shape<Std::Int<4>, Std::Int<8>>, Stride<Std::Int<8>, Std::Int<1>>>;"
        "LocalTensor<TensorTrait<float, TPosition::VECIN, Tile>> tile(64);"
        "PutAll(y, tile.GetSize(), tile.GetValue(1))",
        [32, X[17]],
    ),
    "spill": (
        "GlobalTensor<float> gm; gm.SetGlobalBuffer((__gm__ float*)spare);"
        "pipe.InitSpmBuffer(gm, 1024); Abs(x, x, 64); pipe.WriteSpmBuffer(x, 64, 32);"
        "Duplicate(x, 0, 64); pipe.ReadSpmBuffer(y, DataCopyParams{2, 1, 1, 0}, 64)",
        np.abs(np.r_[X[8:16], X[24:32]]),
    ),
    "custom_pool": (
        "Downwards pool; TQue<TPosition::VECIN, 1> queue; TBuf<> buffer;"
        "pipe.InitBufPool(pool, 1024); pool.SetCurAddr(pool.GetCurAddr() + 1024);"
        "pool.InitBuffer(queue, 2, 256); pool.InitBuffer(buffer, 1, 64);"
        "auto a = queue.AllocTensor<float>(), b = queue.AllocTensor<float>();"
        "DataCopy(b, in, 64); queue.EnQue(b); Adds(y[8], queue.DeQue<float>(), 0, 8);"
        "PutAll(y, OFFSET(a), OFFSET(b), OFFSET(buffer.Get<float>()));"
        "queue.FreeTensor(a); queue.FreeTensor(b); pool.Reset(); y.SetValue(3, pool.GetCurAddr())",
        np.r_[3072 - 256, 3072 - 512, 3072 - 576, 2048, [0] * 4, X[:8]],
    ),
}
STOPS = {
    "cube_memory": (
        "LocalTensor<float> l1; l1.InitBuffer(0, 8); l1.address_.logicPos = (uint8_t)TPosition::A1;"
        "l1.SetValue(0, 1)",
        "unsupported",
    ),
    "retired": ("RpSort16(y, x, 1)", "unsupported"),
    "sparse": ("MmadWithSparse(y, x, x, {16, 16, 16, 0, false, true})", "not-modelled"),
    "small_float": ("y.SetValue(0, Cast(fp8_e5m2_t{}))", "unsupported"),
}
DEBUGGING = {"debug": 'Duplicate(y, 1.5f, 9); y.Print(9); x.ToFile("x.bin")'}
# Two results of three terms each. x holds 16 blocks of halves, then the offsets, then the weights.
INTERPOLATIONS = {
    f"bilinear_{mode}": (
        "TBuf<> scratch; pipe.InitBuffer(scratch, 4096); auto halves = x.ReinterpretCast<half>();"
        "BilinearInterpolation(y.ReinterpretCast<half>(), halves,"
        "  x[128].ReinterpretCast<uint32_t>(), halves[352],"
        f" 100, 3, {mode}, 1, 256, 2, scratch.Get<uint8_t>())"
    )
    for mode in (0, 1)
}
SMALL_FLOATS = {
    "fp8_e4m3fn_t": ml_dtypes.float8_e4m3fn,
    "fp8_e5m2_t": ml_dtypes.float8_e5m2,
    "fp4x2_e2m1_t": ml_dtypes.float4_e2m1fn,
}


@pytest.fixture(scope="module")
def run(build_cases):
    bodies = {name: body for name, (body, _) in (CASES | STOPS).items()}
    return build_cases(bodies | DEBUGGING | INTERPOLATIONS, declarations=DECLARATIONS)


@pytest.fixture(scope="module")
def run_on_950(build_cases):
    cast = "for (int i = 0; i < 256; ++i) y.SetValue(i, Cast({}{{(uint8_t)i}}))"
    cases = {name: cast.format(name) for name in [*SMALL_FLOATS, "hifloat8_t"]}
    cases["limits"] = (
        "\n#if defined(__DAV_C310__) && defined(__DAV_VEC__) && !defined(__DAV_C220_VEC__)\n"
        "NumericLimits<float>::Max(y, 8); NumericLimits<float>::NegativeInfinity(y[8], 3);"
        "\n#endif\n"
    )
    cases["complex"] = (
        "y.ReinterpretCast<complex64>().SetValue(0, Complex<float>(1, 2));"
        "const complex32 three = 3; y.SetValue(2, three.real); y.SetValue(3, three.imag)"
    )
    return build_cases(cases | INTERPOLATIONS, "950")


@pytest.mark.parametrize("name", CASES)
def test_a_helper_gives_the_expected_values(run, name):
    expected = np.asarray(CASES[name][1], np.float32)
    y, report = run(name, X)
    np.testing.assert_allclose(y[: len(expected)], expected, rtol=1e-6)
    assert not y[len(expected) :].any()
    assert not report.findings


@pytest.mark.parametrize("name", STOPS)
def test_what_cannot_run_builds_and_stops_the_launch(run, name):
    assert [error.kind for error in run(name, X, raise_on_error=False)[1].errors] == [
        STOPS[name][1]
    ]


def test_a_tensor_is_printed_and_saved(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run("debug", X)[1].stdout == f"0000:{' 1.500000' * 8}\n0008: 1.500000\n"
    assert (tmp_path / "x.bin").read_bytes() == X.tobytes()


@pytest.mark.parametrize("runner", ["run", "run_on_950"])
@pytest.mark.parametrize("per_block", [0, 1])
def test_bilinear_interpolation_sums_weighted_blocks(request, runner, per_block):
    random = np.random.default_rng(2)
    blocks = random.integers(-8, 8, (16, 16)).astype(np.float16)
    chosen = random.integers(0, 16, (2, 3, 8), np.uint32)
    weights = random.integers(-4, 4, 160).astype(np.float16)
    x = np.frombuffer(blocks.tobytes() + (32 * chosen).tobytes() + weights.tobytes(), np.float32)
    y, report = request.getfixturevalue(runner)(f"bilinear_{per_block}", x)
    used = weights[:48].reshape(2, 3, 8, 1) if per_block else weights[:6].reshape(2, 3, 1, 1)
    expected = np.zeros((2, 256))
    expected[:, :100] = (blocks[chosen] * used).sum(1).reshape(2, 128)[:, :100]
    np.testing.assert_array_equal(y.view(np.float16), expected.ravel())
    assert not report.findings


def test_a_complex_number_has_its_two_parts(run_on_950):
    assert list(run_on_950("complex", X)[0][:4]) == [1, 2, 3, 0]


def test_numeric_limits_fill_a_tensor(run_on_950):
    y, _ = run_on_950("limits", X)
    assert list(y[:12]) == [np.finfo(np.float32).max] * 8 + [-np.inf] * 3 + [0]


@pytest.mark.parametrize("name", SMALL_FLOATS)
def test_every_small_float_is_cast_exactly(run_on_950, name):
    codes = np.arange(256, dtype=np.uint8) & (15 if "fp4" in name else 255)
    expected = codes.view(SMALL_FLOATS[name]).astype(np.float32)
    np.testing.assert_array_equal(run_on_950(name, X)[0], expected)


def test_hifloat8_has_the_documented_values(run_on_950):
    y, _ = run_on_950("hifloat8_t", X)
    # The vendor's table gives the mantissa's width for each size of exponent.
    widths = {e: 3 if abs(e) < 4 else 2 if abs(e) < 8 else 1 for e in range(-15, 16)}
    normal = [2.0**e * (1 + m / 2**bits) for e, bits in widths.items() for m in range(2**bits)]
    assert sorted(y[:128]) == [0, *(2.0 ** np.arange(-22, -15)), *normal[:-1], np.inf]
    assert y[0b0_01_01_110] == 14  # the vendor's example
    assert np.isnan(y[128])
    np.testing.assert_array_equal(y[129:], -y[1:128])
