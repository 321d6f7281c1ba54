"""`ascsim run`, and through it the session of a stand-alone program."""

import json
import signal

import ascsim
import pytest

RESULT = "k<<<0>>> 10 30 50 70\n"


@pytest.fixture
def run(cli, program_source):
    return lambda *words, **keywords: cli("run", program_source, *words, **keywords)


def test_output_goes_to_stdout_the_summary_to_stderr_and_the_report_to_json(run, tmp_path):
    done = run("--chip", "ascend910b3", "--json", "报告.json", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, RESULT)
    assert "fill" in done.stderr and "910B3" in done.stderr
    report = json.loads((tmp_path / "报告.json").read_text())
    assert (report["format"], report["chip"]) == (1, "910B3")
    assert [launch["kernel"] for launch in report["launches"]] == ["fill", "kernels::multiply_int"]
    assert all(launch["task_us"] > 0 and not launch["findings"] for launch in report["launches"])
    assert [file.name for file in tmp_path.iterdir()] == ["报告.json"]


def test_the_platform_queries_follow_a_changed_chip(run, tmp_path):
    ascsim.Chip("A2").replace({"core.count": 6, "ub.bytes": 65536}).save(tmp_path / "small.toml")
    done = run("--chip", "small.toml", "--json", "r.json", "--", "platform", cwd=tmp_path)
    assert done.stdout.split()[1:] == ["6", "65536"]
    assert json.loads((tmp_path / "r.json").read_text())["launches"] == []


@pytest.mark.parametrize(
    ("arguments", "status", "printed", "reported"),
    [
        (["overrun"], 1, "k<<<507035>>>", "program.asc:21: error: "),
        (["overrun", "7"], 7, "k<<<507035>>>", "[out-of-bounds]"),
        (["no-blocks"], 1, "k<<<507035>>>", "program.asc:58: error: blocks"),
        (
            ["bad-copy"],
            1,
            RESULT,
            "program.asc:59: error: aclrtMemcpy: the destination is 17 bytes",
        ),
        (["--help", "3"], 3, RESULT, "fill"),
    ],
)
def test_the_exit_status_is_the_programs_or_else_tells_of_errors(
    run, arguments, status, printed, reported
):
    done = run("--", *arguments)
    assert done.returncode == status
    assert done.stdout.startswith(printed)
    assert reported in done.stderr


def test_the_report_totals_the_launches_and_lists_a_misused_acl_call(run, tmp_path):
    run("--json", tmp_path / "r.json", "--", "bad-copy")
    report = json.loads((tmp_path / "r.json").read_text())
    assert [(one["kind"], one["line"]) for one in report["findings"]] == [("out-of-bounds", 59)]
    times = [launch["task_us"] for launch in report["launches"]]
    assert len(times) == 2 and report["total"]["task_us"] == pytest.approx(sum(times))
    assert run("--ignore", "out-of-bounds", "--", "bad-copy").returncode == 0


def test_a_finding_of_a_raw_pointer_keeps_its_file_until_exit(run, program_source, tmp_path):
    # The C library then overwrites all that is freed.
    poison = {"GLIBC_TUNABLES": "glibc.malloc.tcache_count=0:glibc.malloc.perturb=165"}
    run("--json", tmp_path / "r.json", "--", "overrun", env=poison)
    launch = json.loads((tmp_path / "r.json").read_text())["launches"][0]
    assert launch["findings"][0]["file"] == str(program_source)


def test_a_warm_kernel_that_stops_still_prints_once(cli, source_file):
    source = """
        __global__ __vector__ void fail() { AscendC::printf("so far\\n"); ascendc_assert(false); }
        int main() { fail<<<1>>>(); }"""
    done = cli("run", source_file(source), env={"ASCSIM_L2": "warm"})
    assert (done.returncode, done.stdout) == (1, "so far\n")


def test_a_program_that_aborts_leaves_its_report(run, tmp_path):
    assert run("--json", tmp_path / "r.json", "--", "abort").returncode == 128 + signal.SIGABRT
    assert len(json.loads((tmp_path / "r.json").read_text())["launches"]) == 2


def test_many_launches_are_all_saved_but_not_all_printed(run, tmp_path):
    done = run("--json", tmp_path / "r.json", "--", "many")
    assert len(json.loads((tmp_path / "r.json").read_text())["launches"]) == 40
    assert done.stderr.count("910B1") == 16 + 1


def test_macros_and_switches_reach_the_build_and_the_checks(run):
    assert run("--", "unordered").returncode == 0
    options = ["-D", "STEP=2", "--no-auto-sync"]
    done = run(*options, "--", "unordered")
    assert (done.returncode, done.stdout) == (1, "1\nk<<<0>>> 10 50 90 130\n")
    assert "[race]" in done.stderr
    assert run(*options, "--ignore", "race", "--", "unordered").returncode == 0
    assert run(*options, "--no-checks", "--no-timing", "--", "unordered").returncode == 0


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--chip", "910X"], "910X"),
        (["--ignore", "races"], "'races' is not a kind"),
        (["--json", "missing/r.json"], "cannot write"),
        (["--json", "-"], "needs a file"),
        (["--timeout", "-1"], "--timeout must be a positive"),
        (["--msprof", __file__], "--msprof takes a folder"),
        (["missing.asc"], "missing.asc"),
        (["-D", "STEP=?"], "program.asc:21:"),
    ],
)
def test_bad_usage_and_a_failed_build_give_status_2(run, tmp_path, arguments, words):
    done = run(*arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize("option", ["--json", "--trace"])
def test_a_report_replaces_an_earlier_one_but_not_a_users_file(run, tmp_path, option):
    (tmp_path / "tiling.h").write_text("struct Tiling;")
    done = run(option, "tiling.h", cwd=tmp_path)
    assert (done.returncode, (tmp_path / "tiling.h").read_text()) == (2, "struct Tiling;")
    assert "not written by ascsim" in done.stderr
    assert [run(option, "result", cwd=tmp_path).returncode for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(
    ("option", "content"),
    [
        ("--json", '{"tile": 2048}'),
        ("--trace", '{"tile": 2048}'),
        ("--json", '{"format": 1, "kind": "ascsim-sweep", "parameters": []}'),
        ("--json", '{"format":1,"displayTimeUnit":"ns","traceEvents":[]}'),
        ("--trace", '{"format":1,"chip":"910B1","launches":[]}'),
    ],
)
def test_no_other_json_file_is_replaced(run, tmp_path, option, content):
    (tmp_path / "mine.json").write_text(content)
    done = run(option, "mine.json", cwd=tmp_path)
    assert (done.returncode, (tmp_path / "mine.json").read_text()) == (2, content)


def test_a_report_that_was_indented_is_still_replaced(run, tmp_path):
    report = tmp_path / "r.json"
    report.write_text(json.dumps({"format": 1, "chip": "A2", "launches": []}, indent=2))
    assert run("--json", report).returncode == 0
    assert len(json.loads(report.read_text())["launches"]) == 2


def test_an_array_too_large_for_the_host_gets_a_message(cli, tmp_path):
    done = cli("export", tmp_path / "out", "softmax", f"zeros:float32:{2**50}")
    assert done.returncode == 2 and "Traceback" not in done.stderr


def test_a_file_without_main_gets_advice(cli, source_file):
    done = cli("run", source_file("__global__ __vector__ void nothing() {}"))
    assert done.returncode == 2
    assert "there is no main()" in done.stderr


def test_a_host_file_may_use_the_kernels_names_for_its_own_things(cli, source_file):
    kernel = "__global__ __vector__ void get(__gm__ int* out) { *out = sizeof(half); }"
    host = """
        #include "acl/acl.h"
        enum { DT_FLOAT, half };
        void get(int* out);
        int main(int count, char**) {
          int local = 0, *device;
          aclrtMalloc((void**)&device, 4, ACL_MEM_MALLOC_HUGE_FIRST);
          get<<<1>>>(count > 1 ? &local : device);
          aclrtMemcpy(&local, 4, device, 4, ACL_MEMCPY_DEVICE_TO_HOST);
          return 10 + local;
        }"""
    sources = source_file(kernel, "kernel.cpp"), source_file(host, "main.cpp")
    assert cli("run", *sources).returncode == 12
    assert "kernel.cpp:1: error: " in cli("run", *sources, "--", "pass a host pointer").stderr


@pytest.mark.parametrize(
    ("variable", "flags", "timed"),
    [("0", [], False), ("0", ["--timing"], True), ("1", ["--no-timing"], False)],
)
def test_a_variable_counts_unless_a_flag_says_otherwise(run, tmp_path, variable, flags, timed):
    run("--json", tmp_path / "r.json", *flags, env={"ASCSIM_TIMING": variable})
    launch = json.loads((tmp_path / "r.json").read_text())["launches"][0]
    assert (launch["task_us"] is not None) == timed


def test_the_checks_flag_beats_its_variable(run):
    words = ["-D", "STEP=2", "--no-auto-sync", "--checks", "--", "unordered"]
    assert "[race]" in run(*words, env={"ASCSIM_CHECKS": 0}).stderr
