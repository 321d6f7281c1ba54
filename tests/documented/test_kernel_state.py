"""The modes that outlive a kernel, and what a kernel's type allows."""

import functools

import numpy as np
import pytest
from vector.rig import A2, A5, CHIPS

FRAME = """
#include "kernel_operator.h"
using namespace AscendC;
#define TENSORS GlobalTensor<int32_t> gm; gm.SetGlobalBuffer(data); \\
  LocalTensor<int32_t> t(TPosition::VECIN, 0, 512);
#define FENCE PipeBarrier<PIPE_ALL>()
#define LOAD DataCopy(t, gm, 128); FENCE
#define STORE FENCE; DataCopy(gm, t, 128)
#define REPEATS Duplicate(t, 7, 64, 2, 1, 8)
#define BY_REGISTER Duplicate<int32_t, false>(t, 7, MASK_PLACEHOLDER, 2, 1, 8)
#define FLAG(mode, id) CrossCoreSetFlag<mode, PIPE_MTE3>(id); CrossCoreWaitFlag(id)
#define SQUEEZE __VEC_SCOPE__ { Reg::RegTensor<int32_t> x; Reg::Duplicate(x, 1); \\
  auto all = Reg::CreateMask<int32_t>(); Reg::UnalignReg u; auto* to = (int32_t*)t.GetPhyAddr(); \\
  Reg::Squeeze<int32_t, Reg::GatherMaskMode::STORE_REG>(x, x, all); Reg::StoreUnAlign(to, x, u); }
#define SAY(...) int n = 16 * GetBlockIdx(); \\
  for (int64_t value : {__VA_ARGS__}) gm.SetValue(n, gm.GetValue(n) + value), ++n
"""
kernels = []


def kernel(body, qualifier="__vector__"):
    name = f"k{len(kernels)}"
    kernels.append(f"__global__ {qualifier} void {name}(int32_t* data) {{ TENSORS; {body}; }}\n")
    return name


@pytest.fixture(scope="module")
def launch(compile_text):
    program = functools.cache(lambda chip: compile_text(FRAME + "".join(kernels), chip))

    def run(name, chip=A2, data=None, **keywords):
        data = np.zeros(4096, np.int32) if data is None else data
        return program(chip).launch(name, data, **keywords)

    return run


def cases(kind, rows):
    """A row is a body, what at its @ earns the warning, what does not, and words of the warning."""
    return [
        pytest.param(*names, kind, words, chip, id=f"{body.replace('@', bad)[-50:]}-{chip}")
        for body, bad, good, words, chips in rows
        for names in [[kernel(body.replace("@", choice)) for choice in (bad, good)]]
        for chip in chips
    ]


INIT = "InitSocState()"
LOOPS = "SetLoopModePara({2, 1, 32, 32, 0, 0}, DataCopyMVType::OUT_TO_UB)"
CAST = "LOAD; Cast(t[128].ReinterpretCast<int16_t>(), t, RoundMode::CAST_NONE, 64)"
INHERITED = [
    ("@; LOAD; STORE", "", INIT, "atomic mode", CHIPS),
    ("@; LOAD; STORE", "SetMaskNorm()", "DisableDmaAtomic()", "atomic mode", CHIPS),
    ("@; REPEATS", "", "TPipe pipe", "mask mode", CHIPS),
    ("@; REPEATS", "ResetMask()", "SetMaskNorm()", "mask mode", CHIPS),
    ("SetMaskNorm(); @; BY_REGISTER", "", "ResetMask()", "the mask", CHIPS),
    (f"@; {CAST}", "", "ResetCtrlSpr<59, 60>()", "CTRL bit", [A5]),
    ("@; LOAD; Add(t, t, t, 64)", "", "SetCtrlSpr<53, 53>(0)", "CTRL bit 53", [A5]),
    (f"{INIT}; @; SQUEEZE", "", "ClearSpr<SpecialPurposeReg::AR>()", "ClearSpr", [A5]),
]
LEFT_ON = [
    ("SetAtomicAdd<float>(); @", "", "SetAtomicNone()", "atomic mode", CHIPS),
    ("SetCtrlSpr<6, 8>(1); @", "", "ResetCtrlSpr<6, 8>()", "atomic mode", [A5]),
    ("SetMaskCount(); @", "ResetMask()", "SetMaskNorm()", "mask mode", CHIPS),
    ("SetVectorMask<float>(3); @", "", "ResetMask()", "ResetMask", CHIPS),
    ("SetCtrlSpr<48, 48>(0); @", INIT, "SetCtrlSpr<48, 48>(1)", "CTRL bit 48", CHIPS),
    ("SetSaturationFlag<SaturationMode::CAST>(@)", "false", "true", "CTRL bit 59", [A2]),
    ("SetCtrlSpr<60, 60>(0); @", "", INIT, "CTRL bit 60", [A5]),
    (f"{LOOPS}; @", "", "ResetLoopModePara(DataCopyMVType::OUT_TO_UB)", "loop mode", [A5]),
    (f"{LOOPS}; @", "ResetLoopModePara(DataCopyMVType::UB_TO_OUT)", INIT, "loop mode", [A5]),
]


@pytest.mark.parametrize(
    ("bad", "good", "kind", "words", "chip"),
    cases("inherited-state", INHERITED) + cases("mode-left-on", LEFT_ON),
)
def test_one_warning(launch, bad, good, kind, words, chip):
    assert not launch(good, chip).findings
    (finding,) = launch(bad, chip).findings
    assert (finding.kind, finding.severity) == (kind, "warning")
    assert words in str(finding)


SPOIL = "SetMaskCount(); SetVectorMask<float>(3); SetAtomicAdd<int32_t>()"
RESETS = {
    "InitSocState": kernel(f"{SPOIL}; {INIT}; BY_REGISTER; STORE"),
    "TPipe": kernel(f"{SPOIL}; TPipe pipe; BY_REGISTER; STORE"),
    "Reset": kernel(f"TPipe pipe; {SPOIL}; pipe.Reset(); BY_REGISTER; STORE"),
}


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize("call", RESETS)
def test_a_reset_restores_the_mask_and_ends_atomics(launch, call, chip):
    data = np.ones(128, np.int32)
    assert not launch(RESETS[call], chip, data).findings
    np.testing.assert_array_equal(data, 7)


AFTER_RESET = kernel(
    "TPipe pipe; pipe.AllocEventID<HardEvent::V_S>(); SetCtrlSpr<60, 60>(0); "
    "SetCtrlSpr<48, 48>(0); pipe.Reset(); SAY(GetCtrlSpr<60, 60>(), GetCtrlSpr<48, 48>(), "
    "int64_t{pipe.FetchEventID(HardEvent::V_S)}); SetCtrlSpr<48, 48>(1)"
)
REUSED = kernel(
    "TPipe pipe; TBuf<> buf; for (int i = 0; i < 2; ++i) { pipe.InitBuffer(buf, 64); "
    "Duplicate(buf.Get<int32_t>(), i, 8); pipe.Reset(); } Duplicate(t, 1, 8);\n"
    "Duplicate(buf.Get<int32_t>(), 1, 8)"
)


def test_reset_frees_event_ids_and_keeps_bit_48(launch):
    data = np.zeros(16, np.int32)
    assert not launch(AFTER_RESET, A5, data).findings
    assert list(data[:3]) == [1, 0, 0]


def test_only_a_buffer_that_is_not_set_up_again_is_stale(launch):
    (finding,) = launch(REUSED).findings
    assert (finding.kind, finding.severity, finding.count) == ("use-after-free", "warning", 1)


# ---- Kernel types.

DEFAULT = "KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_{})".format
KEYED = f"{DEFAULT('MIX_AIC_1_2')}; KERNEL_TASK_TYPE(1, KERNEL_TYPE_AIV_ONLY)"
WHO = (
    "if ASCEND_IS_AIV { SAY(GetBlockIdx(), GetBlockNum(), GetTaskRatio(), GetSubBlockIdx(), "
    "GetSubBlockNum(), block_idx, int64_t{1}); }"
)
RATIOS = [
    (kernel(WHO), 0, 1),
    (kernel(WHO, "__mix__(0, 1)"), 0, 1),
    (kernel(WHO, "__mix__(1, 1)"), 0, 1),
    (kernel(WHO, "__mix__(1, 2)"), 0, 2),
    (kernel(f"TPipe pipe; REPEATS; {DEFAULT('MIX_AIC_1_2')}; {WHO}", ""), 0, 2),
    (kernel(f"{KEYED}; {WHO}", "__aicore__"), 0, 2),
    (kernel(f"{KEYED}; {WHO}", "__aicore__"), 1, 1),
]


@pytest.mark.parametrize("keywords", [{}, {"timing": False}, {"l2": "warm"}], ids=str)
@pytest.mark.parametrize(("name", "key", "ratio"), RATIOS)
def test_each_vector_core_of_a_block_runs_once(launch, name, key, ratio, keywords):
    data = np.zeros((8, 16), np.int32)
    assert not launch(name, A2, data, blocks=3, tiling_key=key, **keywords).findings
    expected = [[i, 3, ratio, i % ratio, ratio, i // ratio, 1] for i in range(3 * ratio)]
    assert data[data[:, 6] > 0, :7].tolist() == expected


PAIRED = kernel(f"{INIT}; LOAD", "__mix__(1, 2)")
UNPAIRED = kernel(f"{INIT}; LOAD", "__mix__(0, 1)")


def test_a_block_of_two_takes_as_long_as_two_blocks(launch):
    paired, unpaired = launch(PAIRED, blocks=4), launch(UNPAIRED, blocks=8)
    assert paired.task_us == pytest.approx(unpaired.task_us, rel=0.02)  # pairs start together


SYNCS = [
    (kernel("SyncAll()"), 4, ["kernel-type"]),
    (kernel("FLAG(0, 1)"), 4, ["kernel-type"]),
    (kernel(f"{DEFAULT('AIV_ONLY')}; SyncAll()", "__aicore__"), 4, ["kernel-type"]),
    (kernel("FLAG(1, 1)", "__mix__(0, 1)"), 4, ["kernel-type"]),
    (kernel("if ASCEND_IS_AIV { FLAG(1, 1); } SyncAll()", "__mix__(1, 2)"), 4, []),
    (kernel("FLAG(0, 1); SyncAll()", "__mix__(0, 1)"), 4, []),
    (kernel(f"{DEFAULT('MIX_AIV_1_0')}; SyncAll()", "__aicore__"), 4, []),
    (kernel("SyncAll()", "__aicore__"), 4, []),
    (kernel("SyncAll(gm, t)"), 4, []),
    (kernel("t.SetSize(16); if (GetBlockIdx() < 2) SyncAll(gm, t, 2)"), 4, ["past-tensor"]),
    (kernel("SyncAll(); FLAG(0, 12)", "__mix__(0, 1)"), 4, ["invalid-argument"]),
    (kernel("FLAG(0, 12); SyncAll()", "__mix__(0, 1)"), 4, ["invalid-argument"]),
    (kernel("if (GetBlockIdx() == 0) IBSet(gm, t, 0, 0)"), 48, []),
    (kernel("if (GetBlockIdx() == 0) IBSet(gm, t, 0, 0)"), 49, ["deadlock"]),
]


@pytest.mark.parametrize(("name", "blocks", "kinds"), SYNCS)
def test_ordering_between_cores(launch, name, blocks, kinds):
    findings = launch(name, blocks=blocks).findings
    assert [(found.kind, found.severity) for found in findings] == [(k, "warning") for k in kinds]


DECLARED_LATE = kernel(f"gm.SetValue(0, 1); {DEFAULT('MIX_AIC_1_2')}", "__aicore__")


def test_a_type_that_is_declared_after_a_write_is_refused(launch):
    findings = launch(DECLARED_LATE, raise_on_error=False).findings
    assert [found.kind for found in findings] == ["not-modelled"]
