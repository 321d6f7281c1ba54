"""Pointers that land in another argument, are misaligned, or read a buffer's padding."""

import ascsim
import numpy as np
import pytest

SOURCE = r"""
#include "kernel_operator.h"
using namespace AscendC;

__global__ __aicore__ void reach(__gm__ int32_t* x, __gm__ int32_t* y, int at, int how) {
  GlobalTensor<int32_t> tensor;
  tensor.SetGlobalBuffer(x + at);
  if (how == 0) tensor.SetValue(0, 1);
  if (how == 1) DataCopy(LocalTensor<int32_t>(TPosition::VECCALC, 0, 8), tensor, 8);
  if (how == 2) x[at] = 1;
  if (how == 3) for (__gm__ int32_t* p = x; p <= x + at; p += 8) *p = 1;
  if (how == 4) y[0] = (x + at)[-1];
}

__global__ __aicore__ void put(__gm__ uint8_t* bytes, int at, int how) {
  LocalTensor<uint8_t> local(TPosition::VECCALC, 0, 64);
  if (how == 0) *(__gm__ int32_t*)(bytes + at) = 1;
  if (how == 1) *(__ubuf__ int32_t*)(local.GetPhyAddr() + at) = 1;
  if (how == 2) bytes[32] = *(__gm__ int32_t*)(bytes + at) > 0;
  if (how == 3) memcpy(bytes + at, &at, sizeof at);
}

__global__ __aicore__ void overread(__gm__ int32_t* x, __gm__ int32_t* y, int count) {
  memcpy(y, x, count * sizeof(int32_t));
  y[count] = x[count];
}

__global__ __aicore__ void flood(__gm__ float* out) {
  LocalTensor<float> a(TPosition::VECCALC, 0, 64);
  GlobalTensor<float> y;
  y.SetGlobalBuffer(out);
"""
SOURCE += "  Adds(a, a, 1.0f, 64);\n  DataCopy(y, a, 11);\n" * 20 + "}"


@pytest.fixture(scope="module")
def program(compile_text):
    return compile_text(SOURCE)


@pytest.mark.usefixtures("needs_clang")
@pytest.mark.parametrize("how", range(4))
def test_a_pointer_that_lands_in_the_next_argument_is_a_warning(program, how):
    x, y = np.zeros((2, 64), np.int32)
    assert program.launch("reach", x, y, 56, how).findings == []
    for at in (64, 72):
        [finding] = program.launch("reach", x, y, at, how).findings
        assert (finding.kind, finding.severity) == ("out-of-bounds", "warning")
        assert "of argument 'x', which has 256 bytes, and so lands in argument 'y'" in str(finding)


@pytest.mark.parametrize("how", [4, 5], ids=["back from the end", "never used"])
def test_a_pointer_to_the_end_of_an_argument_is_no_fault(program, how):
    x, y = np.zeros((2, 64), np.int32)
    assert program.launch("reach", x, y, 64, how).findings == []


@pytest.mark.parametrize("how", range(4))
@pytest.mark.parametrize("at", [1, 2, 4])
def test_a_misaligned_access_is_a_warning_unless_it_copies_bytes(program, how, at):
    findings = program.launch("put", np.zeros(64, np.uint8), at, how).findings
    expected = [("misaligned", "warning")] * (at % 4 != 0 and how != 3)
    assert [(finding.kind, finding.severity) for finding in findings] == expected


@pytest.mark.usefixtures("needs_clang")
@pytest.mark.parametrize("checks", [True, False])
def test_a_read_of_the_padding_does_not_see_the_hosts_memory(program, checks):
    host, y = np.arange(1024, dtype=np.int32), np.zeros(9, np.int32)
    program.launch("overread", host[:6], y, 8, checks=checks, raise_on_error=False)
    assert list(y) == [*range(6), -1, -1, -1]


def test_a_kernel_errors_text_is_short_and_its_report_is_whole(program):
    with pytest.raises(ascsim.KernelError) as raised:
        program.launch("flood", np.zeros(64, np.float32), blocks=2)
    findings, text = raised.value.report.findings, str(raised.value)
    assert len(findings) > 100
    assert f"20 of {len(findings)} findings are shown" in text
    assert len(text) < 21_000
    assert text.startswith(str(raised.value.report.errors[0]))
    assert all(f"[{finding.kind}]" in text for finding in findings)
