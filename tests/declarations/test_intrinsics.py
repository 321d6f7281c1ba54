"""The device compiler's intrinsics compute what their Ascend C counterparts do."""

import ml_dtypes
import numpy as np
import pytest

X = np.random.default_rng(0).uniform(0.5, 40, 256).astype(np.float32)
X[1::3] *= -1
A, B, P = X[:128], X[128:], np.abs(X[:128])
DENSE = "2, 1, 1, 8, 8"
POSITIVE = f"vabs(px, px, {DENSE}); ALL;"
BITS = "auto bits = (__ubuf__ uint16_t*)px, result = (__ubuf__ uint16_t*)py;"
WORDS = X.view(np.uint32)


def binary(name):
    return f"{name}(py, px, px + 128, 2, 1, 1, 1, 8, 8, 8)"


def there_and_back(narrow, widen, type):
    return (
        f"auto narrow = (__ubuf__ {type}*)(px + 128); constexpr int step = 2 * sizeof({type});"
        f"{narrow}(narrow, px, 2, 1, 1, step, 8); ALL; {widen}(py, narrow, 2, 1, 1, 8, step)"
    )


def to_int(rounding):
    return there_and_back(f"vconv_f322s32{rounding}", "vconv_s322f32", "int32_t")


def scalars(*values):
    return ";".join(f"y.SetValue({at}, {value})" for at, value in enumerate(values))


CASES = {
    "vadd": (binary("vadd"), A + B),
    "vsub": (binary("vsub"), A - B),
    "vmul": (binary("vmul"), A * B),
    "vdiv": (binary("vdiv"), A / B),
    "vmax": (binary("vmax"), np.maximum(A, B)),
    "vmin": (binary("vmin"), np.minimum(A, B)),
    "vmla": (f"vector_dup(py, 3, {DENSE}); ALL; {binary('vmla')}", A * B + 3),
    "vmadd": (f"vector_dup(py, 3, {DENSE}); ALL; {binary('vmadd')}", A * 3 + B),
    "vand": (
        BITS + "vand(result, bits, bits + 256, 2, 1, 1, 1, 8, 8, 8)",
        (WORDS[:128] & WORDS[128:]).view(np.float32),
    ),
    "vor": (
        BITS + "vor(result, bits, bits + 256, 2, 1, 1, 1, 8, 8, 8)",
        (WORDS[:128] | WORDS[128:]).view(np.float32),
    ),
    "vnot": (BITS + f"vnot(result, bits, {DENSE})", (~WORDS[:128]).view(np.float32)),
    "vexp": (f"vexp(py, px, {DENSE})", np.exp(A)),
    "vln": (POSITIVE + f"vln(py, px, {DENSE})", np.log(P)),
    "vsqrt": (POSITIVE + f"vsqrt(py, px, {DENSE})", np.sqrt(P)),
    "vrsqrt": (POSITIVE + f"vrsqrt(py, px, {DENSE})", 1 / np.sqrt(P)),
    "vrec": (f"vrec(py, px, {DENSE})", 1 / A),
    "vrelu": (f"vrelu(py, px, {DENSE})", np.maximum(A, 0)),
    "vadds": (f"vadds(py, px, 2, {DENSE})", A + 2),
    "vmuls": (f"vmuls(py, px, 2, {DENSE})", A * 2),
    "vmaxs": (f"vmaxs(py, px, 2, {DENSE})", np.maximum(A, 2)),
    "vmins": (f"vmins(py, px, 2, {DENSE})", np.minimum(A, 2)),
    "vlrelu": (f"vlrelu(py, px, 0.5f, {DENSE})", np.where(A < 0, A / 2, A)),
    "vaxpy": (f"vector_dup(py, 3, {DENSE}); ALL; vaxpy(py, px, 2, {DENSE})", 2 * A + 3),
    "strides": (
        "vadd(py, px, px, 2, 1, 2, 0, 8, 16, 1)",
        X.reshape(16, 16)[:, :8].ravel() + np.r_[np.tile(X[:8], 8), np.tile(X[8:16], 8)],
    ),
    "masked": ("set_vector_mask(0, 5); vadds(py, px, 0, 1, 1, 1, 8, 8)", [X[0], 0, X[2]]),
    "half": (there_and_back("vconv_f322f16", "vconv_f162f32", "half"), A.astype(np.float16)),
    "bfloat16": (
        there_and_back("vconv_f322bf16r", "vconv_bf162f32", "bfloat16_t"),
        A.astype(ml_dtypes.bfloat16),
    ),
    "nearest": (to_int("r"), np.rint(A)),
    "floor": (to_int("f"), np.floor(A)),
    "ceil": (to_int("c"), np.ceil(A)),
    "trunc": (to_int("z"), np.trunc(A)),
    "vcadd": (POSITIVE + "vcadd(py, px, 2, 1, 1, 8, false)", P.reshape(2, 64).sum(1)),
    "vcmax": ("vcmax(py, px, 4, 1, 1, 8, ONLY_VALUE)", X.reshape(4, 64).max(1)),
    "vcmin": ("vcmin(py, px, 4, 1, 1, 8, Order_t::ONLY_VALUE)", X.reshape(4, 64).min(1)),
    "vcgadd": (POSITIVE + "vcgadd(py, px, 2, 1, 1, 8)", P.reshape(16, 8).sum(1)),
    "vcgmax": ("vcgmax(py, px, 4, 1, 1, 8)", X.reshape(32, 8).max(1)),
    "vcgmin": ("vcgmin(py, px, 4, 1, 1, 8)", X.reshape(32, 8).min(1)),
    "vcpadd": ("vcpadd(py, px, 4, 1, 1, 8)", X[::2] + X[1::2]),
    "vbrcb": ("vbrcb(py, px, 1, 8, 2)", np.repeat(X[:16], 8)),
    "gaps": ("copy_gm_to_ubuf(py, from, 0, 2, 1, 1, 0)", np.r_[X[:8], X[16:24]]),
    "within_ub": ("copy_ubuf_to_ubuf(py, px, 0, 2, 1, 0, 1)", np.r_[X[:8], [0] * 8, X[8:16]]),
    "padded": (
        "set_mov_pad_val(0x3F800000);"
        "copy_ubuf_to_gm_align_b32(spare, px + 8, 0, 1, 20, 0, 0, 0, 0);"
        "ALL; copy_gm_to_ubuf_align_b32(py, spare, 0, 1, 20, 1, 2, 0, 0)",
        np.r_[1, X[8:13], 1, 1],
    ),
    "atomic": (
        "auto gm = (__gm__ float*)spare; copy_ubuf_to_gm(gm, px, 0, 1, 1, 0, 0); ALL;"
        "set_atomic_f32(); set_atomic_max(); copy_ubuf_to_gm(gm, px + 8, 0, 1, 1, 0, 0); ALL;"
        "set_atomic_add(); copy_ubuf_to_gm(gm, px + 16, 0, 1, 1, 0, 0); set_atomic_none(); ALL;"
        "copy_gm_to_ubuf(py, gm, 0, 1, 1, 0, 0)",
        np.maximum(X[:8], X[8:16]) + X[16:24],
    ),
    "offsets": (
        "vadds((__ubuf__ float*)get_imm(1024), (__ubuf__ float*)256, 0, 1, 1, 1, 8, 8)",
        X[64:128],
    ),
    "bits": (
        scalars(
            "sbitset0(15, 2)", "sbitset1(1, 4)", "clz(1)", "bcnt1(11)", "bcnt0(11)", "sff0(11)"
        ),
        [11, 17, 63, 3, 61, 2],
    ),
    "control": (
        "const auto old = get_ctrl(); set_ctrl(sbitset0(old, 48));"
        + scalars("(GetCtrlSpr<48, 48>())", "old >> 48 & 1")
        + "; set_ctrl(old); icache_preload(1); dcci(from, 0, 2)",
        [0, 1],
    ),
}
OTHERS = {
    "overrun": "vadds(py, px + 192, 1, 2, 1, 1, 8, 8)",
    "unordered": "copy_gm_to_ubuf(px, from, 0, 1, 8, 0, 0); vabs(py, px, 1, 1, 1, 8, 8)",
    "dumps": "asc_dump(px, 7, 8); asc_dump(from + 8, 9, 8)",
}


@pytest.fixture(scope="module")
def run(build_cases):
    return build_cases({name: body for name, (body, _) in CASES.items()} | OTHERS)


@pytest.mark.parametrize("name", CASES)
def test_an_intrinsic_gives_numpys_values(run, name):
    expected = np.asarray(CASES[name][1], np.float32)
    y, report = run(name, X)
    np.testing.assert_allclose(y[: len(expected)], expected, rtol=2e-6, atol=2e-4 * ("vm" in name))
    assert not y[len(expected) :].any()
    assert not report.findings


@pytest.mark.parametrize(
    ("name", "kind", "call"), [("overrun", "out-of-bounds", "vadds"), ("unordered", "race", "vabs")]
)
def test_an_intrinsic_is_checked_like_a_call(run, name, kind, call):
    errors = run(name, X, raise_on_error=False)[1].errors
    assert any(error.kind == kind and call in error.message for error in errors)


def test_a_pointer_is_dumped_from_the_memory_that_it_points_into(run):
    dumps = run("dumps", X)[1].dumps
    assert [(dump.tag, list(dump.array)) for dump in dumps] == [(7, [*X[:8]]), (9, [*X[8:16]])]


def test_cross_core_flags_order_the_blocks(compile_text):
    program = compile_text("""
        __global__ __mix__(0, 1) void rotate(__gm__ float* board, __gm__ float* out) {
          AscendC::InitSocState();
          set_ffts_base_addr(0);
          auto ub = (__ubuf__ float*)get_imm(0);
          copy_gm_to_ubuf(ub, out + 8 * block_idx, 0, 1, 1, 0, 0);
          pipe_barrier(PIPE_ALL);
          copy_ubuf_to_gm(board + 8 * block_idx, ub, 0, 1, 1, 0, 0);
          ffts_cross_core_sync(PIPE_MTE3, 1 | 0 << 4 | 5 << 8);
          wait_flag_dev(5);
          copy_gm_to_ubuf(ub + 8, board + 8 * ((block_idx + 1) % block_num), 0, 1, 1, 0, 0);
          pipe_barrier(PIPE_ALL);
          copy_ubuf_to_gm(out + 8 * block_idx, ub + 8, 0, 1, 1, 0, 0);
        }""")
    out = X[:32].copy()
    report = program.launch("rotate", np.zeros(32, np.float32), out, blocks=4)
    assert list(out) == list(np.roll(X[:32], -8))
    assert not report.findings
