"""Each fault of one cube core, with a correct twin. `[faulty|correct]` marks where they differ."""

import re

import numpy as np
import pytest
from cube.rig import A2, A5, CHIPS, Snippets, product, small_integers

snippet = Snippets()
H = "<half>(r)"
MMAD = "Mmad(CO1(float), A2(half), B2(half)"
LOADS = f"load_a{H}; load_b{H}"
FLAGGED = f"load{H}; multiply<half>(r, 3)"
TWINS = []


def twin(name, kind, message, text, chips=(A2,), sides=(32, 32, 64), ctype="half"):
    faulty, correct = (
        snippet(re.sub(r"\[([^][|]*)\|([^][|]*)\]", rf"\{side}", text), chips) for side in (1, 2)
    )
    for chip in chips:
        TWINS.append(
            pytest.param(chip, faulty, correct, kind, message, sides, ctype, id=f"{name}-{chip}")
        )


# fmt: off
twin("the wrong event after a load from GM", "race", "LoadData reads .* 'a1'.*MTE2_MTE1",
     f"copy_in{H}; EVENT([MTE3_MTE1|MTE2_MTE1]); load_a{H}; SYNC; load_b{H}; finish{H}", CHIPS)
twin("Mmad before its operands", "race", "Mmad reads .*MTE1_M",
     f"copy_in{H}; SYNC; {LOADS}; [|EVENT(MTE1_M);] multiply{H}; SYNC; copy_out{H}")
twin("Fixpipe before the sums", "race", "Fixpipe reads .*M_FIX",
     f"load{H}; multiply{H}; [PipeBarrier<PIPE_M>()|EVENT(M_FIX)]; copy_out{H}")
twin("L0C used again too soon", "race", "Mmad writes .*FIX_M",
     f"sums{H}; copy_out{H}; [|EVENT(FIX_M);] multiply{H}")
twin("L1 used again too soon", "race", "DataCopy writes .*MTE1_MTE2",
     f"load{H}; load_a{H}; [|EVENT(MTE1_MTE2);] copy_in{H}; finish{H}")
twin("double buffers of two sizes that overlap in L0B", "race", "LoadData writes .*M_MTE1",
     f"""load{H}; multiply{H}; PipeBarrier<PIPE_M>();
         LoadData(LocalTensor<half>(TPosition::B2, [2048|4096], 1024), B1(half), {{0, 4, 1, 0, 0,
             false, 0}});
         SYNC; copy_out{H}""")
twin("two small Mmads with no barrier", "race", r"Mmad writes .*PipeBarrier<PIPE_M>",
     f"load{H}; multiply{H}; [|PipeBarrier<PIPE_M>();] multiply{H}; SYNC; copy_out{H}",
     CHIPS, (48, 48, 64))
twin("the bias before it arrives", "race", "Mmad reads .* 'bt'",
     f"""Fill(C1(float), {{1, 4, 0, 0}}); load{H}; DataCopy(BT(float), C1(float), 32);
         [|EVENT(MTE1_M);]
         {MMAD}, BT(float), shape(r, 0, false)); SYNC; copy_out{H}""")
twin("scales before they arrive", "race", "DataCopy reads .* 'fb'",
     f"""Fill(C1(float), {{1, 8, 0, 0}}); sums{H}; DataCopy(FB, C1(uint64_t), 32);
         [|PipeBarrier<PIPE_FIX>();]
         SetFixPipeConfig(FB); DataCopy(A1(uint8_t), CO1(float), DataCopyCO12DstParams(32, 32, 32,
             32, VQF322B8_PRE, 0, false, false));
         copy_out{H}""")

twin("GM overwritten while ND2NZ reads it", "race", "Fixpipe writes .* 'z'.*MTE2_FIX",
     f"""sums{H}; DataCopy(C1(half), Z(half), Nd2NzParams(1, 64, 48, 0, 64, 64, 1, 0));
         [|EVENT(MTE2_FIX);] copy_out{H}""", sides=(64, 32, 64))

twin("a unit flag on Fixpipe alone", "unit-flag", "Fixpipe waits until .* are full",
     f"load{H}; multiply<half>(r, [0|3]); copy_out<half>(r, 3)", CHIPS)
twin("a unit flag on Mmad alone", "race", "Fixpipe reads", f"{FLAGGED}; copy_out<half>(r, [0|3])")
twin("a sum that never hands over", "unit-flag", "give 3 to the last Mmad",
     f"load{H}; multiply<half>(r, 2); multiply<half>(r, [2|3]); copy_out<half>(r, 3)",
     sides=(64, 64, 64))
twin("a sum that hands over too soon", "unit-flag", "Mmad waits until .* are empty",
     f"load{H}; multiply<half>(r, [3|2]); multiply<half>(r, 3); copy_out<half>(r, 3)",
     sides=(64, 64, 64))
twin("a Fixpipe of part of the sums", "unit-flag", "bytes 2048..3071 of 'co1' are empty",
     f"""{FLAGGED}; Fixpipe(Z(float), CO1(float), {{16, 32, 32, 32, false, NoQuant, 0, 1, 0, 0,
             3}}); SYNC;
         [|SetFixPipeConfig(CO1(uint64_t), true);] multiply<half>(r, 3); copy_out<half>(r, 3)""")
twin("sums that are left full", "unit-flag", "warning: .* left full",
     f"{FLAGGED}; copy_out<half>(r, [2|3])")
twin("a unit flag of 1", "unit-flag", "must be 0, 2 or 3",
     f"load{H}; multiply<half>(r, [1|3]); copy_out<half>(r, 3)")

twin("k rounded up over garbage", "uninitialized", "LoadData reads .* 'b1'",
     f"""[|Fill(B1(half), {{1, 128, 0, 0}}); SYNC;] to_l1(A1(half), r.x, r.m, r.k, r.m);
         to_l1(B1(half), r.y, 60, 32, 64);
         SYNC; load_a{H}; for (int i = 0; i < 4;
         ++i) LoadData(B2(half)[512 * i], B1(half), {{i, 2, 4, 0, 0, true, 0}});
         finish{H}""", ctype=None)
twin("rows past m", "uninitialized", "Fixpipe stores never-written data",
     f"sums{H}; Fixpipe(Z(float), CO1(float), {{r.n, [32|30], 32, r.n, false}})",
     sides=(30, 32, 64))
twin("a sum with no start", "uninitialized", "Mmad reads .* 'co1'",
     f"load{H}; multiply<half>(r, 0, [false|true]); SYNC; copy_out{H}", CHIPS)
twin("a bias that was never loaded", "uninitialized", "Mmad reads .* 'bt'",
     f"""Fill(C1(float), {{1, 4, 0, 0}}); load{H}; DataCopy(BT(float), C1(float), [16|32]); SYNC;
         {MMAD}, BT(float), shape(r, 0, false)); SYNC; copy_out{H}""")
twin("one row in fractals", "uninitialized", "nothing has written",
     f"load{H}; {MMAD}, {{[1|16], r.n, r.k, 0, false, true}}); SYNC; copy_out{H}",
     sides=(1, 32, 64))
twin("integer garbage times zero", "uninitialized", "nothing has written",
     """Fill(A1(half), {1, 64, 0, [1|0]}); SYNC; copy_in<int8_t>(r); SYNC; r.k = 64;
        load_a<int8_t>(r); load_b<int8_t>(r);
        finish<int8_t>(r)""", sides=(32, 32, 32), ctype="int8_t")

twin("past the end of L0A", "out-of-bounds", "but L0A has 65536 bytes",
     f"""load{H}; LoadData(A2(half), A1(half), {{0, [129|8], 0, 0, 0, false, 0}}); SYNC; load_a{H};
         finish{H}""")
twin("past a buffer in L1", "out-of-bounds", "'a1' as dst, but it has 65536",
     f"Fill(A1(half), {{1, [2049|2048], 0, 0}}); SYNC; sums{H}; copy_out{H}")
twin("too much for L0C", "ub-overflow", "but L0C has 131072: 32 too many",
     f"TBuf<TPosition::CO1> more; r.pipe->InitBuffer(more, [65568|65536]); sums{H}; copy_out{H}")
twin("L0B off its fractals", "misaligned", "aligned to 512",
     f"""load{H}; LoadData(LocalTensor<half>(TPosition::B2, [8448|8192], 256), B1(half), {{0, 1, 1,
             0, 0, false, 0}}); finish{H}""")
twin("sums off their fractals", "misaligned", "aligned to 1024",
     f"""load{H}; Mmad(LocalTensor<float>(TPosition::CO1, [8704|8192], 1024), A2(half), B2(half),
             shape(r)); finish{H}""")
twin("256 repeats", "field-overflow", "repeatTimes 256 .* becomes 0",
     f"load{H}; LoadData(B2(half), B1(half), {{0, [256|8], 1, 0, 0, false, 0}}); finish{H}")
twin("a row stride of 17 bits", "field-overflow", "srcDValue 65600 .* becomes 64",
     f"""load{H}; Nd2NzParams params(1, 32, 64, 0, 0, 32, 1, 0); params.srcDValue = r.k + [65536|0];
         DataCopy(A1(half), X(half), params); finish{H}""")
twin("columns of blocks that overlap", "operand-overlap", "dstNzC0Stride must be at least nValue",
     f"load{H}; to_l1(A1(half), r.x, r.m, r.k, [16|32]); finish{H}")

twin("fractals that overlap in L0B", "operand-overlap", "warning: .* two fractals to one place",
     f"""load{H}; LoadData(B2(half), B1(half), {{0, 0, 2, 4, 2, [1|2], false, 0}});
         finish{H}""", [A5])

twin("floats transposed as if of 16 bits", "unsupported",
     "ifTranspose works on 16-bit elements only",
     """load<float>(r); LoadData(B2(float), B1(float), {0, 16, 1, 0, 0, [true|false], 0});
        finish<float>(r)""", CHIPS, ctype="float")
twin("quantPre left out", "invalid-argument", "float to half needs F322F16",
     f"sums{H}; Fixpipe(C1(half), CO1(float), rows(r, [NoQuant|F322F16])); copy_out{H}")
twin("dstStride in elements for NZ", "out-of-bounds", "Fixpipe writes",
     f"""sums{H}; Fixpipe<float, float, CFG_NZ>(Z(float), CO1(float), {{32, 32, 32, [512|64],
             false}}); SYNC; copy_out{H}""")
twin("dstStride in blocks for ND", "operand-overlap", "here dstStride counts elements",
     f"sums{H}; Fixpipe(Z(float), CO1(float), {{32, 32, 32, [4|32], false}})")
twin("a scale that is not a float's bits", "invalid-argument", "warning: .* subnormal",
     f"""sums{H}; auto params = rows(r, QF322B8_PRE); params.deqScalar = [0x2000|0x3F800000];
         Fixpipe(C1(uint8_t), CO1(float), params); copy_out{H}""")
twin("a bias that is ignored", "invalid-argument", "warning: .* cmatrixInitVal is true",
     f"load{H}; {MMAD}, [BT(float), |]shape(r)); SYNC; copy_out{H}")
twin("an operand in the wrong memory", "invalid-argument",
     r"fm is in L1, and must be in L0A \(A2\)",
     f"load{H}; Mmad(CO1(float), [A1|A2](half), B2(half), shape(r)); SYNC; copy_out{H}")
twin("sums of the wrong type", "unsupported", "half times half into float",
     f"load{H}; Mmad(CO1([half|float]), A2(half), B2(half), shape(r)); SYNC; copy_out{H}")
twin("a path that the 950 lacks", "unsupported", "from L1 to GM exists on A2",
     f"sums{H}; [DataCopy(Z(half), A1(half), 16);|] copy_out{H}", [A5])
twin("the 950's 3D form with no dstStride", "invalid-argument", "SetLoadDataRepeat",
     f"""load{H}; [|SetLoadDataRepeat({{0, 1, 0, 2}});] LoadData(A2(half), A1(half),
             window<half>(32, 64, 32, 64)); finish{H}""", [A5])
twin("a convolution", "not-modelled", "convolution",
     f"""load{H}; auto params = window<half>(32, 64, 32, 64); params.filterW = [3|1];
         LoadData(A2(half), A1(half), params); finish{H}""")
twin("sparsity", "not-modelled", r"sparsity \(MmadWithSparse\)",
     f"load{H}; [MmadWithSparse|Mmad](CO1(float), A2(half), B2(half), shape(r)); SYNC; copy_out{H}")
twin("a scalar read of L1", "unsupported", "the scalar unit cannot reach",
     f"sums{H}; [A1(half).GetValue(0);|] copy_out{H}")
twin("HF32 left on", "mode-left-on", "the HF32 mode",
     f"SetHF32Mode(true); sums{H}; copy_out{H}; [|SetHF32Mode(false);]")
twin("a vector call on the cube core", "kernel-type", "Duplicate needs a vector core",
     f"""[Duplicate(LocalTensor<half>(TPosition::VECCALC, 0, 16), half(0), 16);|] sums{H};
         copy_out{H}""")
# fmt: on


@pytest.mark.parametrize(("chip", "faulty", "correct", "kind", "message", "sides", "ctype"), TWINS)
def test_the_fault_is_found_and_its_twin_is_clean(
    run, chip, faulty, correct, kind, message, sides, ctype
):
    m, n, k = sides
    x, y = (small_integers(ctype or "half", rows, k) for rows in (m, n))
    z = np.zeros((max(m, 32), n), np.int32 if ctype == "int8_t" else np.float32)
    for values in (True, False) if ctype != "int8_t" else (True,):
        found = run(
            chip, faulty, sides, x, y, z=z.copy(), faults=True, values=values
        ).report.findings
        assert found, "nothing was found"
        assert found[0].kind == kind, found[0]
        assert re.search(message, str(found[0]), re.DOTALL), found[0]
    run(chip, correct, sides, x, y, z=z, values=False)
    run(chip, correct, sides, x, y, z=z)
    if ctype is not None:
        np.testing.assert_array_equal(z[:m], product(x, y))


LARGE_MMADS = snippet(f"load{H}; multiply{H}; multiply<half>(r, 0, false); SYNC; copy_out{H}")


@pytest.mark.parametrize("chip", CHIPS)
def test_mmads_of_ten_fractals_need_no_barrier(run, chip):
    x, y = small_integers("half", 32, 16), small_integers("half", 80, 16)
    np.testing.assert_array_equal(run(chip, LARGE_MMADS, (32, 80, 16), x, y).z, 2 * product(x, y))
