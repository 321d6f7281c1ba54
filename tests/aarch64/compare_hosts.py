"""The same programs give the same bits, findings and cycles on x86-64 and on emulated aarch64.

`./dev aarch64` makes both builds and then runs this file. pytest does not collect it unasked.
"""

import json
import sys
import sysconfig
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

import pytest

HERE = Path(__file__).parent
REPOSITORY = HERE.parent.parent
CROSS_BUILD = REPOSITORY / "build-aarch64"
CROSS_LIBRARIES = CROSS_BUILD / "libraries/usr/lib/aarch64-linux-gnu"


@dataclass(frozen=True)
class Host:
    name: str
    build: Path
    driver: Path  # its ascsim-cc
    emulator: tuple[str, ...] = ()
    link_flags: tuple[str, ...] = ()

    def compiler(self, kind):
        triple = f"{self.name}-linux-gnu"
        return f"clang++ --target={triple}" if kind == "clang" else f"{triple}-g++"


HOSTS = (
    Host("x86_64", REPOSITORY / "build", Path(sysconfig.get_path("scripts"), "ascsim-cc")),
    Host(
        "aarch64",
        CROSS_BUILD,
        CROSS_BUILD / "installed/bin/ascsim-cc",
        (
            "qemu-aarch64",
            "-L",
            "/usr/aarch64-linux-gnu",
            "-E",
            f"LD_LIBRARY_PATH={CROSS_LIBRARIES}",
        ),
        (f"-Wl,-rpath-link,{CROSS_LIBRARIES}",),
    ),
)


def first_difference(ours, theirs):
    pairs = enumerate(zip_longest(ours.split(" "), theirs.split(" ")))
    at, words = next((at, words) for at, words in pairs if words[0] != words[1])
    return f"{ours.partition(':')[0]}, word {at}: {words[0]} on x86-64, {words[1]} on aarch64"


def assert_same_lines(native, emulated):
    """Shows only the first few differences, since pytest's own diff of megabytes takes minutes."""
    pairs = zip_longest(native.splitlines(), emulated.splitlines(), fillvalue="")
    if differences := [first_difference(*pair) for pair in pairs if pair[0] != pair[1]]:
        pytest.fail(f"{len(differences)} lines differ\n" + "\n".join(differences[:12]))


@pytest.fixture(scope="module")
def run_on_both(run_command, tmp_path_factory):
    """Asserts that both hosts print the same. Returns that, and the report of each."""
    programs = {}

    def program_of(host, source, arch, compiler):
        if (key := (host, source, arch, compiler)) not in programs:
            program = tmp_path_factory.mktemp(host.name) / "program"
            done = run_command(
                *(sys.executable, host.driver, source, HERE / "print_copies.cpp", "-o", program),
                *(f"--npu-arch={arch}", "-Wl,--wrap=aclrtMemcpy", *host.link_flags),
                env={"ASCSIM_CXX": host.compiler(compiler)},
            )
            assert done.returncode == 0, done.stderr
            programs[key] = program
        return programs[key]

    def run(source, *arguments, arch="dav-2201", compiler="clang", **env):
        outputs, reports = [], []
        for host in HOSTS:
            program = program_of(host, source, arch, compiler)
            file = program.with_name("report.json")
            env |= {"ASCSIM_JSON": file, "ASCSIM_PROFILE": 1}
            file.unlink(missing_ok=True)
            done = run_command(*host.emulator, program, *arguments, env=env)
            assert file.exists(), done.stderr
            outputs.append(f"{done.stdout}exit status {done.returncode}")
            reports.append(json.loads(file.read_text()))
        assert_same_lines(*outputs)
        return outputs[0], reports

    return run


def flattened(value, path="report"):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from flattened(item, f"{path}.{key}")
    else:
        yield f"{path}: {value!r}"


def the_same(reports):
    assert_same_lines(*("\n".join(flattened(report)) for report in reports))
    return reports[0]


def test_every_lane_function(run_command):
    native, emulated = (
        run_command(*one.emulator, one.build / "tests/print_lanes") for one in HOSTS
    )
    assert (native.returncode, emulated.returncode) == (0, 0)
    assert "exp float to float" in native.stdout and "product of half" in native.stdout
    assert_same_lines(native.stdout, emulated.stdout)


@pytest.mark.parametrize("arch", ["dav-2201", "dav-3510"])
@pytest.mark.parametrize("op", ["index_select", "exp_sub", "matmul"])
def test_each_op(run_on_both, op, arch):
    output, reports = run_on_both(REPOSITORY / "ops" / op / "main.asc", arch=arch)
    assert output.startswith("copied") and output.endswith("passed\nexit status 0")
    assert the_same(reports)["total"]["cycles"] > 0


@pytest.mark.parametrize("arch", ["dav-2201", "dav-3510"])
def test_each_sort(run_on_both, arch):
    """A tile is a struct that is returned by value, so the scalar pipe may differ by a cycle."""
    output, reports = run_on_both(REPOSITORY / "ops/sort/main.asc", arch=arch)
    assert output.startswith("copied") and output.endswith("passed\nexit status 0")
    the_same([[launch["cycles"] for launch in report["launches"]] for report in reports])


def test_an_op_that_gcc_builds(run_on_both):
    output, reports = run_on_both(REPOSITORY / "ops/exp_sub/main.asc", compiler="g++")
    assert output.endswith("passed\nexit status 0")
    assert the_same(reports)["total"]["compiler"].startswith("g++")


def test_plain_cpp(run_on_both):
    output, reports = run_on_both(HERE / "plain_cpp.asc", "arithmetic")
    assert output.startswith("copied") and output.endswith("passed\nexit status 0")
    assert the_same(reports)["total"]["pipe_us"]["scalar"] > 0


def test_structs_by_value(run_on_both):
    """The host's calling convention packs them, and a few of those instructions are counted."""
    output, reports = run_on_both(HERE / "plain_cpp.asc", "structs")
    assert output.count("copied") == 5
    native, emulated = ([launch["cycles"] for launch in one["launches"]] for one in reports)
    calls, cycles_per_call = 20, 8
    assert emulated == pytest.approx(native, abs=calls * cycles_per_call)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("divide_by_zero", "divided an integer"),
        ("divide_overflow", "divided an integer"),
        ("large_frame", "overflowed its stack"),
        ("wild_pointer", "pointer"),
        ("endless", "still running"),
        ("race", "block"),
    ],
)
def test_each_fault(run_on_both, fault, message):
    _, reports = run_on_both(HERE / "plain_cpp.asc", fault, ASCSIM_TIMEOUT_S=1)
    (launch,) = the_same(reports)["launches"]
    assert message in launch["findings"][0]["message"]
