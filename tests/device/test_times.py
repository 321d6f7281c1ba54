"""A report against a profile, and a report written as one."""

import csv
import json
import re

import ascsim
import pytest
from matplotlib.figure import Figure

PIPES = {"scalar": 1.0, "vector": 2.0, "mte2": 4.0, "mte3": 3.0}


def report_file(folder, *launches):
    def launch(kernel, task_us):
        core = {"blocks": 1, "cycles": 9000, "busy_cycles": {p: 1800 * t for p, t in PIPES.items()}}
        work = {"kernel": kernel, "blocks": 2, "instructions": int(task_us), "clock_mhz": 1800}
        times = {"task_us": task_us, "cycles": 9000, "pipe_us": PIPES, "bottleneck": "mte2"}
        return work | times | {"cores": [core] * 2, "findings": []}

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


def test_the_plot_takes_axes_and_gives_them_back(tmp_path):
    profile = profile_file(tmp_path, ("add", 10))
    axes = Figure().subplots()
    assert ascsim.compare(report_file(tmp_path, ("add", 11.0)), profile).plot(ax=axes) is axes
    assert [bar.get_width() for bar in axes.patches] == [11, 2, 10, 2.5]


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


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (
            '"task_us": 5.0',
            '"task_us": NaN',
            "launches[0].task_us must be a number from 0, not NaN",
        ),
        ('"clock_mhz": 1800', '"clock_mhz": 0', "launches[0].clock_mhz must be a number from 1"),
        ('"kernel": "k"', '"kernel": null', "launches[0].kernel must be text, not null"),
        ('"blocks": 2', '"blocks": Infinity', "launches[0].blocks must be a number"),
        ('"scalar": 1.0,', "", "it lacks launches[0].pipe_us.scalar"),
        ('"cycles": 9000', '"cycles": "a"', "launches[0].cores[0].cycles must be a number"),
        ('"format": 1', '"format": "1"', 'format must be a number from 1, not "1"'),
        ('"launches"', '"traceEvents"', "is a trace"),
    ],
)
def test_a_damaged_report_is_refused_with_the_place(tmp_path, old, new, cause):
    report, profile = report_file(tmp_path, ("k", 5.0)), profile_file(tmp_path, ("k", 4))
    report.write_text(report.read_text().replace(old, new))
    with pytest.raises(ValueError, match=re.escape(cause)):
        ascsim.compare(report, profile)


def test_a_report_that_another_tool_saved_reads_the_same(tmp_path):
    report, profile = report_file(tmp_path, ("k", 5.0)), profile_file(tmp_path, ("k", 4))
    content = json.loads(report.read_text(), parse_int=float) | {"added later": 1}
    report.write_text(json.dumps(content, indent=2), "utf-16", newline="\r\n")
    assert ascsim.compare(report, profile).times[0].error_percent == 25


def test_an_error_that_rounds_to_zero_has_no_minus_sign(tmp_path):
    report, profile = report_file(tmp_path, ("k", 5.0)), profile_file(tmp_path, ("k", 5.0001))
    assert "+0.0%" in str(ascsim.compare(report, profile))


def test_an_ops_result_is_not_taken_for_a_path(tmp_path):
    result = ascsim.ops.Result(output=None, report=None)
    for function in (ascsim.compare, ascsim.write_profile):
        with pytest.raises(TypeError, match=r"pass its \.report"):
            function(result, tmp_path)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("compare chekc", "there is no exported folder or report chekc"),
        ("compare report.json", "needs a profile"),
        ("compare report.json op_summary.csv --chip A2", "takes no chip"),
        ("compare report.json op_summary.csv --plot times.txt", "--plot must end in .png"),
        ("compare report.json nothing.csv", "ascsim: nothing.csv: No such file"),
        ("export out softmax random:float32:8,64", "not of a form such as zeros:float32:64x128"),
        ("export out softmax random:float32:8:0", "must be at least 1"),
    ],
)
def test_bad_usage_is_named_before_any_output(cli, tmp_path, words, cause):
    report_file(tmp_path, ("k", 5.0))
    profile_file(tmp_path, ("k", 4))
    done = cli(*words.split(), cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_run_writes_a_profile_that_matches_its_report(cli, source_file, tmp_path):
    source = source_file("__global__ void idle() {}\nint main() { idle<<<3, 0, nullptr>>>(); }\n")
    done = cli("run", source, "--msprof", tmp_path / "profile", "--json", tmp_path / "report.json")
    assert done.returncode == 0, done.stderr
    (folder,) = (tmp_path / "profile").glob("OPPROF_*")
    assert {"OpBasicInfo.csv", "PipeUtilization.csv"} <= {file.name for file in folder.iterdir()}
    comparison = ascsim.compare(tmp_path / "report.json", folder, max_error=0.001)
    assert comparison.passed
    assert comparison.simulated


@pytest.mark.parametrize("sizes", ["8192, 8192, 8192", "8, 8192"])
def test_a_program_agrees_with_its_own_profile(cli, source_file, tmp_path, sizes):
    source = source_file(f"""
        #include "acl/acl.h"
        using namespace AscendC;
        __global__ __vector__ void load(__gm__ float* data, int count) {{
          GlobalTensor<float> gm;
          gm.SetGlobalBuffer(data + GetBlockIdx() * 8192);
          DataCopy(LocalTensor<float>(TPosition::VECCALC, 0, 8192), gm, count);
        }}
        int main() {{
          float* data;
          aclrtMalloc((void**)&data, 48 * 8192 * 4, ACL_MEM_MALLOC_HUGE_FIRST);
          for (int count : {{{sizes}}}) load<<<48>>>(data, count);
        }}""")
    cli("run", source, "--json", "r.json", "--msprof", "profile", cwd=tmp_path)
    task = ascsim.compare(tmp_path / "r.json", tmp_path / "profile").times[0]
    assert task.predicted_us == pytest.approx(task.measured_us, abs=0.002)


def test_a_kernel_may_be_named_total(tmp_path):
    (record,) = ascsim.read_profile(profile_file(tmp_path, ("total", 7)))
    assert (record.name, record.task_us) == ("total", 7)


def test_an_unclosed_quote_does_not_swallow_rows(tmp_path):
    rows = ["Op Name,Task Duration(us),Remark", "a,1,", 'b,2,"oops', "c,3,", "d,4,"]
    (tmp_path / "op_summary.csv").write_text("\n".join(rows))
    with pytest.raises(ValueError, match="csv:3: a quote is not closed"):
        ascsim.read_profile(tmp_path / "op_summary.csv")
