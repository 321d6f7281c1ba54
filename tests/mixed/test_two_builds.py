"""What building a source twice means for programs, headers and errors."""

import sys

import ascsim
import numpy as np
import pytest

PROGRAM = r"""
#include "acl/acl.h"
#include "kernel_operator.h"
struct Greeter {
  Greeter() { std::puts("constructed"); }
} greeter;
const half kTable[] = {half(1.5f), half(2.5f)};
template <int factor>
static __global__ __mix__(1, 1) void kernel(__gm__ float* out) {
  const bool cube = g_coreType == AscendC::AIC;
  out[cube ? 16 : 0] = factor * static_cast<float>(kTable[cube]);
  AscendC::GlobalTensor<float> all;
  all.SetGlobalBuffer(out);
  AscendC::DataCacheCleanAndInvalid<float, AscendC::CacheLine::ENTIRE_DATA_CACHE>(all);
}
int main() {
  float* out = nullptr;
  float host[32] = {};
  aclInit(nullptr);
  aclrtSetDevice(0);
  aclrtMalloc(reinterpret_cast<void**>(&out), sizeof host, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(out, sizeof host, 0, sizeof host);
  kernel<2><<<1, nullptr, nullptr>>>(out);
  aclrtSynchronizeDevice();
  aclrtMemcpy(host, sizeof host, out, sizeof host, ACL_MEMCPY_DEVICE_TO_HOST);
  std::printf("%g %g\n", host[0], host[16]);
}
"""

WITH_CUBE_PART = """
#include "kernel_operator.h"
#ifdef __DAV_CUBE__
#include "for_cube.h"
constexpr auto kSums = AscendC::TPosition::CO1;
#endif
__global__ QUALIFIER void kernel(__gm__ float* x) {
  AscendC::GlobalTensor<float> gm;
  gm.SetGlobalBuffer(x);
#ifdef __DAV_CUBE__
  x[0] = kValue;
#else
  AscendC::DataCopy(AscendC::LocalTensor<float>(AscendC::TPosition::VECIN, 0, 8), gm[16], 8);
#endif
}
"""


def test_a_program_runs_its_host_code_once(source_file, run_command, tmp_path):
    source, program = source_file(PROGRAM, "main.asc"), tmp_path / "demo"
    compiler = (sys.executable, "-m", "ascsim._toolchain.cc")
    built = run_command(*compiler, source, "-o", program, "--npu-arch=dav-2201")
    assert built.returncode == 0, built.stderr
    assert run_command(program).stdout == "constructed\n3 5\n"


def test_a_header_that_only_the_cube_build_reads(tmp_path):
    source, header = tmp_path / "kernel.asc", tmp_path / "for_cube.h"
    source.write_text(WITH_CUBE_PART)
    mixed = {"QUALIFIER": "__mix__(1, 1)"}
    for value in (4, 5):
        header.write_text(f"constexpr float kValue = {value};")
        x = np.zeros(32, np.float32)
        ascsim.compile(source, defines=mixed).launch("kernel", x)
        assert x[0] == value

    header.write_text("")
    with pytest.raises(ascsim.CompileError, match=r"(?s)kValue.*in the build for cube cores"):
        ascsim.compile(source, defines=mixed)
    # A device never builds the cube's part for a vector kernel.
    program = ascsim.compile(source, defines={"QUALIFIER": "__aicore__"})
    assert "the code for cube cores does not build" in program.warnings
    assert not program.launch("kernel", x).findings


def test_a_kernel_whose_only_cube_calls_are_in_such_a_header(tmp_path):
    (tmp_path / "for_cube.h").write_text(
        "__aicore__ inline void work() { AscendC::SetHF32Mode(true); }"
    )
    (tmp_path / "kernel.asc").write_text(
        '#include "kernel_operator.h"\n#ifdef __DAV_C220_CUBE__\n#include "for_cube.h"\n'
        "__global__ __aicore__ void kernel() { work(); }\n"
        "#else\n__global__ __aicore__ void kernel() {}\n#endif\n"
    )
    program = ascsim.compile(tmp_path / "kernel.asc")
    assert not program.warnings
    assert len(program.launch("kernel").cube_cores) == 1
