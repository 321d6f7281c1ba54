"""Timing mechanisms that take a real kernel to show, and the range of a report."""

import json

import ascsim
import numpy as np
import pytest

CALLS = """
#include "kernel_operator.h"
using namespace AscendC;

extern "C" __global__ __vector__ void calls(GM_ADDR x, uint32_t kind, uint32_t repeats) {
  InitSocState();
  LocalTensor<float> a(TPosition::VECIN, 0, 8192), b(TPosition::VECIN, 0x10100, 8192);
  LocalTensor<float> c(TPosition::VECIN, 0x20000, 8192);
  LocalTensor<uint32_t> words = c.ReinterpretCast<uint32_t>();
  GlobalTensor<float> gm;
  gm.SetGlobalBuffer((__gm__ float*)x);
  uint64_t kept = 0;
  if (kind == 0) Sort32(b, a, words, repeats);
  if (kind == 1) GatherMask(b, a, uint8_t{1}, false, 0, GatherMaskParams(1, repeats, 8, 0), kept);
  if (kind == 2) GatherMask(b, a, words, false, 0, GatherMaskParams(1, repeats, 8, 0), kept);
  if (kind == 3) ReduceSum(b, a, c, 64 * repeats);
  if (kind == 4) WholeReduceSum(b, a, 64, repeats, 1, 1, 8);
  if (kind == 5) Exp(b, a, 64 * repeats);
  if (kind == 6) Sigmoid(b, a, c.ReinterpretCast<uint8_t>(), 64 * repeats);
  DataCopy(c[4096], gm, 4096);
}
"""

STEP = "Reg::LoadAlign(r, p); Reg::Abs(r, r, all); Reg::StoreAlign(p + 64, r, all);"
LOOP = "for (uint16_t k = 0; k < 2; ++k)"
BODIES = {
    "written_out": f"{STEP}\n{STEP}",
    "helper_twice": "Step(p, r, all);\nStep(p, r, all);",
    "unrolled": f"#pragma unroll\n{LOOP} {{ {STEP} }}",
    "unrolled_by_count": f"#pragma unroll 2\n{LOOP} Step(p, r, all);",
    "loop": f"{LOOP} Step(p, r, all);",
    "partly_unrolled": f"#pragma unroll 1\n{LOOP} Step(p, r, all);",
    "loop_in_helper": "Steps(p, r, all);",
}
PARAMETERS = "__ubuf__ float* p, Reg::RegTensor<float>& r, Reg::MaskReg& all"
FUNCTIONS = f"""
#include "kernel_operator.h"
using namespace AscendC;
__simd_callee__ inline void Step({PARAMETERS}) {{ {STEP} }}
__simd_callee__ inline void Steps({PARAMETERS}) {{ {LOOP} {{ {STEP} }} }}
""" + "".join(
    f"""
extern "C" __global__ __vector__ void {name}() {{
  InitSocState();
  auto* p = (__ubuf__ float*)LocalTensor<float>(TPosition::VECIN, 0, 128).GetPhyAddr();
  __VEC_SCOPE__ {{
    Reg::RegTensor<float> r;
    Reg::MaskReg all = Reg::CreateMask<float, Reg::MaskPattern::ALL>();
    for (uint16_t i = 0; i < 50; ++i) {{
{body}
    }}
  }}
}}"""
    for name, body in BODIES.items()
)


@pytest.fixture(scope="module")
def call(compile_text):
    program = compile_text(CALLS, chip="910B1")

    def run(kind, repeats, changes=None, **options):
        chip = ascsim.Chip("910B1").replace(changes or {})
        x = np.zeros(4096, np.float32)
        return program.launch("calls", x, kind, repeats, chip=chip, checks=False, **options)

    return run


def vector_cycles(report):
    return report.cores[0].busy_cycles["vector"]


@pytest.mark.parametrize(("kind", "cycles"), [(0, 16), (1, 2), (2, 14), (4, 7)])
def test_a_repeat_takes_its_published_cycles(call, kind, cycles):
    added = vector_cycles(call(kind, 64)) - vector_cycles(call(kind, 32))
    assert added == pytest.approx(32 * cycles)


def test_a_count_form_sum_holds_back_the_next_copy(call):
    assert call(3, 32).cycles - call(3, 16).cycles == pytest.approx(16 * 7, abs=1)
    assert call(4, 32).cycles == call(4, 16).cycles


def test_only_real_loops_are_charged_as_loops(compile_text):
    program = compile_text(FUNCTIONS, chip="950")

    def cycles(name, cost):
        chip = program.chip.replace({"vf.loop_cycles": cost})
        return vector_cycles(program.launch(name, chip=chip, checks=False))

    # Nothing follows the last loop, so nothing waits for it.
    loops = {name: (cycles(name, 200) - cycles(name, 100)) / 100 for name in BODIES}
    assert list(loops.values()) == [0, 0, 0, 0, 49, 49, 49], loops
    assert len({cycles(name, 5) for name in list(BODIES)[:4]}) == 1


def test_an_empty_l2_and_a_first_launch_are_named_on_the_critical_path(call):
    changes = {"launch.cold_ns": 2000, "launch.first_ns": 7000}
    warm, cold, first = (call(4, 1, changes, l2=l2) for l2 in ("warm", "cold", "first"))
    assert first.task_us - cold.task_us == pytest.approx(7)
    named = [
        [name in report.explain() for name in ("(empty L2)", "(first launch)")]
        for report in (warm, cold, first)
    ]
    assert named == [[False, False], [True, False], [True, True]]


def width(report):
    low, high = report.task_us_range
    assert low * high == pytest.approx(report.task_us**2)
    return high / report.task_us - 1


def test_the_range_is_the_bottlenecks_spread_widened_by_what_is_guessed(call):
    spreads = {f"spread.{kind}": 0.1 for kind in ("launch", "scalar", "vector", "copies", "hbm")}
    known = call(0, 128, spreads)
    assert 0.1 <= width(known) < 0.13
    guessed = call(0, 128, spreads | {"op.sort32.interval_cycles": 1000, "spread.vector": 0.2})
    assert width(guessed) == pytest.approx(0.2 + 0.3, abs=0.01)
    exact, approximate = (call(kind, 64, spreads, l2="warm") for kind in (5, 6))
    assert width(approximate) > width(exact) + 0.02
    assert "{:.2f} to {:.2f} us".format(*known.task_us_range) in str(known)
    assert call(0, 1, timing=False).task_us_range is None


def test_the_report_file_has_the_range_of_each_launch_and_of_their_total(cli, tmp_path):
    (tmp_path / "two.asc").write_text(
        '#include "kernel_operator.h"\n__global__ __vector__ void idle() {}\n'
        "int main() { idle<<<1, nullptr, nullptr>>>(); idle<<<8, nullptr, nullptr>>>(); }"
    )
    cli("run", tmp_path / "two.asc", "--json", tmp_path / "report.json")
    report = json.loads((tmp_path / "report.json").read_text())
    ranges = np.array([launch["task_us_range"] for launch in report["launches"]])
    assert ranges[0, 0] < report["launches"][0]["task_us"] < ranges[0, 1]
    assert report["total"]["task_us_range"] == pytest.approx(ranges.sum(axis=0))
