"""Chrome traces, from Python and from `ascsim run`."""

import json
from collections import defaultdict
from itertools import pairwise

import ascsim
import numpy as np
import pytest


def events_of(path, phase):
    trace = json.loads(path.read_text())
    assert trace["format"] == 1
    return [event for event in trace["traceEvents"] if event["ph"] == phase]


def track_names(path):
    names = {(e["pid"], e["tid"]): e["args"].get("name") for e in events_of(path, "M")[::-1]}
    return {(pid, tid): (names[pid, 0], name) for (pid, tid), name in names.items() if tid}


def test_tracks_hold_the_busy_time_in_slices_that_never_overlap(bump, line_of, tmp_path):
    with ascsim.trace(tmp_path / "t.json", cores=[1, 3]):
        report = bump(tile=1024, blocks=4, l2="warm")
    names, tracks = track_names(tmp_path / "t.json"), defaultdict(list)
    for event in events_of(tmp_path / "t.json", "X"):
        tracks[names.get((event["pid"], event["tid"]))].append(event)
    (launch,) = tracks.pop(None)
    assert (launch["name"], launch["dur"]) == ("bump", pytest.approx(report.task_us, abs=1e-3))
    assert set(tracks) == {(f"core {core}", pipe) for core in (1, 3) for pipe in report.pipe_us}
    for (core, pipe), slices in tracks.items():
        assert all(a["ts"] + a["dur"] <= b["ts"] + 1e-9 for a, b in pairwise(slices))
        busy_us = report.cores[int(core[5:])].busy_cycles[pipe] / report.clock_mhz
        drawn_us = sum(event["dur"] for event in slices)
        assert drawn_us == pytest.approx(busy_us, rel=0.03)
    loads = [event["args"] for event in tracks["core 1", "mte2"] if event["name"] == "DataCopy"]
    assert [(args["line"], args["bytes"]) for args in loads] == [(line_of("load"), 4096)] * 16


def test_stalls_lie_apart_from_the_work_and_in_its_gaps(bump, line_of, tmp_path):
    with ascsim.trace(path := tmp_path / "t.json"):
        report = bump(buffers=1)
    work, ends = events_of(path, "X"), {e["id2"]["local"]: e["ts"] for e in events_of(path, "e")}
    assert {event["cat"] for event in work} == {"launch", "instruction", "issue"}
    waited_us = 0
    for stall in events_of(path, "b"):
        start, end = stall["ts"], ends.pop(stall["id2"]["local"])
        own = (e for e in work if e["tid"] == stall["tid"])
        assert all(min(end, e["ts"] + e["dur"]) - max(start, e["ts"]) < 2e-3 for e in own)
        if stall["args"]["line"] == line_of("loaded"):
            assert stall["name"] == "idle: vector waits for a flag"
            waited_us += end - start
    expected_us = report.profile().set_index("line").stall_flag_us[line_of("loaded")]
    assert not ends and waited_us == pytest.approx(expected_us, rel=0.01) and waited_us > 0


@pytest.mark.parametrize("count", [1 << 16, 1 << 23])
def test_counters_hold_the_bytes_of_all_cores(bump, tmp_path, count):
    with ascsim.trace(path := tmp_path / "t.json", cores=[0]):
        bump(count, blocks=2)
        bump(count, blocks=2, l2="warm")
    for name, launches in (("GM read", 2), ("GM read from L2", 1), ("GM write", 2)):
        steps = [(e["ts"], e["args"]["GB/s"]) for e in events_of(path, "C") if e["name"] == name]
        moved = sum(1e3 * (end - start) * rate for (start, rate), (end, _) in pairwise(steps))
        assert moved == pytest.approx(launches * 4 * count, rel=0.01)
        assert steps[-1][1] == 0 and len(steps) <= 2 * 4097


def test_an_arrow_leads_from_each_set_to_its_wait(program, bump, tmp_path):
    with ascsim.trace(path := tmp_path / "t.json"):
        first = bump()
        program.launch("scalar_loop", 500, 1, True, blocks=3)
    names = track_names(path)
    slices = {(event["tid"], event["ts"]) for event in events_of(path, "X")}
    ends = {event["id"]: event for event in events_of(path, "f")}
    arrows = []
    for start in events_of(path, "s"):
        end = ends.pop(start["id"])
        assert start["ts"] <= end["ts"] and {(e["tid"], e["ts"]) for e in (start, end)} <= slices
        arrows.append((*names[start["pid"], start["tid"]], *names[end["pid"], end["tid"]]))
    assert not ends and arrows.count(("core 0", "mte2", "core 0", "vector")) == 16
    assert [(arrow[0], arrow[2]) for arrow in arrows].count(("core 0", "core 2")) == 1
    starts = [event["ts"] for event in events_of(path, "X") if event["cat"] == "launch"]
    assert starts == pytest.approx([0, first.task_us], abs=1e-3)


def test_a_failed_kernel_leaves_a_whole_trace_and_files_are_kept(program, bump, tmp_path):
    with pytest.raises(ascsim.KernelError), ascsim.trace(path := tmp_path / "t.json"):
        program.launch("overrun", np.zeros(8, np.float32))
    assert events_of(path, "X")[-1]["args"]["finished"] is False
    with pytest.raises(FileExistsError, match="overwrite=True"), ascsim.trace(path):
        pass
    with pytest.raises(ValueError, match="cores 0 to 47"), ascsim.trace(path, [48], overwrite=True):
        bump()
    assert list(tmp_path.iterdir()) == [path]


@pytest.fixture
def run(cli, repository, tmp_path):
    source = repository / "tests" / "toolchain" / "program.asc"
    return lambda *words: cli("run", source, *words, cwd=tmp_path)


def test_the_command_explains_and_traces(run, tmp_path):
    done = run("--explain", "--trace", "t.json", "--trace-cores", "0,4-7")
    assert (done.returncode, done.stdout) == (0, "k<<<0>>> 10 30 50 70\n")
    assert "Critical path" in done.stderr and "fill: 1 launch of 1 block" in done.stderr
    launches = [e["name"] for e in events_of(tmp_path / "t.json", "X") if e["cat"] == "launch"]
    assert launches == ["fill", "kernels::multiply_int"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--trace", "no/t.json"], "cannot write"),
        (["--trace", "t.json", "--trace-cores", "3-1"], "'3-1' is not a core"),
        (["--trace", "t.json", "--trace-cores", "99"], "cores 0 to 47"),
        (["--explain", "--no-timing"], "needs timing"),
    ],
)
def test_bad_options_are_refused_before_the_program_runs(run, tmp_path, words, message):
    done = run(*words)
    assert (done.returncode, done.stdout, list(tmp_path.iterdir())) == (2, "", [])
    assert message in done.stderr


@pytest.mark.parametrize("option", ["--json", "--trace", "--waves", "--html"])
def test_an_output_file_may_not_be_one_of_the_sources(cli, tmp_path, option):
    sources = {"main.asc": "int main() {}", "empty.asc": ""}
    for name, text in sources.items():
        (tmp_path / name).write_text(text)
    done = cli("run", *sources, option, tmp_path / "empty.asc", cwd=tmp_path)
    assert done.returncode == 2 and f"a source and {option} need different files" in done.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == sources
