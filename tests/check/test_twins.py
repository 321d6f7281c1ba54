"""Each kind of finding, from a small faulty kernel, and none from its correct twin."""

import re
from pathlib import Path

import numpy as np
import pytest
from check.twins import INPUT, PAGE, Suite, Twins, documented_twins


def listed_twins():
    for entry in Path(__file__).with_name("twins.txt").read_text().split("\n== ")[1:]:
        title, *lines = entry.splitlines()
        says = tuple(line[2:] for line in lines if line.startswith("> "))
        yield Twins(*title.split(": "), "\n".join(lines[len(says) :]), says)


ALL = {twins.name: twins for twins in (*documented_twins(), *listed_twins())}
each_twins = pytest.mark.parametrize("twins", ALL.values(), ids=ALL)
timed_or_not = pytest.mark.parametrize("timing", [True, False], ids=["timed", "untimed"])


@pytest.fixture(scope="module")
def suite(compile_text):
    return Suite(ALL.values(), compile_text)


@each_twins
@timed_or_not
def test_the_fault_is_found_and_explained(suite, twins, timing):
    report, _, text = suite.run(twins, fixed=False, timing=timing)
    assert sorted(finding.kind for finding in report.findings) == twins.kinds.split(), text
    for words in twins.says:
        assert words in text
    body = twins.body(fixed=False)
    cited = {int(line) for line in re.findall(r"^kernel\.asc:(\d+)", text, re.M)}
    assert cited & set(range(1, len(body) + 1)), text
    assert cited >= {number for number, line in enumerate(body, 1) if line.endswith("// !")}, text
    assert all(finding.file.endswith("kernel.asc") for finding in report.findings)


@each_twins
@timed_or_not
def test_the_twin_is_clean(suite, twins, timing):
    assert suite.run(twins, fixed=True, timing=timing)[2] == ""


def test_the_page_has_every_kind_with_its_severity(suite, repository):
    header = (repository / "sim" / "check" / "finding.h").read_text()
    kinds = dict(re.findall(r'X\(\w+, "([\w-]+)", (\w+)\)', header))
    assert dict(re.findall(r"^### `([\w-]+)` \((\w+)\)", PAGE, re.M)) == kinds
    of_the_host = {"interrupted", "missing-sync", "stream-race"}
    assert {twins.kinds for twins in documented_twins()} == kinds.keys() - of_the_host


def test_kinds_can_be_silenced_or_made_fatal(suite):
    assert suite.run(ALL["docs-race-0"], fixed=False, ignore="race")[2] == ""
    assert suite.run(ALL["docs-race-0"], fixed=False, checks=False)[2] == ""
    assert "[deadlock]" in suite.run(ALL["docs-deadlock-0"], fixed=False, ignore="deadlock")[2]
    for fatal, severity in [((), "warning"), ("copy-rounds-down", "error"), ("all", "error")]:
        report, _, _ = suite.run(ALL["copy-moves-nothing"], fixed=False, fatal=fatal)
        assert report.findings[0].severity == severity


@pytest.mark.parametrize(
    ("name", "values"),
    [("narrow-rows", INPUT[0:32:8]), ("docs-copy-rounds-down-0", INPUT[:8])],
)
def test_a_faulty_copy_gives_the_values_that_a_device_would(suite, name, values):
    _, output, _ = suite.run(ALL[name], fixed=False)
    np.testing.assert_array_equal(output, np.pad(values, (0, len(output) - len(values))))


def test_blocks_may_all_zero_the_workspace_of_sync_all_with_a_warning(compile_text):
    program = compile_text("""
        using namespace AscendC;
        __global__ __aicore__ void meet(__gm__ int32_t* workspace) {
          InitSocState();
          GlobalTensor<int32_t> slots;
          slots.SetGlobalBuffer(workspace);
          LocalTensor<int32_t> zeros(TPosition::VECCALC, 0, 64);
          Duplicate(zeros, 0, 64);
          PipeBarrier<PIPE_ALL>();
          DataCopy(slots, zeros, 64);
          SyncAll(slots, zeros);
        }""")
    findings = program.launch("meet", np.zeros(64, np.int32), blocks=8).findings
    assert {(finding.kind, finding.severity) for finding in findings} == {("race", "warning")}
    assert all("zero it on the host" in str(finding) for finding in findings)
