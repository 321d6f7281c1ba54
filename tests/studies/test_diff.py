"""Saved reports, their comparison, and the baselines of a project's tests."""

import json
import math
import shutil
import sys

import ascsim
import numpy as np
import pandas as pd
import pytest
from marked_lines import marked_line

KERNEL = """#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void k(__gm__ float* y, int count) {{
  InitSocState();
  GlobalTensor<float> gm;
  gm.SetGlobalBuffer(y);
  LocalTensor<float> a(TPosition::VECCALC, 0, 8192);
  {before}Duplicate(a, 1.0f, 8192);
  for (int i = 0; i < 20; ++i) Exp(a, a, count);
  PipeBarrier<PIPE_ALL>();
  DataCopy(gm, a, count + (count == 64));
}}
"""


@pytest.fixture(scope="module")
def run(compile_text):
    def launch(count, before="", **options):
        program = compile_text(KERNEL.format(before=before))
        return program.launch("k", np.zeros(8192, np.float32), count, **options)

    return launch


@pytest.mark.parametrize(("count", "timing"), [(4096, True), (64, True), (64, False)])
def test_a_saved_report_comes_back_whole(run, tmp_path, count, timing):
    report = run(count, timing=timing)
    report.save(tmp_path / "报告.json")
    loaded = ascsim.load_report(tmp_path / "报告.json")
    assert loaded == report
    assert (str(loaded), loaded.explain()) == (str(report), report.explain())
    if timing:
        pd.testing.assert_frame_equal(loaded.profile(), report.profile())
        records = ascsim.read_profile(ascsim.write_profile(tmp_path / "报告.json", tmp_path))
        assert records[0].task_us == pytest.approx(report.task_us, abs=1e-3)


def test_a_file_of_the_first_release_loads_as_its_total(repository):
    path = repository / "tests/released/stored/report.json"
    content, report = json.loads(path.read_text()), ascsim.load_report(path)
    assert report.instructions == sum(one["instructions"] for one in content["launches"])
    assert report.launches == len(content["launches"])
    assert len(report.findings) == sum(len(h["findings"]) for h in (content, *content["launches"]))
    timed = ascsim.load_report(repository / "tests/released/stored/export/simulated/report.json")
    assert "only if both reports have a profile" in str(ascsim.diff(timed, timed))


def test_save_replaces_only_a_report(run, tmp_path):
    path = tmp_path / "a.json"
    path.write_text("{}")
    with pytest.raises(FileExistsError, match="overwrite=True"):
        run(4096).save(path)
    run(4096).save(path, overwrite=True)
    run(8192).save(path)
    assert ascsim.load_report(path).traffic.written_bytes == 4 * 8192


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("task_us", "fast"),
        ("pipe_us", [1]),
        ("profile", {"calls": [[1]]}),
        ("profile", {"spans": "AAAA"}),
        ("clock_mhz", 0),
    ],
)
def test_a_damaged_value_is_named(run, tmp_path, key, value):
    path = tmp_path / "a.json"
    run(4096).save(path)
    content = json.loads(path.read_text())
    content["total"][key] = value
    path.write_text(json.dumps(content))
    with pytest.raises(ValueError, match=f"a.json is damaged: total.{key}"):
        ascsim.load_report(path)


def test_lines_are_matched_across_an_edit(run):
    old, new = run(4096), run(8192, before="Duplicate(a, 0.0f, 8192); Abs(a, a, 8192);\n\n")
    change = ascsim.diff(old, new)
    assert change.task_ratio == new.task_us / old.task_us
    rows = [row for row in str(change).splitlines() if "kernel.asc:" in row]
    assert "kernel.asc:11 Exp" in rows[0] and "(was line 9)" in rows[0]
    # 20 calls of 64 more repeats, at the documented 2 cycles for each.
    assert float(rows[0].split()[1]) == pytest.approx(20 * 64 * 2 / new.clock_mhz, rel=0.05)
    assert [row for row in rows if "Abs" in row and row.endswith("(added)")]


def test_a_slowdown_or_a_finding_is_a_regression(run):
    fast, slow, warned = run(4096), run(8192), run(64)
    percent = 100 * (slow.task_us / fast.task_us - 1)
    assert ascsim.diff(fast, slow).regressions(percent + 1) == []
    assert len(ascsim.diff(fast, slow).regressions(percent - 1)) == 1
    assert ascsim.diff(fast, warned).regressions() == ["a new warning of kind copy-rounds-down"]
    assert ascsim.diff(warned, fast).fixed_findings == warned.findings
    untimed = ascsim.diff(fast, run(4096, timing=False))
    assert math.isnan(untimed.task_ratio) and untimed.regressions()


def test_the_command_fails_on_a_slowdown(run, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run(4096).save("old.json")
    run(8192).save("new.json")
    done = cli("diff", "old.json", "new.json", "--max-slowdown", "5")
    assert done.returncode == 1 and "slower, where 5% is allowed" in done.stderr


def test_the_fixture_keeps_a_baseline(run, run_command, tmp_path):
    run(4096).save(tmp_path / "fast.json")
    run(8192).save(tmp_path / "slow.json")
    (tmp_path / "test_k.py").write_text(
        "import ascsim\n"
        "def test_k(ascsim_baseline): ascsim_baseline(ascsim.load_report('now.json'))\n"
    )

    def pytest_on(report, *options):
        shutil.copy(tmp_path / report, tmp_path / "now.json")
        return run_command(sys.executable, "-m", "pytest", *options, cwd=tmp_path)

    assert "there is no baseline" in pytest_on("fast.json").stdout
    assert pytest_on("fast.json", "--ascsim-update-baselines").returncode == 0
    assert pytest_on("fast.json").returncode == 0
    assert "slower, where 5% is allowed" in pytest_on("slow.json").stdout


def test_a_new_line_is_not_mistaken_for_its_neighbour_with_the_same_call(run, tmp_path):
    run(4096).save(tmp_path / "old.json")
    new = run(4096, before="Duplicate(a, 0.0f, 4096);\n")
    rows = str(ascsim.diff(ascsim.load_report(tmp_path / "old.json"), new)).splitlines()
    assert [row.split()[2] for row in rows if row.endswith("(added)")] == ["kernel.asc:8"]


def test_a_programs_reports_are_compared_by_line(cli, repository, tmp_path):
    source = repository / "tests/toolchain/program.asc"
    for name, mode in (("old.json", "once"), ("new.json", "many")):
        assert (
            cli("run", source, "--json", name, "--profile", "--", mode, cwd=tmp_path).returncode
            == 0
        )
    stores = marked_line(source.read_text(), "stores")
    assert f"program.asc:{stores} " in cli("diff", "old.json", "new.json", cwd=tmp_path).stdout


def test_a_changed_chip_is_named(run):
    faster = ascsim.Chip().replace({"core.clock_mhz": 2000})
    change = ascsim.diff(run(4096), run(4096, chip=faster))
    assert "core.clock_mhz: as built, then 2000" in str(change)
