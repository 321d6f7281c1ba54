"""ascsim-cc and the programs that it makes."""

import json
import shutil
import sys
from pathlib import Path

import ascsim
import pytest
from ascsim._toolchain.command_line import Input, parse
from ascsim._toolchain.target import Target

RESULT = "k<<<0>>> 10 30 50 70\n"


@pytest.fixture(scope="module")
def demo(cc, program_source, tmp_path_factory):
    output = tmp_path_factory.mktemp("cc") / "demo"
    flags = ["--npu-soc=Ascend950DT_9581", "-O3", "-Wall", "-Wextra", "-Wshorten-64-to-32"]
    done = cc(program_source, "-o", output, *flags, "-Wno-unused-parameter", "-lascendcl", "-lm")
    assert (done.returncode, done.stderr) == (0, "")
    return output


def test_the_program_takes_its_chip_and_report_path_from_the_environment(
    demo, run_command, tmp_path
):
    assert run_command(demo, "platform").stdout.startswith("Ascend950DT_9581 ")
    done = run_command(demo, env={"ASCSIM_CHIP": "950PR", "ASCSIM_JSON": "r.json"}, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, RESULT)
    assert json.loads((tmp_path / "r.json").read_text())["chip"] == "950PR_9589"


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("ASCSIM_CHIP", "A2", "compiled for the 950"),
        ("ASCSIM_CHIP", "951", "ASCSIM_CHIP: "),
        ("ASCSIM_TIMING", "maybe", "ASCSIM_TIMING: 'maybe'"),
        ("ASCSIM_TIMEOUT_S", "-1", "ASCSIM_TIMEOUT_S: '-1'"),
        ("ASCSIM_TILING_KEY", "1x", "ASCSIM_TILING_KEY: '1x'"),
        ("ASCSIM_JSON", ".", "not a regular file"),
    ],
)
def test_a_bad_setting_stops_the_program(demo, run_command, tmp_path, name, value, words):
    done = run_command(demo, env={name: value}, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr


def test_objects_and_libraries_link_with_host_code(cc, run_command, program_source, tmp_path):
    shutil.copy(program_source, tmp_path / "my kernel.cpp")
    (tmp_path / "main.c").write_text(
        '#include "acl/acl.h"\nint entry(int, char**);\n'
        "int main(int n, char** words) { return aclInit(0) + entry(n, words); }"
    )
    (tmp_path / "entry.h").write_text('extern "C" int entry(int, char**);')
    kernel = ["-include", "entry.h", "-Dmain=entry", "-MD", "-x", "asc", "my kernel.cpp"]
    for words in [
        ["-c", "--npu-arch", "dav-2201", *kernel],
        ["-shared", "-fPIC", "my kernel.o", "-o", "libshared.so"],
        ["-lib", "my kernel.o", "-o", "libstatic.a"],
        ["main.c", "-L.", "-lshared", "-Wl,-rpath,$ORIGIN", "-o", "one"],
        ["main.c", "libstatic.a", "-otwo"],
    ]:
        done = cc(*words, cwd=tmp_path)
        assert (done.returncode, done.stderr) == (0, "")
    assert [run_command(tmp_path / name).stdout for name in ("one", "two")] == [RESULT] * 2
    assert (
        (tmp_path / "my kernel.d")
        .read_text()
        .startswith(r"my\ kernel.o: my\ kernel.cpp ./entry.h ")
    )


@pytest.mark.skipif(not shutil.which("gdb"), reason="needs gdb")
def test_gdb_stops_in_a_kernel_and_shows_its_variables(cc, run_command, program_source, tmp_path):
    assert cc(program_source, "-g", "--npu-arch=dav-2201", cwd=tmp_path).returncode == 0
    steps = ["break program.asc:21", "run", "continue", "print scale", "next", "print out[i]"]
    script = [word for step in steps for word in ("-ex", step)]
    done = run_command("gdb", "-nx", "-batch", *script, "./a.out", cwd=tmp_path)
    if "ptrace" in done.stderr:
        pytest.skip("this machine does not allow debugging")
    assert "$1 = {factor = 2, offset = 1}" in done.stdout
    assert "$2 = 3" in done.stdout


def test_the_fusion_flag_times_a_kernel_as_the_chips_switch_does(
    cc, run_command, source_file, tmp_path
):
    source = source_file("""
        __global__ __vector__ void two() {
          AscendC::LocalTensor<float> x(AscendC::TPosition::VECCALC, 0, 4096);
          AscendC::Adds(x, x, 1.0f, 4096);
          AscendC::Muls(x, x, 2.0f, 4096);
        }
        int main() { two<<<1>>>(); }""")
    ascsim.Chip("950").replace({"vf.fusion": 0}).save(tmp_path / "apart.toml")

    def cycles(*flags, chip="950"):
        cc(source, "--npu-arch=dav-3510", "-o", tmp_path / "two", *flags)
        run_command(tmp_path / "two", env={"ASCSIM_CHIP": chip, "ASCSIM_JSON": tmp_path / "r.json"})
        return json.loads((tmp_path / "r.json").read_text())["total"]["cycles"]

    assert cycles() < cycles("--cce-simd-vf-fusion=false") == cycles(chip=tmp_path / "apart.toml")

    program = ascsim.compile(source, "950", vf_fusion=False)
    assert program.launch("two").cycles == cycles(chip=tmp_path / "apart.toml")
    ascsim.export(tmp_path / "folder", program, "two")
    exported = json.loads((tmp_path / "folder" / "simulated" / "report.json").read_text())
    assert exported["total"]["cycles"] == program.launch("two").cycles
    assert "--cce-simd-vf-fusion=false" in (tmp_path / "folder" / "settings.cmake").read_text()


def test_the_command_line_is_read_as_the_device_compiler_reads_it():
    words = (
        "a.asc b.cpp -xasc c.cpp d.o --npu-arch=dav-3510 --cce-auto-sync=off -D A=1 -UB -Iinc -dc "
        "-mllvm -cce-aicore-x --cce-simd-vf-fusion=false --run-mode=sim -Werror -lplatform"
    )
    line = parse(words.split())
    sources = [
        Input(Path("a.asc"), "asc"),
        Input(Path("b.cpp"), "c++"),
        Input(Path("c.cpp"), "asc"),
    ]
    assert line.operands == [*sources, "d.o"]
    assert (line.mode, line.target) == ("object", Target(3510, auto_sync=False, vf_fusion=False))
    assert (line.macros, line.search) == (["-DA=1", "-UB"], ["-I", "inc"])
    assert line.code == line.warnings == []


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("k.asc", "give --npu-arch"),
        ("k.asc --npu-arch=dav-2002", "must be one of: dav-2201, dav-3510"),
        ("k.asc --npu-soc=Ascend310P3", "does not model the chip"),
        ("k.asc --enable-simt", "SIMT"),
        ("k.asc --frobnicate", "unknown option"),
        ("k.asc -o", "-o needs a value"),
        ("k.asc -o ./k.asc --npu-arch=dav-2201", "would overwrite"),
        ("k.asc -o no/demo --npu-arch=dav-2201", "there is no folder no"),
        ("@options", "error: options: No such file"),
        ("--npu-arch=dav-2201", "no input files"),
        ("k.asc --npu-arch=dav-2201", "k.asc:2:"),
    ],
)
def test_bad_usage_and_a_failed_build_give_status_2(cc, tmp_path, arguments, words):
    (tmp_path / "k.asc").write_text("\nnot C++\n")
    done = cc(*arguments.split(), cwd=tmp_path)
    assert done.returncode == 2
    assert words in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        "k.asc -o tiling.h",
        "k.asc -c -o link.h",
        "k.asc -E -o tiling.h",
        "k.asc -lib -o tiling.h",
        "-o k.asc host.cpp",
        "k.asc -c -MD -MF tiling.h",
        "k.asc -c -MD -MF host.cpp",
        "-lib host.o -o host.o",
    ],
)
def test_no_output_replaces_a_source_a_header_or_an_input(cc, tmp_path, arguments):
    files = {
        "k.asc": b'#include "tiling.h"\nint main() {}\n',
        "tiling.h": b"// Note: tiles\nstruct Tiling;\n",
        "host.cpp": b"struct Host : Base {};\n",
        "host.o": b"\x7fELF\0",
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / "link.h").hardlink_to(tmp_path / "tiling.h")
    done = cc(*arguments.split(), "--npu-arch=dav-2201", cwd=tmp_path)
    assert done.returncode == 2 and "would overwrite" in done.stderr
    assert {name: (tmp_path / name).read_bytes() for name in files} == files


@pytest.mark.parametrize(
    "arguments", ["-o demo", "-c -o a.o -MD -MF a.dep", "-lib -o a.a", "-E -o a.c", "-o /dev/null"]
)
def test_an_earlier_output_is_replaced(cc, tmp_path, arguments):
    (tmp_path / "host.c").write_text("int main() {}\n")
    for _ in range(2):
        done = cc("host.c", *arguments.split(), cwd=tmp_path)
        assert (done.returncode, done.stderr) == (0, "")


def test_a_program_without_main_gets_advice(cc, tmp_path):
    (tmp_path / "host.c").write_text("int other;\n")
    done = cc("host.c", cwd=tmp_path)
    assert done.returncode == 2 and "there is no main()" in done.stderr


def test_a_shared_library_runs_from_another_programs_process(cc, run_command, repository, tmp_path):
    source = repository / "tests" / "package" / "twice.asc"
    options = ["-shared", "-o", "libtwice.so", "--npu-arch=dav-3510", "--launch-headers=."]
    assert cc(source, *options, cwd=tmp_path).returncode == 0
    script = """if True:
        from ctypes import *
        library, device, host = CDLL("./libtwice.so"), c_void_p(), (c_float * 64)(1.5)
        library.aclrtMalloc(byref(device), 256, 0)
        library.aclrtMemcpy(device, 256, host, 256, 1)
        library.aclrtlaunch_twice(1, None, device)
        library.aclrtMemcpy(host, 256, device, 256, 2)
        print(host[0])"""
    done = run_command(sys.executable, "-c", script, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, "3.0\n")
    assert "twice on 950PR_9589" in done.stderr
