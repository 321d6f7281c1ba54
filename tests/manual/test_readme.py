"""The parts of README.md that test_examples.py cannot check."""

import re

import numpy as np
import pytest
from ascsim import ops
from ascsim._cli import demo_runs

SUITES = ["dav-2201", "dav-3510", "dav-2201-cube", "dav-3510-cube"]
RACE = """\
#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void add(__gm__ float* x) {
  GlobalTensor<float> gm; gm.SetGlobalBuffer(x);
  LocalTensor<float> tile(TPosition::VECCALC, 0, 64);
  LocalTensor<float> ones(TPosition::VECCALC, 256, 64); Duplicate(ones, 1.0f, 64);
  DataCopy(tile, gm, 64);
  Add(ones, ones, tile, 64);
}"""


def test_the_readmes_finding_is_a_real_one(code_blocks, compile_text):
    program = compile_text(RACE, name="add.asc")
    report = program.launch("add", np.zeros(64, np.float32), blocks=3, raise_on_error=False)
    shown = str(report.errors[0]).replace(f"{program.path.parent}/", "")
    assert shown.strip() == code_blocks("../README.md", "text")[-1].strip()


def test_the_readmes_errors_are_those_of_the_accuracy_page(repository):
    left_out = r"(?m)^\| (\S+) +\| task time, family left out +\| (\d+) +\| (\S+)% +\| (\S+)%"
    measured = re.findall(left_out, (repository / "docs/accuracy.md").read_text())
    shown = re.findall(r"\| (\d+) \| (\d+)% \| (\d+)% \|", (repository / "README.md").read_text())
    assert [suite for suite, *_ in measured] == SUITES
    assert np.array(shown, float) == pytest.approx(np.array(measured)[:, 1:].astype(float), abs=0.5)


def test_the_readmes_shares_are_those_of_their_pages(repository):
    readme, porting, triton = (
        " ".join((repository / name).read_text().split())
        for name in ("README.md", "docs/porting.md", "docs/triton.md")
    )
    files, without_blocker = np.array(re.findall(r"\| (\d+) \| (\d+) \|", porting), int).sum(0)
    assert re.search(rf"Of {files} \[published Ascend C files\]\S+ {without_blocker} build", readme)
    tried, passed = re.search(r"Of the (\d+) files that reached a kernel, (\d+)", triton).groups()
    assert re.search(rf"Of {tried} \[published Triton test files\]\S+ {passed} pass", readme)


def test_the_demo_fails_on_a_wrong_value(capsys, monkeypatch):
    gather = ops.index_select
    jobs = dict(list(demo_runs._jobs().items())[:1])
    monkeypatch.setattr(demo_runs, "_jobs", lambda: jobs)
    monkeypatch.setattr(
        ops, "index_select", lambda x, dim, at, chip: gather(x, dim, at[::-1], chip=chip)
    )
    assert not demo_runs.run_demo()
    assert "DIFFERS on A2, A3, 950" in capsys.readouterr().out
