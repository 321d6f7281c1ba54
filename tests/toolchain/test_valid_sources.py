"""C++ that a device's compiler takes must build here too, with either host compiler."""

import ascsim
import numpy as np
import pytest

LAUNCHES = """
#include "acl/acl.h"
#include "kernel_operator.h"

extern "C" __global__ __aicore__ void hypot(__gm__ int* out) { *out = 1; }
extern "C" {
__global__ __aicore__ void div(GM_ADDR out, int value) { *(__gm__ int*)out = value; }
}
__global__ __aicore__ void 核函数(__gm__ int* 输出, int a = 1 < 2, int b = 3) { *输出 = a + b; }
__global__ __aicore__ void second(GM_ADDR, const __gm__ int* in, __gm__ int* out) { *out = *in; }
template <class T>
__global__ __aicore__ void size_of(GM_ADDR out, T value) { *(__gm__ int*)out = sizeof value; }
template <class T>
__global__ __aicore__ void as_given(T out) { *(__gm__ int*)out = sizeof out; }

int main() {
  int* memory;
  aclrtMalloc((void**)&memory, 1024, ACL_MEM_MALLOC_HUGE_FIRST);
  const auto slot = [&](int index) -> void* { return memory + 16 * index; };
  hypot<<<1, 0, nullptr>>>(slot(0));
  div<<<1, 0, nullptr>>>(slot(1), 20);
  核函数<<<1, 0, nullptr>>>(slot(2));
  second<<<1, 0, nullptr>>>(NULL, slot(1), memory + 48);
  size_of<<<1, 0, nullptr>>>(slot(4), short{});
  as_given<<<1, 0, nullptr>>>(slot(5));
  for (int index = 0; index < 6; ++index) printf("%d ", memory[16 * index]);
  volatile double side = 3;
  printf("%g %d", hypot(side, 4.0), div(7, 2).quot);
}
"""


@pytest.fixture(params=["clang++", pytest.param("g++", marks=pytest.mark.slow)])
def launches(request, monkeypatch, tmp_path):
    monkeypatch.setenv("ASCSIM_CXX", request.param)
    (tmp_path / "k.asc").write_text(LAUNCHES)
    return tmp_path / "k.asc"


def test_host_code_launches_any_name_with_untyped_pointers(launches, cc, run_command):
    program = launches.with_name("program")
    built = cc(launches, "--npu-arch=dav-2201", "-o", program)
    assert built.returncode == 0, built.stderr
    assert run_command(program).stdout == "1 20 4 20 2 8 5 3"


def test_python_launches_any_name(launches):
    program, out = ascsim.compile(launches), np.zeros((3, 1), np.int32)
    program.launch("hypot", out[0])
    program.launch("div", out[1], 7)
    program.launch("核函数", out[2], 30, 4)
    assert out.ravel().tolist() == [1, 7, 34]
    with pytest.raises(TypeError, match="输出"):
        program.launch("核函数", 1.5, 0, 0)


def test_each_build_keeps_its_own_buffer_names(tmp_path):
    text = """#include "kernel_operator.h"
    __global__ __aicore__ void k() {
      AscendC::TPipe pipe;
      AscendC::TBuf<> %s;
      pipe.InitBuffer(
          %s, 32);
      AscendC::Duplicate(%s.Get<float>(), 0.0f, 64);
    }"""
    source, programs = tmp_path / "k.asc", {}
    for name in ("first", "second"):
        source.write_text(text.replace("%s", name))
        programs[name] = ascsim.compile(source)
    source.unlink()
    for name, program in programs.items():
        assert f"'{name}'" in program.launch("k", raise_on_error=False).findings[0].message


LOCAL_CONFIGS = """
#include "kernel_operator.h"
using namespace AscendC;
using T = float;
template <int kUnused>  // the calls do not depend on it, so they are resolved before instantiation
struct Kernel {
  __aicore__ inline void Process(__gm__ T* out) {
    static constexpr DivConfig division = DEFAULT_DIV_CONFIG;
    static constexpr BinaryConfig scalar = DEFAULT_BINARY_CONFIG;
    static constexpr CumSumConfig along_rows{true, false, false};
    TPipe pipe;
    TBuf<> buffer;
    pipe.InitBuffer(buffer, 1024);
    const LocalTensor<T> x = buffer.Get<T>(), sums = x[64];
    Duplicate(x, T(7), 64);
    Div<T, division>(x, x, x, 64);
    Adds<T, true, scalar>(x, x, T(2), 64);
    CumSum<T, along_rows>(sums, x[128], x, CumSumInfo{1, 64});
    *out = sums.GetValue(63);
  }
};
__global__ __vector__ void total(__gm__ float* out) { Kernel<0>().Process(out); }
"""


def test_a_config_may_be_a_local_constant(compile_text):
    out = np.zeros(1, np.float32)
    compile_text(LOCAL_CONFIGS, "950").launch("total", out)
    assert out[0] == 64 * (7 / 7 + 2)
