"""What a vector function may and may not do."""

import numpy as np
import pytest
from reg.registers import VectorFunctions
from vector.rig import A2, BYTES

snippet = VectorFunctions("""
constexpr R::CastTrait kNoRounding{RegLayout::ZERO, SatMode::SAT, ZEROING, RoundMode::UNKNOWN};
constexpr R::CastTrait kNoLayout{RegLayout::TWO, SatMode::SAT, ZEROING, RoundMode::CAST_RINT};
constexpr R::CastTrait kNoSat{RegLayout::ZERO, SatMode::UNKNOWN, ZEROING, RoundMode::CAST_RINT};
""")
END = BYTES // 4
OUT = "R::StoreAlign(c, z, all)"
FIRST_8 = "m = R::CreateMask<T, MaskPattern::VL8>()"
HALF = "RegTensor<half> h; R::Duplicate(h, 1); R::Duplicate(x, 1)"
STORE_X = "R::LoadAlign(x, a); R::StoreAlign(b, x, all)"
BARRIER = "R::LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>()"
ROWS = "for (uint16_t i = 0; i < 8; ++i)"
# Of g, only the first 8 elements are written.
PARTLY = f"{FIRST_8}; R::LoadAlign(x, a); R::StoreAlign(g, x, m); R::LoadAlign(x, g)"
INDEX = "RegTensor<uint32_t> i; R::Duplicate(x, 1)"

SOUND = {
    "tail past the buffer": f"{FIRST_8}; R::LoadAlign(x, a + {END - 8}); R::Exp(z, x, all); "
    "R::StoreAlign(c, z, m)",
    "tail zeroed by a mask": f"{PARTLY}; R::Adds(z, x, 1, m); {OUT}",
    "tail left out of a sum": f"{PARTLY}; R::Reduce(z, x, m); {OUT}",
    "tail selected away": f"{PARTLY}; R::Duplicate(y, 0); R::Select(z, x, y, m); {OUT}",
    "tail compared": f"{PARTLY}; MaskReg n; R::Compares(n, x, 0, all); R::And(n, n, m, all); "
    "R::StoreAlign(c, x, n)",
    "tail interleaved": f"{PARTLY}; R::Interleave(z, y, x, x); "
    "m = R::CreateMask<T, MaskPattern::VL16>(); R::StoreAlign(c, z, m)",
    "garbage kept in UB": "R::LoadAlign(z, g); R::StoreAlign(g + 64, z, all)",
    "barrier": f"{STORE_X}; {BARRIER}; R::LoadAlign(z, b); {OUT}",
    "same register": f"{STORE_X}; R::LoadAlign(x, b); R::StoreAlign(c, x, all)",
    "in place": f"{ROWS} {{ R::LoadAlign(x, a + 64 * i); R::Abs(z, x, all); "
    "R::StoreAlign(a + 64 * i, z, all); }",
    "gather between stores": f"{INDEX}; R::StoreAlign(b + 64, x, all); "
    "R::Arange((RegTensor<int32_t>&)i, 0); R::Muls(i, i, 128, all); m = R::CreateMask<T, "
    f"MaskPattern::VL2>(); R::Gather(z, b, i, m); {OUT}",
    "gather from mid-block": f"{INDEX}; R::Duplicate(i, 0); R::Gather(z, a + 1, i, all); {OUT}",
    "masked-off blocks outside UB": f"{FIRST_8}; R::LoadAlign<T, BLOCKS>(z, a, 60000, m); "
    "R::StoreAlign<T, BLOCKS>(c, z, 60000, m)",
}
# The body, the kind of its one finding, and some of that finding's words.
FAULTY = [
    (f"R::LoadAlign(z, a + {END - 8}); {OUT}", "out-of-bounds", "the excess is used"),
    (f"R::LoadAlign(z, g + {END}); {OUT}", "out-of-bounds", "the excess is used"),
    (f"R::LoadAlign(z, a); R::StoreAlign(c + {END - 8}, z, all)", "out-of-bounds", "it has 16384"),
    (f"R::LoadAlign(z, a); R::StoreAlign(g + {END}, z, all)", "out-of-bounds", "every buffer"),
    ("R::LoadAlign(z, a + 65536)", "out-of-bounds", "UB has 253952 bytes"),
    ("R::LoadAlign(z, (T*)p)", "out-of-bounds", "does not point into UB"),
    (f"{INDEX}; R::Duplicate(i, 1 << 20); R::Gather(z, a, i, all)", "out-of-bounds", "1048576"),
    (f"{INDEX}; R::Duplicate(i, {END}); R::Scatter(c, x, i, all)", "out-of-bounds", "it has"),
    (
        f"R::Duplicate(z, 1); {ROWS} R::StoreAlign(b + {END - 256} + 64 * i, z, all)",
        *("past-tensor", "into the next buffer"),
    ),
    ("R::LoadAlign(z, a + 1)", "misaligned", "aligned to 32"),
    ("R::Duplicate(z, 1); R::StoreAlign(c + 4, z, all)", "misaligned", "aligned to 32"),
    ("R::LoadAlign<T, POST>(z, a, 3)", "misaligned", "12 bytes"),
    (f"{INDEX}; R::Duplicate(i, 4); R::GatherB(z, a, i, all)", "misaligned", "multiple of 32"),
    (f"{PARTLY}; R::Exp(z, x, all); {OUT}", "uninitialized", "Reg::LoadAlign reads bytes 32..255"),
    (f"{PARTLY}; R::Reduce(z, x, all); {OUT}", "uninitialized", "bytes 32768..32771"),
    (f"R::Abs(z, x, all); {OUT}", "uninitialized", "has not written"),
    (f"{FIRST_8}; R::Duplicate<T, MERGING>(z, 1, m); {OUT}", "uninitialized", "has not written"),
    (f"{INDEX}; R::LoadAlign(i, (uint32_t*)g); R::Gather(z, a, i, all)", "uninitialized", "index"),
    (
        f"{INDEX}; R::Arange(x, 0); R::Duplicate(i, 0); R::Scatter(c, x, i, all)",
        *("uninitialized", "Reg::Scatter left them undefined"),
    ),
    (f"{STORE_X}; R::LoadAlign(z, b); {OUT}", "race", "LocalMemBar"),
    (f"{STORE_X}; R::Duplicate(z, 1); R::StoreAlign(b, z, all)", "race", "LocalMemBar"),
    (
        f"{ROWS} {{ R::LoadAlign(x, a + 64 * i); R::Abs(z, x, all); "
        "R::StoreAlign(a + 64 * (i + 5), z, all); }",
        *("race", "LocalMemBar"),
    ),
    (f"{HALF}; R::ExpSub((V&)h, h, h, all)", "operand-overlap", "half to float"),
    ("R::Duplicate(x, 1); R::Interleave(z, z, x, x)", "operand-overlap", "both"),
    ("R::ExpSub<T, T, RegLayout::ZERO, MERGING>(z, x, y, all)", "unsupported", "MERGING"),
    (f"{HALF}; R::ExpSub<T, half, RegLayout::TWO>(z, h, h, all)", "unsupported", "RegLayout"),
    (f"{HALF}; R::ExpSub(h, h, h, all)", "unsupported", "it takes float, half to float"),
    (f"{HALF}; R::Cast<half, T, kNoRounding>(h, x, all)", "unsupported", "CAST_RINT"),
    (f"{HALF}; R::Cast<half, T, kNoLayout>(h, x, all)", "unsupported", "ZERO to ONE"),
    (f"{HALF}; R::Cast<half, T, kNoSat>(h, x, all)", "unsupported", "SAT or NO_SAT"),
    ("RegTensor<uint8_t> u; R::Cast(u, x, all)", "unsupported", "float to uint8_t"),
    ("RegTensor<bool> u; R::ExpSub(u, x, y, all)", "unsupported", "float to bool"),
    ("R::And(z, x, y, all)", "unsupported", "does not take float"),
    ("RegTensor<fp8_e5m2_t> u; R::Add(u, u, u, all)", "unsupported", "fp8_e5m2_t"),
    ("RegTensor<hifloat8_t> u; R::Cast(u, x, all)", "not-modelled", "float to hifloat8_t"),
    ("RegTensor<complex64> u; R::Abs(z, u, all)", "not-modelled", "complex64"),
    ("R::LoadAlign<T, R::PostLiteral::POST_MODE_NORMAL>(z, a, 64)", "unsupported", "POST_MODE"),
    ("R::LocalMemBar<MemType::VEC_LOAD, MemType::VEC_LOAD>()", "unsupported", "MemTypes"),
    ("RegTensor<int32_t> u; R::ShiftLefts(u, u, -1, all)", "invalid-argument", "is -1"),
    ("R::Duplicate(z, 1); R::Store(c, z, 65)", "invalid-argument", "0..64"),
    ("R::UnalignReg u; R::LoadUnAlign(z, u, a + 1)", "invalid-argument", "LoadUnAlignPre"),
    (
        "R::UnalignReg u; R::Duplicate(z, 1); R::StoreUnAlign(c, z, u, 3)",
        *("invalid-argument", "no StoreUnAlignPost"),
    ),
    (
        "R::UnalignReg u; R::Duplicate(z, 1); R::StoreUnAlign(c, z, u, 3); c += 5; "
        "R::StoreUnAlign(c, z, u, 8)",
        *("invalid-argument", "before moving the pointer"),
    ),
    ("R::UnalignReg u; R::StoreUnAlign(c, z, u)", "invalid-argument", "follow a Squeeze"),
]


@pytest.mark.parametrize("text", [pytest.param(snippet(b), id=name) for name, b in SOUND.items()])
def test_a_sound_function_has_no_finding(run, text):
    assert run(text).kinds == []


@pytest.mark.parametrize(
    ("text", "kind", "words"),
    [pytest.param(snippet(body), kind, words, id=body) for body, kind, words in FAULTY],
)
def test_a_fault_is_found_and_named(run, text, kind, words):
    result = run(text, faults=True)
    assert result.kinds == [kind], result.report
    assert words in str(result.report.findings[0])
    run(text, faults=True, checks=False)  # which must survive it too


OUTSIDE = snippet("", after="V r; R::Duplicate(r, 1)")
STALE = snippet(
    "R::StoreAlign(c, kept, all)", before="V kept; __VEC_SCOPE__ { R::Duplicate(kept, 1); }"
)
UNSYNCED = snippet(
    f"R::LoadAlign(z, a); {OUT}",
    before="GlobalTensor<T> gm; gm.SetGlobalBuffer((T*)p); DataCopy(A(T), gm, 8)",
)
FREED = snippet(
    "R::Duplicate(z, 1); R::StoreAlign(c, z, all)",
    before="TQue<TPosition::VECOUT, 1> q; pipe.InitBuffer(q, 1, 256); auto t = q.AllocTensor<T>(); "
    "c = (T*)t.GetPhyAddr(); q.FreeTensor(t)",
)


@pytest.mark.parametrize(
    ("text", "kind"),
    [(OUTSIDE, "unsupported"), (STALE, "uninitialized"), (UNSYNCED, "race")],
    ids=["outside", "stale", "unsynced"],
)
def test_a_function_is_checked_against_what_surrounds_it(run, text, kind):
    assert run(text, faults=True).kinds == [kind]


def test_a_freed_buffer_may_not_be_stored_to(run):
    assert "use-after-free" in run(FREED, faults=True).kinds


KERNEL = """#include "basic_api/reg_compute/kernel_reg_compute_vec_fused_intf.h"
using namespace AscendC;
using namespace AscendC::MicroAPI;
__simd_vf__ inline void exp_sub(__ubuf__ float* x, uint32_t count, uint16_t chained) {
  RegTensor<float> a, b;
  Duplicate(b, 1.0f);
  for (uint16_t i = 0; i < 32; ++i) {
    MaskReg mask = UpdateMask<float>(count);
    LoadAlign(a, x + 64 * i);
    if (chained) ExpSub(b, a, b, mask); else ExpSub(a, a, b, mask);
    StoreAlign(x + 64 * i, chained ? b : a, mask);
  }
}
extern "C" __global__ __vector__ void k(GM_ADDR data, int way, int chained) {
  InitSocState();
  GlobalTensor<float> gm;
  gm.SetGlobalBuffer((__gm__ float*)data);
  LocalTensor<float> x(TPosition::VECCALC, 0, 2048);
  DataCopy(x, gm, 2048);
  PipeBarrier<PIPE_ALL>();
  auto* at = (__ubuf__ float*)x.GetPhyAddr();
  if (way == 0) exp_sub(at, 2000, chained);
  if (way == 1) asc_vf_call<exp_sub>(at, 2000, chained);
  if (way == 2) VF_CALL<exp_sub>(at, 2000, chained);
  if (way == 3) __VEC_SCOPE__ { exp_sub(at, 2000, chained); }
  PipeBarrier<PIPE_ALL>();
  DataCopy(gm, x, 2048);
}
"""


def test_every_way_of_calling_a_function_gives_one_result_and_one_time(compile_text):
    program = compile_text(KERNEL, "950")
    start = np.random.default_rng(0).random(2048, np.float32)
    expected = np.concatenate([np.exp(start[:2000] - 1), start[2000:]])
    cycles = set()
    for way in range(4):
        x = start.copy()
        report = program.launch("k", x, way, 0)
        np.testing.assert_allclose(x, expected, rtol=3e-7)
        assert not report.findings
        cycles.add(report.cycles)
    assert len(cycles) == 1


def test_a_chain_through_a_register_takes_the_latency_of_each_link(compile_text):
    program = compile_text(KERNEL, "950")
    free, chained = (program.launch("k", np.zeros(2048, np.float32), 0, c) for c in (0, 1))
    chip = program.chip
    link = chip["op.exp_sub.latency_cycles"] - chip["vf.slow_bypass_cycles"]
    assert free.pipe_us["vector"] * chip.clock_mhz < 32 * link / 2
    assert chained.pipe_us["vector"] * chip.clock_mhz == pytest.approx(32 * link, rel=0.15)


def test_on_a2_the_first_call_stops_the_kernel_at_its_line(compile_text):
    report = compile_text(KERNEL, A2).launch(
        "k", np.zeros(2048, np.float32), 1, 0, raise_on_error=False
    )
    [finding] = report.findings
    assert (finding.kind, finding.line) == ("unsupported", 6)
    assert finding.file.endswith("kernel.asc")
    assert "Reg::Duplicate exists on the 950 (dav-3510) only" in finding.message
