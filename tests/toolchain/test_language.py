"""Warnings of what a device's compiler would refuse, and what clang tells of a kernel."""

import re
import subprocess
from pathlib import Path

import ascsim
import numpy as np
import pytest

LANGUAGE = Path(__file__).with_name("language.asc")


def warnings_in(text, name):
    found = re.findall(rf"{re.escape(name)}:(\d+): warning: (.*)", text)
    return [(int(line), message) for line, message in found]


def test_each_rule_warns_at_its_line_and_nowhere_else():
    expected = [
        (number, words.strip())
        for number, line in enumerate(LANGUAGE.read_text().splitlines(), 1)
        for words in line.split("// ! ")[1:]
    ]
    found = warnings_in(ascsim.compile(LANGUAGE).warnings, LANGUAGE.name)

    def match(wanted, warning):
        return wanted[0] == warning[0] and wanted[1] in warning[1]

    assert [one for one in expected if not any(match(one, other) for other in found)] == []
    assert [one for one in found if not any(match(other, one) for other in expected)] == []


def test_warnings_survive_the_cache(monkeypatch):
    first = ascsim.compile(LANGUAGE).warnings
    monkeypatch.setattr(subprocess, "run", None)  # no compiler may run
    assert ascsim.compile(LANGUAGE).warnings == first != ""


def test_a_template_kernel_has_its_warnings_once_it_is_built(compile_text):
    program = compile_text("template <class T> __global__ void k(__gm__ T* x) { *x *= T(0.5); }")
    program.launch("k<float>", np.ones(1, np.float32))
    assert program.warnings == ""
    program.launch("k<double>", np.ones(1))
    assert "in double" in program.warnings


def test_ascsim_cc_prints_them(cc, tmp_path):
    source = tmp_path / "k.asc"
    source.write_text(
        "int helper();\n__global__ __aicore__ void k() { helper(); }\n"
        "#ifndef __CCE_AICORE__\n#error for the device only\n#endif\nint main() {}"
    )
    built = cc(source, "--npu-arch=dav-2201", "-c", "-o", tmp_path / "k.o")
    found = dict(warnings_in(built.stderr, "k.asc"))
    assert built.returncode == 0 and list(found) == [4, 2]
    assert "'helper', which is not marked" in found[2] and "__CCE_AICORE__" in found[4]
    quiet = cc(source, "--npu-arch=dav-2201", "-c", "-w", "-o", tmp_path / "k.o")
    assert quiet.stderr == ""


FIELDS = """
#include <atomic>
#include "kernel_operator.h"
using namespace AscendC;

struct Namesakes { std::atomic<int> srcGap; unsigned blockLen : 3; uint8_t blockCount; };
void host(Namesakes& all, int n) { all.srcGap = n, all.blockLen = n; }

__aicore__ void set(uint16_t& field, int64_t value) { field = value; }
__aicore__ DataCopyParams copied(DataCopyParams params) { return params; }

__global__ __aicore__ void k(__gm__ float* in, int way, int n) {
  InitSocState();
  GlobalTensor<float> x;
  x.SetGlobalBuffer(in);
  DataCopyParams params{2, 1, 0, 0};
  uint16_t other = 0;
  Namesakes namesakes;
  switch (way) {
    case 0: params.blockLen = n; break;
    case 1: params.blockLen = n / 4, params.blockLen *= 4; break;
    case 2: set(params.blockLen, n); break;
    case 3: params.blockLen = n, params = copied(params); break;
    case 4: params.srcGap = 65540; break;
    case 5: params.dstStride = 65535, params.dstStride += 5; break;
    case 6: params.blockLen = static_cast<uint16_t>(n); break;
    case 7: params.blockLen = n, params.blockLen = 4; break;
    case 8: set(params.blockLen, n), set(params.blockLen, 4); break;
    case 9: set(other, n), params.blockLen = 4; break;
    case 10: namesakes.blockCount = n - 3; break;
    case 11: params = DataCopyParams{2, 4, 0, 0}; break;
  }
  DataCopy(LocalTensor<float>(TPosition::VECIN, 0, 1024), x, params);
}
"""


@pytest.fixture(scope="module")
def fields(tmp_path_factory):
    source = tmp_path_factory.mktemp("fields") / "k.asc"
    source.write_text(FIELDS)
    return ascsim.compile(source)


def overflows(program, way):
    report = program.launch("k", np.zeros(1024, np.float32), way, 65540, raise_on_error=False)
    return [finding.message for finding in report.findings if finding.kind == "field-overflow"]


@pytest.mark.parametrize("way", range(6))
def test_a_field_overflows_however_it_is_assigned(fields, way):
    (message,) = overflows(fields, way)
    assert "65540 does not fit 16 bits and becomes 4" in message


@pytest.mark.parametrize("way", range(6, 12))
def test_a_cast_or_an_unused_value_is_no_overflow(fields, way):
    overflows(fields, 2)  # an earlier launch leaves nothing behind
    assert overflows(fields, way) == []


OVERLOADS = """
#include "kernel_operator.h"
using namespace AscendC;

__aicore__ int where(const __gm__ int*) { return 1; }
__aicore__ int only_gm_so_far(__gm__ int* p) { return where(p); }
__aicore__ int where(const __ubuf__ int* in_ub) { return 2; }
__aicore__ int where(const int* p) { return 3; }

template <int scale, class T>
__aicore__ T move(__ubuf__ T* to, __gm__ T* from, int extra = 0) { return scale * 4 + extra; }
template <int scale, class T>
__aicore__ T move(__gm__ T* to, __ubuf__ T* from, int extra = 0) { return scale * 5 + extra; }

template <class T>
struct Reader {
  __aicore__ int read(__gm__ T& value) const;
  __aicore__ int read(__ubuf__ T& value) const;
};
template <class T>
__aicore__ int Reader<T>::read(__ubuf__ T& value) const { return 7; }
template <class T>
__aicore__ int Reader<T>::read(__gm__ T& value) const { return 6; }

// These are no overloads of each other.
template <int> struct By;
template <> struct By<0> { __aicore__ static int get(__gm__ int*) { return 8; } };
template <> struct By<1> { __aicore__ static int get(__ubuf__ int*) { return 9; } };
template <int> __aicore__ int by(int*);
template <> __aicore__ int by<0>(__gm__ int*) { return 10; }
template <> __aicore__ int by<1>(__ubuf__ int*) { return 20; }

__global__ __aicore__ void k(__gm__ int* out, __gm__ int* other) {
  InitSocState();
  auto* ub = (__ubuf__ int*)LocalTensor<int>(TPosition::VECCALC, 0, 8).GetPhyAddr();
  int local = 0;
  out[0] = where(other), out[1] = where(ub), out[2] = where(&local);
  out[3] = move<10>(ub, out), out[4] = move<10>(out, ub, 1);
  out[5] = Reader<int>().read(*out), out[6] = Reader<int>().read(*ub);
  out[7] = only_gm_so_far(out);
  out[8] = By<0>::get(out) * By<1>::get(ub) + by<0>(out) + by<1>(ub);
}
"""


def test_overloads_may_differ_in_address_spaces_alone(tmp_path):
    (tmp_path / "k.asc").write_text(OVERLOADS)
    program, out = ascsim.compile(tmp_path / "k.asc"), np.zeros(9, np.int32)
    program.launch("k", out, out)
    assert out.tolist() == [1, 2, 3, 40, 51, 6, 7, 1, 102]
    assert program.warnings == ""
    with pytest.raises(ascsim.KernelError, match="null pointer"):
        program.launch("k", out, None)


VECTOR_FUNCTIONS = """#include "kernel_operator.h"
struct Pair { float first, second; };
__simd_vf__ void takes_numbers(__ubuf__ float*, half, int) {}
__simd_vf__ void takes_struct(const Pair&) {}
__global__ __aicore__ void k() {
  AscendC::InitSocState();
  asc_vf_call<takes_numbers>(nullptr, half(1), 2);
  asc_vf_call<takes_struct>(Pair{});
}"""


def test_a_vector_function_takes_no_struct(tmp_path):
    (tmp_path / "k.asc").write_text(VECTOR_FUNCTIONS)
    (finding,) = ascsim.compile(tmp_path / "k.asc", "950").launch("k").findings
    assert (finding.kind, finding.severity, finding.line) == ("unsupported", "warning", 4)
