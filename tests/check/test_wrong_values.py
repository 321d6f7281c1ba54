"""The findings that are off by default: non-finite and unwritten-output."""

import ascsim
import numpy as np
import pytest
from check.twins import INPUT, Suite, Twins

IN_REGISTERS = """// chip="950"
    auto* from = (__ubuf__ float*)a.GetPhyAddr();
    auto* to = (__ubuf__ float*)b.GetPhyAddr();
    __VEC_SCOPE__ {
      Reg::RegTensor<float> row, result;
      Reg::MaskReg all = Reg::CreateMask<float>();
      uint32_t count = 20;
      Reg::MaskReg some = Reg::UpdateMask<float>(count);
      Reg::LoadAlign(row, from + 64);
      %s
      Reg::StoreAlign(to, result, all);
    }"""
FIRST_EXP = int(np.log(np.finfo(np.float32).max)) + 1
FIRST_HALF = -(-65520 // 300)  # 65520 rounds to infinity
# Each has what its findings say, in order. Element i of `a` is i.
ARITHMETIC = {
    "in-place": ("Div(a, a, a, 256); Adds(a, a, 1.0f, 256);", ["Div makes NaN in element 0"]),
    "inf-minus-inf": (
        "Ln(b, a, 8);\nSub(b, b, b, 8);\nMul(b, b, a, 8);",
        ["Ln makes -inf in element 0 of 'bufB', from 0", "'bufB', from -inf and -inf"],
    ),
    "cast": (
        """Muls(a, a, 300.0f, 256);
        Cast(b.ReinterpretCast<half>(), a, RoundMode::CAST_RINT, 256);""",
        [f"Cast makes inf in element {FIRST_HALF} of 'bufB'"],
    ),
    "sum": ("Duplicate(a, 1e37f, 256);\nReduceSum(b, a, b[64], 256);", ["ReduceSum makes inf"]),
    "atomic": (
        """Duplicate(a, 3e38f, 8);
        PipeBarrier<PIPE_ALL>();
        SetAtomicAdd<float>();
        for (int i = 0; i < 3; ++i) DataCopy(y[8], a, 8);
        SetAtomicNone();""",
        ["DataCopy makes inf in element 8 of argument 'out'"],
    ),
    "deliberate": (
        """Duplicate(b, -__builtin_inff(), 256);
        Max(b, b, a, 128);
        Adds(a, a, __builtin_inff(), 256);
        Exp(b, b, 8);""",
        [],
    ),
    "never-written": ("Exp(b, b, 256);\nAdd(a, a, b, 256);", []),
    "masked-off": ("Exp(b, a, 20, 2, {1, 1, 8, 8});", []),
    "registers": (
        IN_REGISTERS % "Reg::Exp(row, row, all);\nReg::Adds(result, row, 1.0f, all);",
        [f"Reg::Exp makes inf in element {FIRST_EXP - 64} of register"],
    ),
    "register-sum": (
        IN_REGISTERS % "Reg::Muls(row, row, 1e36f, all);\nReg::ReduceSum(result, row, all);",
        ["makes inf in element 0"],
    ),
    "registers-masked-off": (IN_REGISTERS % "Reg::Exp(result, row, some);", []),
    "memory-on-950": ('// chip="950"\nExp(b, a, 256);', [f"Exp makes inf in element {FIRST_EXP} "]),
}
OUTPUTS = {
    "gaps": (
        "// blocks=5\nDataCopy(y[200 * block], a, 192);",
        ["160 of the 4000 bytes of argument 'out': bytes 768..799, 1568..1599, 2368..2399, "],
    ),
    "untouched": ("Abs(a, a, 8);", ["4000 of the 4000 bytes of argument 'out'"]),
    "pointer": ("for (int i = 0; i < 1000; ++i) ((__gm__ float*)out)[i] = 1;", []),
}
KERNELS = {
    name: Twins(name, "", "\n".join(f" {line.strip()}" for line in body.splitlines()), says)
    for name, (body, says) in (ARITHMETIC | OUTPUTS).items()
}


@pytest.fixture(scope="module")
def suite(compile_text):
    return Suite(KERNELS.values(), compile_text)


@pytest.mark.parametrize("name", KERNELS)
def test_just_the_causes_are_reported_and_only_on_request(suite, name):
    kernel, kind = KERNELS[name], "non-finite" if name in ARITHMETIC else "unwritten-output"
    report, output, text = suite.run(kernel, True, enable=kind)
    assert [(one.kind, one.count) for one in report.findings] == [(kind, 1)] * len(kernel.says), (
        text
    )
    for finding, words in zip(report.findings, kernel.says, strict=True):
        assert words in finding.message

    plain, plain_output, text = suite.run(kernel, True, fatal="all")
    assert (text, plain.cycles) == ("", report.cycles)
    np.testing.assert_array_equal(output, plain_output)


def test_a_kind_is_enabled_by_its_name_in_fatal_or_by_all(suite):
    def severities(**keywords):
        findings = suite.run(KERNELS["in-place"], True, **keywords)[0].findings
        return {finding.kind: finding.severity for finding in findings}

    assert severities(fatal="non-finite") == {"non-finite": "error"}
    assert severities(enable="all") == {"non-finite": "warning", "unwritten-output": "warning"}
    assert set(severities(enable="all", fatal="all").values()) == {"error"}
    with pytest.raises(ValueError, match="not a kind of finding"):
        severities(enable="nan")


def test_a_workspace_or_a_read_only_array_is_no_output(suite):
    constant = np.broadcast_to(INPUT.copy(), INPUT.shape)
    assert suite.run(KERNELS["untouched"], True, constant, enable="all")[2] == ""
    assert suite.run(KERNELS["gaps"], True, ascsim.workspace(4000), enable="all")[2] == ""
