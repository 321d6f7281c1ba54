"""The inside of a vector function: in the report, the profile, the explanation and the trace."""

import json

import ascsim
import pytest

RUNS, VECTORS, TERMS = 20, 128, 24


@pytest.fixture(scope="module")
def horner(twins):
    return twins("950").launch("chain", False, 1)


def line_at(function, number):
    (line,) = (line for line in function.lines if line.line == number)
    return line


def test_the_profile_has_the_lines_inside_and_still_adds_up(horner, line_of):
    table = horner.profile()
    assert table["critical_us"].sum() == pytest.approx(horner.task_us)
    assert table["vector_us"].sum() == pytest.approx(horner.pipe_us["vector"])
    rows = table.set_index("line")
    inside = rows.loc[[line_of("mul"), line_of("adds")]]
    assert list(inside["calls"]) == ["Reg::Mul", "Reg::Adds"]
    assert list(inside["instructions"]) == [RUNS * VECTORS * TERMS] * 2
    assert inside["vector_us"].sum() > 0.8 * horner.pipe_us["vector"]
    assert inside["dependence_us"].sum() > 0.8 * table["dependence_us"].sum() > 0
    launch_us = RUNS * ascsim.Chip("950")["vf.launch_cycles"] / horner.clock_mhz
    assert rows["vector_us"][line_of("function")] == pytest.approx(launch_us)


def test_the_ports_and_the_chain_follow_from_the_chip(twins, line_of):
    """Each vector is loaded and added to one accumulator."""
    chip = ascsim.Chip("950").replace({"op.add.latency_cycles": 20, "op.add.interval_cycles": 1})
    (function,) = twins("950").launch("chain", True, 1, chip=chip).vector_functions
    assert (function.line, function.runs) == (line_of("total"), RUNS)
    ports = {name: cycles / RUNS for name, cycles in function.port_cycles.items()}
    assert VECTORS / 2 <= ports["load"] <= VECTORS and ports["store"] == 1
    assert ports["arithmetic0"] + ports["arithmetic1"] == pytest.approx(VECTORS, abs=6)
    step = 20 - chip["vf.bypass_cycles"]
    assert function.chain_cycles == pytest.approx(VECTORS * step, rel=0.02)
    add = line_at(function, line_of("sum"))
    assert add.chain_instructions == VECTORS
    idle = VECTORS * (step - 0.5) - ports["load"]
    assert add.dependence_cycles / RUNS == pytest.approx(idle, rel=0.02)


def test_interleaving_ends_the_stalls(twins, horner):
    (slow,), (fast,) = (
        horner.vector_functions,
        twins("950").launch("chain", False, 4).vector_functions,
    )
    assert slow.dependence_cycles == pytest.approx(slow.cycles - fast.cycles, rel=1 / 3)
    assert fast.dependence_cycles < 0.2 * slow.dependence_cycles


def test_spills_are_counted_where_they_happen(twins, line_of):
    few, many = (twins("950").launch("hoard", many) for many in (False, True))
    assert few.vector_functions[0].spills == 0
    excess = 40 - ascsim.Chip("950")["vf.registers"]
    spills = many.profile().set_index("line")["spills"]
    assert [spills[line_of("hoard")], spills[line_of("spend")]] == [excess, excess]


def test_the_explanation_names_the_lines_and_the_chain(horner, line_of):
    page = " ".join(horner.explain().split())
    assert f"Vector function at twins.asc:{line_of('function')}: 20 runs" in page
    assert f"vector Reg::Mul at twins.asc:{line_of('mul')}" in page
    assert f"Reg::Adds at twins.asc:{line_of('adds')} ({TERMS} times)" in page


def test_the_trace_has_each_runs_figures(twins, line_of, tmp_path):
    with ascsim.trace(tmp_path / "trace.json"):
        (function,) = twins("950").launch("chain", False, 1).vector_functions
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    runs = [event["args"] for event in events if "line_cycles" in event.get("args", {})]
    assert len(runs) == RUNS
    assert sum(run["dependence_cycles"] for run in runs) == function.dependence_cycles
    cycles = sum(run["line_cycles"][f"Reg::Mul at twins.asc:{line_of('mul')}"] for run in runs)
    assert cycles == line_at(function, line_of("mul")).cycles
    assert sum(run["port_cycles"]["load"] for run in runs) == function.port_cycles["load"]


def test_a_total_and_a_saved_report_keep_them(twins, horner, tmp_path):
    with ascsim.Session("950") as session:
        for _ in range(2):
            twins("950").launch("chain", False, 1)
    (both,), (one,) = session.report.vector_functions, horner.vector_functions
    assert (both.runs, both.cycles, both.chain_cycles) == (40, 2 * one.cycles, one.chain_cycles)
    horner.save(tmp_path / "report.json")
    assert ascsim.load_report(tmp_path / "report.json").vector_functions == [one]
