"""What makes the next point of a sweep quick must never show in its result."""

import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path

import ascsim
import numpy as np
import pytest
from ascsim._toolchain.ast import ask
from ascsim._toolchain.host_compiler import find_compiler

pytestmark = pytest.mark.usefixtures("needs_clang")

SWEPT = """
#include "kernel_operator.h"
#include <type_traits>
std::conditional_t<(N > 1), const int, int> ADDED = 10;
__global__ __vector__ void NAME(__gm__ std::conditional_t<(N > 1), int, short> (*out)[N]) {
  (*out)[N - 1] = N + ADDED;
}
"""


@pytest.fixture
def swept(tmp_path):
    """A new path, so that no point is in the cache."""
    (tmp_path / "swept.asc").write_text(SWEPT)

    def compile(n, name="k1", **keywords):
        return ascsim.compile(tmp_path / "swept.asc", defines={"N": n, "NAME": name}, **keywords)

    return compile


def test_points_that_differ_in_a_number_ask_libclang_once(swept, monkeypatch):
    with pytest.raises(ascsim.CompileError, match="negative size"):
        swept("(0 - 1)")  # its faulty declaration must not be remembered
    swept("(2 - 1)")
    with monkeypatch.context() as patch:
        patch.delattr(ask, "_ask")
        program, out = swept("(4 - 1)"), np.zeros(3, np.int32)
    program.launch("k1", out)
    assert out.tolist() == [0, 0, 13]
    assert swept("(4 - 1)", "k2").kernels == ["k2"]


def test_a_number_may_decide_what_is_a_constant(swept):
    out = np.zeros(2, np.int32)
    swept(2, constants={"ADDED": 20}).launch("k1", out)
    assert out[1] == 22
    with pytest.raises(ValueError, match="no constant named 'ADDED'"):
        swept(1, constants={"ADDED": 20})


DIVIDES = """
#include "kernel_operator.h"
%s int divisor = 8;
__global__ __vector__ void k(__gm__ int* out, int x) {
  for (int i = 0; i < 100; ++i) x = x / divisor + 1000;
  *out = x;
}
%s
"""


def test_host_code_that_no_kernel_needs_is_left_out(compile_text):
    program = compile_text(DIVIDES % ("", 'extern "C" int host() { k<<<1>>>(0, 0); return 0; }'))
    out = np.zeros(1, np.int32)
    program.launch("k", out, 0)
    assert out[0] == 1142  # the fixed point of x / 8 + 1000
    assert not hasattr(program._compiled.library, "host")


def test_a_variable_that_host_code_may_change_is_timed_as_a_variable(compile_text):
    def cycles(storage, host):
        return compile_text(DIVIDES % (storage, host)).launch("k", np.zeros(1, np.int32), 0).cycles

    changed = cycles("static", "void set(int value) { divisor = value; }")
    assert changed == cycles("", "")
    assert changed > cycles("static", "") + 100 * 10  # a division, rather than shifts


CALLS_TWICE = """\
#include "kernel_operator.h"
__aicore__ inline void Store(__gm__ int* out, int at) { out[at] = 1; }
__global__ __vector__ void plain(__gm__ int* out, int at) { Store(out, at); }
template <int at> __global__ __vector__ void other(__gm__ int* out) { Store(out, at); }
void host(int* out) { other<0><<<1>>>(out); }
"""


def test_a_kernel_that_only_host_code_instantiates_still_counts_as_a_caller(compile_text):
    with pytest.raises(ascsim.KernelError, match=r"(?s):2: error.*:3: note"):
        compile_text(CALLS_TWICE).launch("plain", np.zeros(1, np.int32), 5000)


def children():
    found = set()
    for status in Path("/proc").glob("[0-9]*/status"):
        with suppress(OSError):  # it has ended meanwhile
            if f"\nPPid:\t{os.getpid()}\n" in status.read_text(errors="replace"):
                found.add(status.parent.name)
    return found


def test_a_build_leaves_no_process_behind_whatever_its_paths(tmp_path):
    folder = tmp_path / "a \"b\" 'c' \\ @d 算子"
    folder.mkdir()
    (folder / "value.h").write_text("constexpr int kValue = 7;")
    source = tmp_path / "k.asc"
    source.write_text("#include <value.h>\n__global__ void k(int* out) { *out = VALUE; }")
    before, out = children(), np.zeros(1, np.int32)
    ascsim.compile(source, include_dirs=[folder], defines={"VALUE": "kValue"}).launch("k", out)
    assert out[0] == 7
    with pytest.raises(ascsim.CompileError, match="unknown"):
        ascsim.compile(source, include_dirs=[folder], defines={"VALUE": "unknown"})
    assert children() <= before


def test_a_script_in_place_of_clang_sees_its_arguments(tmp_path, monkeypatch):
    script, log = tmp_path / "clang++", tmp_path / "log"
    clang = shutil.which(find_compiler().command[0])
    script.write_text(f'#!/bin/sh\necho "$@" >> {log}\nexec {clang} "$@"\n')
    script.chmod(0o755)
    monkeypatch.setenv("ASCSIM_CXX", str(script))
    with find_compiler().kept_warm() as compiler:
        for option in ("-dumpmachine", "-dumpversion"):
            compiler.run([option])
    assert log.read_text().split() == ["--version", "-dumpmachine", "-dumpversion"]


FORKS = """
import os
from ascsim._toolchain.host_compiler import find_compiler
with find_compiler().kept_warm() as compiler:
    compiler.run(["--version"])
    reading, writing = os.pipe()
    if os.fork() == 0:
        os.close(writing)
        os.read(reading, 1)  # until its parent ends
        os._exit(0)
    print(compiler.run(["--version"]))
"""


def test_a_child_that_is_forked_during_a_build_does_not_hold_it_up(run_command):
    assert "clang version" in run_command(sys.executable, "-c", FORKS).stdout


def test_a_struct_is_described_when_only_the_cube_build_has_a_changed_constant(compile_text):
    source = """#include "kernel_operator.h"
    struct Tiling { int32_t rows; };
    #ifdef __DAV_CUBE__
    constexpr int kFactor = 1;
    __aicore__ inline void Scale(__gm__ int* out, Tiling tiling) { *out = kFactor * tiling.rows; }
    #else
    __aicore__ inline void Scale(__gm__ int*, Tiling) {}
    #endif
    __global__ __cube__ void k(__gm__ int* out, Tiling tiling) { Scale(out, tiling); }"""
    program, out = compile_text(source, constants={"kFactor": 3}), np.zeros(1, np.int32)
    program.launch("k", out, program.struct("Tiling")(rows=5))
    assert out[0] == 15
