"""Second names of calls, and calls that only set or read a core's state."""

# ruff: noqa: E501

import numpy as np
import pytest
from vector.rig import A2, A5, CHIPS, Snippets, assert_starts_with, sample

snippet = Snippets("using F = float;")

# Sums and products of such small whole numbers are exact in any order.
A, B, OLD = (sample("int32_t", 64, seed).astype("f4") for seed in range(3))
BY_BLOCK = A.reshape(8, 8)
VALUES = [
    ("FusedMulAddRelu(C(F), A(F), B(F), 64)", CHIPS, np.maximum(A * OLD + B, 0) + 0),
    ("FusedMulsCast(C(half), A(F), 0.5f, 64)", [A5], (A / 2).astype("f2")),
    ("BlockReduceMax(C(F), A(F), 1, 64, 1, 1, 8)", CHIPS, BY_BLOCK.max(1)),
    ("BlockReduceMin(C(F), A(F), 1, 64, 1, 1, 8)", CHIPS, BY_BLOCK.min(1)),
    ("ReducePairElem<ReduceType::SUM>(C(F), A(F), 64, 1, 1, 1, 8)", CHIPS, A[::2] + A[1::2]),
    (
        "ReduceSum(D(F), A(F), G(F), 64); C(F).SetValue(0, GetReduceRepeatSumSpr<F>())",
        [A2],
        A.sum(keepdims=True),
    ),
    (
        "WholeReduceMin(D(F), A(F), 64, 1, 1, 1, 8); F value; F index;"
        "GetReduceRepeatMaxMinSpr(value, index); C(F).SetValue(0, value); C(F).SetValue(1, index)",
        [A2],
        np.uint32([A.min().view("u4"), A.argmin()]),
    ),
    (
        "Cast(D(int32_t), A(F), RoundMode::CAST_RINT, 64); PipeBarrier<PIPE_V>();"
        "SetDeqScale(half(0.25f)); CastDeq(C(half), D(int32_t), 64)",
        CHIPS,
        (A / 4).astype("f2"),
    ),
    # In counter mode the mask would count 5 elements; as bits it selects lanes 0 and 2.
    (
        "SetMaskCount(); SetMaskNorm(); SetVectorMask<F>(0, 5);"
        "Abs<F, false>(C(F), A(F), MASK_PLACEHOLDER, 1, {}); ResetMask()",
        CHIPS,
        np.float32([abs(A[0]), OLD[1], abs(A[2])]),
    ),
    (
        "SetVectorMask<F>(0, 5); ResetMask(); Abs<F, false>(C(F), A(F), MASK_PLACEHOLDER, 1, {})",
        CHIPS,
        abs(A),
    ),
    ("C(uint32_t).SetValue(0, GetVecLen())", CHIPS, np.uint32([256])),
]


@pytest.mark.parametrize(
    ("text", "chip", "expected"),
    [
        pytest.param(text, chip, expected, id=f"{chip}-{text[:40]}")
        for text, chips, expected in [(snippet(text), *rest) for text, *rest in VALUES]
        for chip in chips
    ],
)
def test_values(run, text, chip, expected):
    whole = OLD.copy().view("u1")
    whole[: expected.nbytes] = expected.view("u1")
    assert_starts_with(run(text, chip, a=A, b=B, c=OLD).c, whole)


SATURATION = snippet(
    "const bool before = GetSaturationFlag<SaturationMode::FLOAT>();"
    "SetSaturationFlag<SaturationMode::FLOAT>(p[0]); p[1] = GetSaturationFlag<SaturationMode::FLOAT>();"
    "Add(C(half), A(half), A(half), 1); SetSaturationFlag<SaturationMode::FLOAT>(before)"
)


@pytest.mark.parametrize(("flag", "total"), [(1, 65504), (0, np.inf)])
def test_the_saturation_flag_decides_whether_half_overflows(run, flag, total):
    out = run(SATURATION, A2, p=[flag], a=np.float16([60000]))
    assert out.p[1] == flag
    assert_starts_with(out.c, np.float16([total]))


RESET_CONTROL = snippet(
    "p[0] = GetCtrlSpr<48, 48>(); SetCtrlSpr<48, 48>(1 - p[0]); p[1] = GetCtrlSpr<48, 48>();"
    "ResetCtrlSpr<48, 48>(); p[2] = GetCtrlSpr<48, 48>()"
)


def test_a_control_bit_is_reset_to_its_first_value(run):
    first, changed, reset = run(RESET_CONTROL, A5).p[:3]
    assert (changed, reset) == (1 - first, first)


def test_an_allocator_places_tensors_one_after_another(compile_text):
    program = compile_text("""
        using namespace AscendC;
        __global__ __vector__ void place(__gm__ float* x, __gm__ uint32_t* ends) {
          InitSocState();
          LocalMemAllocator<> ub;
          auto in = ub.Alloc<float>(64);
          ends[0] = ub.GetCurAddr();
          auto out = ub.Alloc<float, 128>();
          ends[1] = ub.GetCurAddr();
          GlobalTensor<float> gm;
          gm.SetGlobalBuffer(x);
          DataCopy(in, gm, 64);
          PipeBarrier<PIPE_ALL>();
          Abs(out, in, 64);
          PipeBarrier<PIPE_ALL>();
          DataCopy(gm, out, 64);
        }""")
    x, ends = A.copy(), np.zeros(2, np.uint32)
    program.launch("place", x, ends)
    assert ends.tolist() == [64 * 4, (64 + 128) * 4] and np.array_equal(x, abs(A))


NOTHING = snippet("")
HINTS = [
    (snippet("GlobalTensor<uint64_t> gm; gm.SetGlobalBuffer((__gm__ uint64_t*)p); DataCachePreload(gm, 0)"), A2),
    (snippet("ICachePreLoad(2)"), A2),
    (snippet("DataSyncBarrier<MemDsbT::ALL>()"), A2),
    (snippet("SetNextTaskStart()"), A2),
    (snippet("WaitPreTaskEnd()"), A2),
    (snippet("MarkStamp<PIPE_V>(1)"), A5),
    (snippet("Nop<4>()"), A5),
]  # fmt: skip


@pytest.mark.parametrize(("text", "chip"), HINTS)
def test_a_hint_takes_scalar_time_and_changes_no_value(run, text, chip):
    out = run(text, chip, c=OLD)
    assert_starts_with(out.c, OLD)
    assert out.report.pipe_us["scalar"] > run(NOTHING, chip).report.pipe_us["scalar"]


LOWER_CASE_SYNC = snippet(
    "GlobalTensor<F> gm; gm.SetGlobalBuffer((__gm__ F*)p + 16); Abs(C(F), A(F), 16);"
    "if (p[0] == 1) { set_flag(PIPE_V, PIPE_MTE3, EVENT_ID0); wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID0); }"
    "if (p[0] == 2) pipe_barrier(PIPE_ALL); DataCopy(gm, C(F), 16)"
)


@pytest.mark.parametrize(("way", "kinds"), [(0, ["race"]), (1, []), (2, [])])
def test_the_lower_case_flags_and_barrier_order_two_pipes(run, way, kinds):
    out = run(LOWER_CASE_SYNC, p=[way], a=A, faults=True)
    assert out.kinds == kinds
    assert_starts_with(out.p[8:].view("u1"), abs(A[:16]))


ATOMICS_OFF = snippet(
    "GlobalTensor<F> gm; gm.SetGlobalBuffer((__gm__ F*)p); DataCopy(gm, A(F), 16);"
    "PipeBarrier<PIPE_ALL>(); SetAtomicAdd<F>(); DataCopy(gm, B(F), 16); PipeBarrier<PIPE_ALL>();"
    "DisableDmaAtomic(); DataCopy(gm[8], C(F), 8)"
)


def test_copies_replace_again_once_atomics_are_disabled(run):
    out = run(ATOMICS_OFF, a=A, b=B, c=OLD)
    assert_starts_with(out.p.view("u1"), np.r_[(A + B)[:8], OLD[:8]])
