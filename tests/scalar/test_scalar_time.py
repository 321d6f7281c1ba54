"""Plain C++ takes the time that the chip's latencies give in closed form, as in docs/model.md."""

import json
import shutil
import sys
from pathlib import Path

import ascsim
import numpy as np
import pytest
from marked_lines import marked_line

SOURCE = Path(__file__).with_name("loops.asc")
# Unlike one another, so that a wrong kind of operation shows.
INTEGER, MULTIPLY, DIVIDE, FLOAT, FLOAT_DIVIDE, CONVERT, STACK, PENALTY = 1, 2, 20, 3, 17, 5, 7, 11
LATENCIES = {
    "scalar.issue_width": 2,
    "scalar.integer_cycles": INTEGER,
    "scalar.multiply_cycles": MULTIPLY,
    "scalar.divide_cycles": DIVIDE,
    "scalar.float_cycles": FLOAT,
    "scalar.float_divide_cycles": FLOAT_DIVIDE,
    "scalar.convert_cycles": CONVERT,
    "scalar.stack_cycles": STACK,
    "scalar.mispredict_cycles": PENALTY,
    "scalar.ub_write_cycles": 4,
    "scalar.registers": 32,
    "scalar.fetch_cycles": 0,
}
CLOSED_FORMS = {
    "multiply_add": 2 * FLOAT,
    "two_chains": 2 * FLOAT,
    "float_divide": FLOAT_DIVIDE,
    "convert": 2 * CONVERT + FLOAT,
    "through_half": 2 * CONVERT + FLOAT,
    "remainder_of": DIVIDE,
    "two_divisions": 2 * DIVIDE,
    "quotient_and_remainder": DIVIDE + MULTIPLY + 2 * INTEGER,
    "by_constant": MULTIPLY + 2 * INTEGER,
    "integer_multiply_add": MULTIPLY + INTEGER,
    "helper": 2 * INTEGER + MULTIPLY,
    "least": 3 * INTEGER,
    "independent": 6 / 2,
    "stated": 2 * FLOAT + 10,
    "members_kept": 7 // 3,  # the stated cycles alone
    "members_reloaded": STACK + DIVIDE + 4,
}
NEWER_CLANGS = [name for name in (f"clang++-{n}" for n in range(15, 30)) if shutil.which(name)]

pytestmark = pytest.mark.usefixtures("needs_clang")


@pytest.fixture(scope="module")
def program():
    return ascsim.compile(SOURCE, "910B1")


def launch(program, kernel, n, a=7, b=3, changes=LATENCIES, **keywords):
    chip = ascsim.Chip("910B1").replace(changes)
    return program.launch(kernel, np.zeros(64, np.uint8), n, a, b, chip=chip, **keywords)


def cycles_per_iteration(program, kernel, **keywords):
    short, long = (launch(program, kernel, n, **keywords).cores[0].cycles for n in (640, 1280))
    return pytest.approx((long - short) / 640, abs=0.01)


@pytest.mark.parametrize("chip", ["A2", "950"])
def test_the_published_latencies(chip):
    program = ascsim.compile(SOURCE, chip)
    for kernel, cycles in [("multiply_add", 6), ("remainder_of", 20)]:
        short, long = (program.launch(kernel, np.zeros(8, np.uint8), n, 7, 3) for n in (100, 1100))
        assert long.cycles - short.cycles == pytest.approx(1000 * cycles, abs=1)


@pytest.mark.parametrize(("kernel", "cycles"), CLOSED_FORMS.items())
def test_a_loop_takes_its_closed_form(program, kernel, cycles):
    assert cycles_per_iteration(program, kernel) == cycles


@pytest.mark.skipif(not NEWER_CLANGS, reason="needs a second version of clang")
def test_the_newest_clang_gives_the_same_times(monkeypatch):
    monkeypatch.setenv("ASCSIM_CXX", NEWER_CLANGS[-1])
    program = ascsim.compile(SOURCE, "910B1")
    assert {name: cycles_per_iteration(program, name) for name in CLOSED_FORMS} == CLOSED_FORMS
    version = NEWER_CLANGS[-1].partition("-")[2]
    assert launch(program, "least", 1).compiler.startswith(f"clang {version}.")


@pytest.mark.parametrize("width", [1, 3, 6])
def test_the_issue_width_bounds_independent_operations(program, width):
    changes = LATENCIES | {"scalar.issue_width": width}
    assert cycles_per_iteration(program, "independent", changes=changes) == 6 / width


@pytest.mark.parametrize("seed", range(4))
def test_a_branch_is_mispredicted_each_time_that_it_changes(program, seed):
    bits = np.random.default_rng(seed).random(64) < [0.5, 0.5, 0.1, 0.9][seed]
    pattern = sum(1 << int(at) for at in np.flatnonzero(bits))
    changes = np.count_nonzero(np.diff(np.tile(bits, 10)))
    steady, mixed = (launch(program, "branches", 640, a=a).cores[0].cycles for a in (0, pattern))
    assert mixed - steady == pytest.approx(changes * PENALTY)


def test_each_core_has_its_own_predictor(program):
    alone, many = (launch(program, "branches", 64_000, a=0x0F0F, blocks=b) for b in (1, 4))
    busy = [core.busy_cycles["scalar"] for core in many.cores]
    assert busy == pytest.approx([alone.cores[0].busy_cycles["scalar"]] * 4)


def test_values_without_a_register_are_loaded_again(program):
    def cycles(registers):
        changes = LATENCIES | {"scalar.registers": registers, "scalar.stack_cycles": 1}
        return cycles_per_iteration(program, "many_values", changes=changes)

    assert cycles(14) == 24 / 2
    assert cycles(10) == (24 + 4) / 2


def test_a_cold_core_fetches_each_operation_once(program):
    def extra(n, **keywords):
        free, slow = (
            launch(program, "independent", n, changes=LATENCIES | fetch, **keywords).cores[0].cycles
            for fetch in ({}, {"scalar.fetch_cycles": 320})
        )
        return slow - free

    assert extra(10) >= 6 * 320 / 32
    assert extra(1000) == pytest.approx(extra(10))
    assert extra(10, l2="warm") == 0


def test_the_time_is_on_its_lines_and_on_the_critical_path(program):
    report = launch(program, "two_lines", 1000)
    rows = report.profile().set_index("line")
    for mark, cycles in [("divides", DIVIDE), ("multiplies", MULTIPLY)]:
        line = marked_line(SOURCE.read_text(), mark)
        expected = pytest.approx(1000 * cycles / report.clock_mhz)
        assert [rows.loc[line, "scalar_us"], rows.loc[line, "critical_us"]] == [expected] * 2
    assert "plain C++ at loops.asc:" in report.explain()


def test_the_kernels_clock_sees_the_time(program):
    out = np.zeros(2, np.int64)
    report = program.launch("clock_sees_it", out, 100_000, 7, 3)
    counter_mhz = 50
    assert out[0] == pytest.approx(100_000 * 20 * counter_mhz / report.clock_mhz, rel=0.001)


def test_a_launch_that_times_out_leaves_no_counts_behind(program):
    before = launch(program, "remainder_of", 100)
    with pytest.raises(ascsim.KernelError, match="timeout"):
        launch(program, "remainder_of", 2**31 - 1, timeout_s=0.02)
    assert launch(program, "remainder_of", 100).cycles == before.cycles


VECTOR = """
#include "kernel_operator.h"
using namespace AscendC;
__simd_vf__ inline void Scale(__ubuf__ float* data, uint16_t count, uint32_t step) {
  Reg::RegTensor<float> value;
  Reg::MaskReg all = Reg::CreateMask<float>();
  for (uint16_t i = 0; i < count; ++i) {
    Reg::Duplicate(value, 1.f, all);
    Reg::StoreAlign(data + i % step * 64, value, all);
  }
}
__global__ __vector__ void in_function(uint16_t count, uint32_t step) {
  InitSocState();
  LocalTensor<float> a(TPosition::VECCALC, 0, 4096);
  asc_vf_call<Scale>((__ubuf__ float*)a.GetPhyAddr(), count, step);
}
__global__ __vector__ void between_calls(float first, float second) {
  InitSocState();
  LocalTensor<float> a(TPosition::VECCALC, 0, 4096), b(TPosition::VECCALC, 16384, 4096);
  Duplicate(a, 1.f, 4096);
  PipeBarrier<PIPE_ALL>();
  Adds(b, a, first, 4096);
  Muls(b, b, SECOND, 4096);
}
"""


def test_vector_functions_hold_no_scalar_work_and_fusion_survives_it(compile_text):
    plain, divided = (
        compile_text(VECTOR, "950", defines={"SECOND": value}) for value in ("second", "1/second")
    )
    few, many = (plain.launch("in_function", count, 64) for count in (2, 64))
    assert few.pipe_us["scalar"] == many.pipe_us["scalar"]

    without, between = (one.launch("between_calls", 2, 3) for one in (plain, divided))
    unfused = divided.launch(
        "between_calls", 2, 3, chip=ascsim.Chip("950").replace({"vf.fusion": 0})
    )
    assert between.pipe_us["scalar"] > without.pipe_us["scalar"]
    assert between.pipe_us["vector"] == pytest.approx(without.pipe_us["vector"])
    assert between.pipe_us["vector"] < unfused.pipe_us["vector"]


PROGRAM = """
#include "acl/acl.h"
#include "kernel_operator.h"
__aicore__ int64_t Reduce(int64_t x, int64_t m, int n);
#ifdef HELPER
__aicore__ int64_t Reduce(int64_t x, int64_t m, int n) {
  for (int i = 0; i < n; ++i) x %= m;
  return x;
}
#else
__global__ __vector__ void reduce(int64_t m, int n) { ASCSIM_SCALAR_CYCLES(Reduce(7, m, n)); }
int main() {
  for (int n : {100, 1100}) reduce<<<1, nullptr, nullptr>>>(3, n);
}
#endif
"""


@pytest.mark.parametrize(
    ("flags", "cycles"), [(["-O0"], 20_000), (["-g", "-O3"], 20_000), (["-g"], 0)]
)
def test_only_a_build_for_a_debugger_is_not_timed(
    source_file, run_command, tmp_path, flags, cycles
):
    cc = [sys.executable, "-m", "ascsim._toolchain.cc", "--npu-arch=dav-2201", *flags]
    source, report = source_file(PROGRAM), tmp_path / "report.json"
    for words in (["-DHELPER", "-c", "-o", "helper.o"], ["helper.o"]):
        done = run_command(*cc, source, *words, cwd=tmp_path)
        assert (done.returncode, done.stderr) == (0, "")
    assert run_command(tmp_path / "a.out", env={"ASCSIM_JSON": report}).returncode == 0
    short, long = json.loads(report.read_text())["launches"]
    assert long["cycles"] - short["cycles"] == pytest.approx(cycles, abs=10)
    assert ("debugger" in long["not_covered"]) == (cycles == 0)


@pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")
def test_gcc_gives_the_values_and_says_what_it_leaves_out(program, monkeypatch):
    monkeypatch.setenv("ASCSIM_CXX", "g++")
    fallback, out = ascsim.compile(SOURCE, "910B1"), np.zeros(1, np.uint64)
    short, long = (fallback.launch("integer_multiply_add", out, n, 3, 1) for n in (1, 4))
    assert out[0] == 3**5 + (3**4 - 1) // 2 + 1
    assert short.cycles == long.cycles
    assert long.compiler.startswith("g++ ")
    assert "not timed" in long.not_covered
    assert "install clang" in long.not_covered
    assert long.not_covered in str(long)

    usual = launch(program, "least", 1)
    assert usual.not_covered == ""
    assert usual.compiler.startswith("clang ")
    assert usual.compiler in str(usual)
