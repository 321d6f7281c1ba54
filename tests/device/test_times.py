"""A report against a profile, and a report written as one."""

import csv
import json

import ascsim
import pytest

PIPES = {"scalar": 1.0, "vector": 2.0, "mte2": 4.0, "mte3": 3.0}


def report_file(folder, *launches):
    def launch(kernel, task_us):
        core = {"blocks": 1, "cycles": 9000, "pipe_cycles": {p: 1800 * t for p, t in PIPES.items()}}
        work = {"kernel": kernel, "blocks": 2, "instructions": int(task_us), "clock_mhz": 1800}
        return work | {"task_us": task_us, "pipe_us": PIPES, "cores": [core] * 2, "findings": []}

    content = {"format": 1, "chip": "910B3", "launches": [launch(*one) for one in launches]}
    (folder / "report.json").write_text(json.dumps(content))
    return folder / "report.json"


def profile_file(folder, *rows):
    lines = [f"{name},{time},2.5\n" for name, time in rows]
    (folder / "op_summary.csv").write_text(
        "Op Name,Task Duration(us),aiv_vec_time(us)\n" + "".join(lines)
    )
    return folder / "op_summary.csv"


def test_repeats_give_a_median_and_thresholds_give_the_verdict(tmp_path):
    report = report_file(tmp_path, ("ns::add<half>", 11.0), ("ns::add<half>", 11.0))
    rows = [("_ZN2ns3addIDhEEvPh", time) for time in (30, 10, 9)] + [("padding", 99)]
    profile = profile_file(tmp_path, *rows)
    comparison = ascsim.compare(report, profile)
    errors = {time.quantity: time.error_percent for time in comparison.times}
    assert errors == pytest.approx({"task": 10, "vector": -20})
    assert comparison.passed
    assert not comparison.simulated
    assert "9.00 to 30.00 in 3 runs" in str(comparison)
    assert not ascsim.compare(report, profile, max_error=9).passed
    assert not ascsim.compare(report, profile, max_pipe_error=19).passed


def test_a_kernel_launched_twice_a_round_is_summed(tmp_path):
    report = report_file(tmp_path, ("merge", 5.0), ("merge", 15.0))
    profile = profile_file(tmp_path, *[("merge_0_mix_aiv", time) for time in (4, 12, 6, 18)])
    task = ascsim.compare(report, profile).times[0]
    assert (task.predicted_us, task.samples_us) == (20, [16, 24])


def test_rows_of_another_name_must_be_picked(tmp_path):
    report = report_file(tmp_path, ("mine", 5.0))
    profile = profile_file(tmp_path, ("GatherV2", 4), ("Cast", 1))
    with pytest.raises(ValueError, match="GatherV2, Cast; say which with --kernel"):
        ascsim.compare(report, profile)
    assert ascsim.compare(report, profile, kernel="gather").times[0].measured_us == 4
    with pytest.raises(ValueError, match="no task in the profile matches 'Sort'"):
        ascsim.compare(report, profile, kernel="Sort")


def test_a_prediction_reads_back_in_order_and_no_name_is_a_formula(tmp_path):
    launches = [("z", 7.0), ('=HYPERLINK("x")', 8.5), ("'@a", 6.0), ("z", 9.0)]
    written = ascsim.write_profile(report_file(tmp_path, *launches), tmp_path / "profile")
    for path in (written, *written.glob("op_summary*")):
        records = ascsim.read_profile(path)
        assert [(record.name, record.task_us) for record in records] == launches
        facts = {
            (r.blocks, r.clock_mhz, r.core_us, r.simulated, *r.pipe_us.items()) for r in records
        }
        assert facts == {(2, 1800, 5, True, *PIPES.items())}
    for file in written.rglob("*.csv"):
        cells = [cell for row in csv.reader(file.read_text().splitlines()) for cell in row]
        assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)
    assert ascsim.write_profile(tmp_path / "report.json", tmp_path / "profile") != written


def test_run_writes_a_profile_that_matches_its_report(cli, source_file, tmp_path):
    source = source_file("__global__ void idle() {}\nint main() { idle<<<3, 0, nullptr>>>(); }\n")
    done = cli("run", source, "--msprof", tmp_path / "profile", "--json", tmp_path / "report.json")
    assert done.returncode == 0, done.stderr
    (folder,) = (tmp_path / "profile").glob("OPPROF_*")
    assert {"OpBasicInfo.csv", "PipeUtilization.csv"} <= {file.name for file in folder.iterdir()}
    comparison = ascsim.compare(tmp_path / "report.json", folder, max_error=0.001)
    assert comparison.passed
    assert comparison.simulated
