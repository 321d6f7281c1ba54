"""Declarations that only a compiler can read."""

import ascsim
import numpy as np
import pytest
from ascsim._toolchain import core_builds

pytestmark = pytest.mark.usefixtures("needs_clang")

SOURCE = """
#include "kernel_operator.h"
#include <utility>
template <int a, int b> constexpr int sum = a + b;
constexpr int 底 = 1 < 2, PARENS(20), LAST = sum<1, 2>;
using Fixed = const int;
Fixed ALIASED = 300;
namespace outer::inner {
struct Base { int32_t inherited; };
struct Tiling : Base {
  std::pair<int16_t, int16_t> halves;
  int32_t (matrix)[2];
};
template <int n> struct Kernel {
  __aicore__ static int Local() { constexpr int INSIDE = 4000; return INSIDE * n; }
};
__global__ __mix__(0, 1) auto (kernel)(__gm__ int32_t* (输出), Tiling (tiling),
    bool = 1 < 2) -> void {
  输出[0] = 底 + PARENS + ALIASED + Kernel<1>::Local();
  输出[1] = tiling.inherited + tiling.halves.second + tiling.matrix[1];
}
}
"""


@pytest.fixture(autouse=True)
def _never_guesses(monkeypatch):
    monkeypatch.delattr(core_builds, "from_tokens")


def test_kernels_parameters_members_and_constants(compile_text):
    values = {"底": 5, "PARENS": 60, "ALIASED": 700, "INSIDE": 8000}
    program, out = compile_text(SOURCE, constants=values), np.zeros(2, np.int32)
    assert program.kernels == ["outer::inner::kernel"]
    tiling = program.struct("Tiling")(inherited=1, halves={"second": 20}, matrix=[0, 300])
    program.launch("kernel", out, tiling, True)
    assert out.tolist() == [sum(values.values()), 321]
    with pytest.raises(TypeError, match="输出"):
        program.launch("kernel", 1.5, tiling, True)


def test_a_template_parameter_is_no_constant(compile_text):
    with pytest.raises(ValueError, match=r"no constant named 'n'.*PARENS, LAST, ALIASED"):
        compile_text(SOURCE, constants={"n": 2})


def test_a_crash_names_the_calls_that_led_to_it(compile_text):
    source = """#include "kernel_operator.h"
    __aicore__ inline void Inner(int n) { if (n) __builtin_trap(); }
    __aicore__ __attribute__((noinline)) void Outer(int n) { Inner(n); AscendC::Nop(); }
    __global__ __aicore__ void k(int n) {
      Outer(n);
      AscendC::Nop();
    }"""
    with pytest.raises(ascsim.KernelError, match=r"(?s):2: error.*:3: note.*:5: note: line 2 is"):
        compile_text(source).launch("k", 1)
