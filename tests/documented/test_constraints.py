"""Rules of the vendor's manual that a kernel can break and still get its values here.

Each row is a template, what breaks the rule, what keeps it, and some words of the warning.
"""

import numpy as np
import pytest
from reg.registers import PRELUDE
from vector.rig import A2, A5, CHIPS, Snippets

snippet = Snippets(
    PRELUDE
    + """
template <class T>
GlobalTensor<T> in_gm(GM_ADDR address) {
  GlobalTensor<T> gm;
  gm.SetGlobalBuffer((T*)address);
  return gm;
}
#define X(T) in_gm<T>(home)
#define QUEUE(name, depth) TQue<TPosition::VECIN, depth> name; pipe.InitBuffer(name, 1, 256)
#define IN_FUNCTION(...) using T = int32_t; POINTERS; __VEC_SCOPE__ { MASKS; RegTensor<T> x, y; \\
  R::Duplicate(x, 1); __VA_ARGS__; }
constexpr RsqrtConfig kFast{RsqrtAlgo::FAST_INVERSE};
constexpr SortConfig kMerge{SortType::MERGE_SORT, true};
template <MaskMergeMode mode>
constexpr R::CastTrait kCast{RegLayout::ZERO, SatMode::SAT, mode, RoundMode::CAST_RINT};
"""
)
BINARY = "{1, 1, 1, 8, 8, 8}"
LISTS = (
    "auto in = A(float); MrgSortSrcList<float> lists(in, in[64], in[128], in[192]); "
    "uint16_t n[] = {32, 32, 32, 32}"
)
GET_EXTREME = "float value, index; GetReduceRepeatMaxMinSpr(value, index)"
FILL_UB = "TBuf<> rest; pipe.InitBuffer(rest, TOTAL_UB_SIZE - 5 * 16384 - @)"
BLOCKS = (
    "LocalTensor<half> to[16], from[16]; "
    "for (int i = 0; i < 16; ++i) to[i] = A(half)[16 * i + @], from[i] = A(half)[16 * i]"
)
RULES = {
    "unsupported": [
        ("Subs(C(@), A(@), 1, 64)", "int8_t", "int16_t", "does not take int8_t", [A5]),
        ("Compare(C(@), A(float), B(float), CMPMODE::LT, 64)", "float", "int8_t", "dst", CHIPS),
        ("Compares(C(@), A(float), 1.0f, CMPMODE::LT, 64)", "int8_t", "uint8_t", "dst", CHIPS),
        (
            "Select(C(half), D(@), A(half), B(half), SELMODE::VSEL_CMPMASK_SPR, 64)",
            *("half", "uint16_t", "selMask", CHIPS),
        ),
        (
            "uint64_t n; GatherMask(C(float), A(float), B(@), false, 0, {1, 1, 8, 8}, n)",
            *("int32_t", "uint32_t", "src1Pattern", CHIPS),
        ),
        ("ShiftLeft(C(int16_t), A(int16_t), B(@), 64)", "uint16_t", "int16_t", "src1", [A5]),
        ("Rsqrt<@, kFast>(C(@), A(@), 64)", "half", "float", "algorithm", [A5]),
        (
            "Transpose(C(@), A(@), G(uint8_t), TransposeParamsExt())",
            "half",
            "uint16_t",
            "half",
            [A2],
        ),
        (
            "TBuf<TPosition::@> to; pipe.InitBuffer(to, 64); "
            "DataCopyPad(to.Get<float>(), X(float), {1, 20, 0, 0, 0}, {})",
            *("VECCALC", "VECIN", "VECCALC", [A2]),
        ),
        (
            "DataCopy(C(@), X(@), Nd2NzParams{1, 4, 8, 0, 8, 4, 1, 0})",
            *("int64_t", "int32_t", "int64_t", CHIPS),
        ),
        (
            "DataCopy(X(@), A(@), Nz2NdParamsFull{1, 1, 16, 1, 1, 16, 1})",
            *("int8_t", "int16_t", "int8_t", [A2]),
        ),
        (
            "SliceInfo all[] = {{0, 32 / sizeof(@) - 1, 0, 1, 64}}; DataCopy(C(@), X(@), all, all)",
            *("int64_t", "int32_t", "int64_t", [A2]),
        ),
        (
            "IN_FUNCTION(RegTensor<float> f; R::Cast<float, T, kCast<@>>(f, x, all))",
            *("MERGING", "ZEROING", "MERGING", [A5]),
        ),
        (
            "IN_FUNCTION(@::ClearSpr<SpecialPurposeReg::AR>())",
            "AscendC",
            "R",
            "Reg::ClearSpr",
            [A5],
        ),
    ],
    "misaligned": [
        ("Sort32(C(float)[@], A(float), B(uint32_t), 1)", "32", "64", "256 bytes", CHIPS),
        ("Sort32(C(float), A(float)[@], B(uint32_t), 1)", "16", "32", "128 bytes", CHIPS),
        ("Sort32(C(half), A(half)[@], B(uint32_t), 1)", "16", "32", "64 bytes", CHIPS),
        ("Sort32(C(half), A(half), B(uint32_t)[@], 1)", "16", "32", "src1", CHIPS),
        (
            "SetLoopModePara({2, 1, 32, 32, 0, 0}, DataCopyMVType::OUT_TO_UB); "
            "DataCopy(C(float), X(float)[@], 8); ResetLoopModePara(DataCopyMVType::OUT_TO_UB)",
            *("1", "8", "loop mode", [A5]),
        ),
    ],
    "operand-overlap": [
        ("Axpy(A(float), @(half), half(2), 64)", "A", "B", "apart", CHIPS),
        ("MulAddDst(A(float), B(half), @(half), 64)", "A", "B", "apart", CHIPS),
        (
            f"Compare(@(uint8_t), A(float), B(float), CMPMODE::LT, 64, 1, {BINARY})",
            *("A", "C", "apart", CHIPS),
        ),
        (
            "uint64_t n; GatherMask(A(float)[@], A(float), 7, false, 0, {1, 4, 8, 0}, n)",
            *("64", "0", "apart", CHIPS),
        ),
        (
            "uint64_t n; GatherMask(A(float)[@], A(float), 1, false, 0, {1, 1, 8, 0}, n)",
            *("8", "64", "apart", CHIPS),
        ),
        ("Brcb(A(float), A(float)[@], 1, {2, 16})", "16", "8", "apart", CHIPS),
        ("Gather(A(float), A(float)[@], B(uint32_t), 0, 64, 2, 16)", "128", "64", "apart", CHIPS),
        (f"{BLOCKS}; TransDataTo5HD(to, from, {{}})", "16", "0", "repeat 0", CHIPS),
        (
            f"{BLOCKS}; TransDataTo5HD(to, from, {{false, false, 2, 16, 16}})",
            *("256", "512", "repeat 1", CHIPS),
        ),
    ],
    "past-tensor": [
        ("GetCmpMask(buffers[2].Get<uint8_t>(@))", "32", "128", "needs 128 bytes", CHIPS),
        (
            "ReduceMax(C(half), A(half), buffers[4].Get<half>(@), 128, 33, 8, true)",
            *("80", "96", "needs 192 bytes", [A2]),
        ),
        (
            "Transpose(C(half), A(half), buffers[4].Get<uint8_t>(@), "
            "{1, 4, 4, 4, TransposeType::TRANSPOSE_NCHW2NHWC})",
            *("3040", "3072", "needs 3072 bytes", [A5]),
        ),
        (
            "auto to = buffers[2].Get<float>(@); "
            "Sort<float, false, kMerge>(to, A(float), G(uint8_t), 64)",
            *("64", "128", "needs 512 bytes", [A5]),
        ),
    ],
    "ub-overflow": [
        (
            f"{FILL_UB}; SetDeqScale(half(1)); AddDeqRelu(C(half), A(int32_t), B(int32_t), 64)",
            *("0", "8192", "top 8192 bytes", [A2]),
        ),
        (
            f"{FILL_UB}; GroupBarrier<PipeMode::MTE3_MODE>(home, 1, 1).Arrive(0)",
            *("1568", "1600", "top 1600 bytes", CHIPS),
        ),
    ],
    "invalid-argument": [
        (
            "SetDeqScale(1.0f, 0, @); "
            "CastDequant<int8_t, int16_t, false>(C(int8_t), A(int16_t), 16)",
            *("false", "true", "signMode", CHIPS),
        ),
        (
            "SetDeqScale(@); CastDequant<uint8_t, int16_t, false>(C(uint8_t), A(int16_t), 16)",
            *("half(1)", "1.0f, 0, false", "other form", CHIPS),
        ),
        (
            "SetDeqScale(@); Cast(C(half), A(int32_t), RoundMode::CAST_NONE, 64)",
            *("1.0f, 0, false", "half(1)", "other form", CHIPS),
        ),
        ("Gatherb(C(uint16_t), A(uint16_t), B(uint32_t), 1, {@, 8})", "0", "1", "stride", [A5]),
        (
            f"ReduceMax(C(float), A(float), G(float), @, true); {GET_EXTREME}",
            "128",
            "64",
            "index",
            [A2],
        ),
        (
            f"WholeReduceMax(C(float), A(float), 64, 2, 1, 1, @); {GET_EXTREME}",
            *("16", "8", "strides", [A2]),
        ),
        (
            f"@; WholeReduceMax(C(float), A(float), 64, 1, 1, 1, 8); SetMaskNorm(); {GET_EXTREME}",
            *("SetMaskCount()", "SetMaskNorm()", "counter mode", [A2]),
        ),
        (
            f"{LISTS}; MrgSort(C(float), lists, MrgSort4Info(n, @, 15, 1)); "
            "GetMrgSortResult(n[0], n[1], n[2], n[3])",
            *("false", "true", "ifExhaustedSuspension", CHIPS),
        ),
        (
            "DataCopy(C(float), X(float), Nd2NzParams{1, 4, 8, 0, @, 4, 1, 0})",
            *("0", "8", "srcDValue", CHIPS),
        ),
        (
            "DataCopy(X(half), A(half), Nz2NdParamsFull{1, 1, 16, 1, @, 16, 1})",
            *("4097", "4096", "srcNStride", CHIPS),
        ),
        (
            "pipe.ReleaseEventID<HardEvent::V_S>(pipe.@EventID<HardEvent::V_S>())",
            *("Fetch", "Alloc", "AllocEventID", CHIPS),
        ),
        (
            "auto id = @; Mutex::Lock<PIPE_V>(id); Mutex::Unlock<PIPE_V>(id)",
            *("3", "AllocMutexID()", "AllocMutexID", [A5]),
        ),
        (
            "auto slots = X(int32_t); @; WaitPreBlock(slots, G(int32_t))",
            *("0", "InitDetermineComputeWorkspace(slots, G(int32_t))", "InitDetermine", CHIPS),
        ),
        ("DumpTensor(X(uint8_t), 0, @)", "30752", "30720", "30 KiB", CHIPS),
    ],
    "queue-misuse": [
        ("QUEUE(q, @); q.FreeTensor(q.AllocTensor<float>())", "0", "1", "depth above 0", CHIPS),
        (
            "QUEUE(q, @); LocalTensor<float> t; q.AllocTensor(t); q.FreeTensor(t)",
            *("1", "0", "depth of 0", CHIPS),
        ),
        ("QUEUE(q, @); q.HasIdleBuffer()", "0", "1", "depth above 0", CHIPS),
        (
            "QUEUE(q, 1); QUEUE(r, 1); @.FreeTensor(q.AllocTensor<float>())",
            "r",
            "q",
            "another",
            CHIPS,
        ),
        (
            "TQue<TPosition::VECIN, 1> q; pipe.InitBuffer(q, 9, 32); "
            "for (int i = 0; i < @; ++i) q.AllocTensor<float>()",
            *("9", "8", "more than 8", CHIPS),
        ),
        (
            "TBufPool<TPosition::VECIN, @> pool; pipe.InitBufPool(pool, 1024); "
            "TQue<TPosition::VECIN, 1> q; pool.InitBuffer(q, 5, 32)",
            *("4", "5", "bufIDSize", CHIPS),
        ),
    ],
}
POOLS = (
    "TBufPool<TPosition::VECIN> one, two; pipe.InitBufPool(one, 512); "
    "pipe.InitBufPool(two, 256, one); TBuf<> buf; TQue<TPosition::VECIN, 1> q"
)
RULES["use-after-free"] = [
    (f"{POOLS}; one.InitBuffer(buf, 64); {use}", "one", "two", "Reset", CHIPS)
    for use in (
        "@.Reset(); Duplicate(buf.Get<float>(), 1.0f, 8)",
        "auto t = buf.Get<float>(); @.Reset(); one.InitBuffer(q, 1, 64); t.SetValue(0, 1.0f)",
        "one.InitBuffer(q, 1, 64); @.Reset(); q.AllocTensor<float>()",
    )
]
CASES = [
    pytest.param(
        *(snippet(text.replace("@", choice)) for choice in (broken, kept)),
        *(kind, words, chip),
        id=f"{text.replace('@', broken)[-60:]}-{chip}",
    )
    for kind, rules in RULES.items()
    for text, broken, kept, words, chips in rules
    for chip in chips
]


@pytest.mark.parametrize(("broken", "kept", "kind", "words", "chip"), CASES)
def test_a_broken_rule_is_one_warning(run, broken, kept, kind, words, chip):
    run(kept, chip)
    (finding,) = run(broken, chip, faults=True).report.findings
    assert (finding.kind, finding.severity) == (kind, "warning"), str(finding)
    assert words in str(finding)
    assert f":{snippet.line_of(broken)}:" in str(finding)


WIDE_REPEAT = snippet("AddReluCast(C(float), A(int64_t), B(int64_t), 32, 2, {1, 1, 1, 4, 8, 8})")
SCATTER_IN_PLACE = snippet("Scatter(A(float), A(float), B(uint32_t), 0, 64)")
MANY_REPEATS = snippet("ReduceSum(C(float), A(float), A(float), 64, 70000, 0)")
LONG_HALVES = snippet("ReduceMax(C(half), A(half), G(half), 128, 600, 0, true)")
ANY_BITS = snippet("p[0] = GetCtrlSpr<0, 63>(); p[1] = GetCtrlSpr<44, 51>()")
DEFAULT_SCALE = snippet("Cast(C(half), A(int32_t), RoundMode::CAST_NONE, 64)")


def test_add_relu_cast_takes_int64_to_float_with_a_mask(run):
    a = np.arange(64) - 20
    result = run(WIDE_REPEAT, A5, a=a, b=a).c.view(np.float32)
    np.testing.assert_array_equal(result[:64], np.maximum(2 * a, 0))


def test_one_repeat_of_scatter_may_be_in_place(run):
    a, offsets = np.arange(64, dtype=np.float32), np.arange(252, -1, -4, dtype=np.int32)
    result = run(SCATTER_IN_PLACE, A5, a=a, b=offsets).a.view(np.float32)
    np.testing.assert_array_equal(result[:64], a[::-1])


def test_a_reduction_takes_a_32_bit_repeat_count(run):
    assert run(MANY_REPEATS, A5, a=np.ones(64, np.float32)).c.view(np.float32)[0] == 64 * 70000


@pytest.mark.parametrize("chip", CHIPS)
def test_only_the_index_of_a_half_maximum_must_fit_16_bits(run, chip):
    assert run(LONG_HALVES, chip, a=np.float16([1, 5, 2])).c.view(np.uint16)[1] == 1


@pytest.mark.parametrize("chip", CHIPS)
def test_any_bits_of_the_control_register_can_be_read(run, chip):
    whole, part = run(ANY_BITS, chip).p[:2]
    assert whole >> 48 & 1 == 1
    assert part == 1 << 4


def test_the_950_starts_with_a_dequantisation_scale_of_1(run):
    a = np.arange(64, dtype=np.int32)
    np.testing.assert_array_equal(run(DEFAULT_SCALE, A5, a=a).c.view(np.float16)[:64], a)
    assert run(DEFAULT_SCALE, A2, faults=True).kinds == ["invalid-argument"]
