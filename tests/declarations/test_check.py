"""`ascsim check`, and the same list in Program.warnings."""

import re
import shutil

import ascsim
import pytest

HELPERS = """\
#include "kernel_operator.h"
using namespace AscendC;
__aicore__ inline void NeverCalled(LocalTensor<float> t) {
  FixpipeParamsV220 params;
  params.nSize = 16;
  LoadImageToLocal(t, params);
}
template <class T>
__aicore__ inline void Load(LocalTensor<T> t) { LoadDataWithSparse(t, t, {0, 1, 1, 0}); }
"""
FINE = """\
#include "helpers.h"
__global__ __aicore__ void fine(__gm__ int* out) { *out = VALUE; }
"""
STOPPED = """\
#include "helpers.h"
__global__ __aicore__ void stopped(int n) {
  TPipe pipe;
  TBuf<TPosition::A1> buffer;
  pipe.InitBuffer(buffer, 512);
  LocalTensor<float> t;
  Load(t);
  if (n) RpSort16(t, t, 1);
  CrossCoreSetFlag<2, PIPE_MTE3>(1);
#ifdef __DAV_C220_CUBE__
  MmadMx(t, t, t, {});
#endif
  __VEC_SCOPE__ {}
  SyncAll<false>();
}
__global__ __cube__ void on_cube() {}
"""
BROKEN = """\
#include "kernel_operator.h"
#include "simt_api/asc_simt.h"
#include "catlass/gemm/block.hpp"
#include "../mine.h"
__global__ __aicore__ void broken(AscendC::LocalTensor<float> t) {
  AscendC::MmadMx(t, t, t, {});
  asc_add(1);
  misspelt(1);
  AscendC::Adds(t, t.ReinterpretCast<half>(), t, 1);
  // AscendC::MmadMx(t, t, {});
}
"""
TEMPLATE = """\
#include "kernel_operator.h"
template <class T>
__global__ __aicore__ void generic(AscendC::LocalTensor<T> t) {
  AscendC::MmadMx(t, t, t, {});
}
"""
STOPS = [
    ("helpers.h:9", "model sparsity (LoadDataWithSparse)"),
    ("stopped.asc:8", "RpSort16 exists only"),
    ("stopped.asc:11", "model block scaling"),
    ("stopped.asc:13", "only on the 950"),
]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = tmp_path_factory.mktemp("project")
    files = {
        "include/helpers.h": HELPERS,
        "a/fine.cpp": FINE,
        "a/stopped.asc": STOPPED,
        "a/host.cpp": "// no __global__ function here\nint main() {}",
        "b/broken.cpp": BROKEN,
        "b/generic.cpp": TEMPLATE,
        "build/CMakeCache.txt": "",
        "build/copy.cpp": BROKEN,
    }
    for name, text in files.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text)
    return root


@pytest.fixture(scope="module")
def listing(project, cli):
    done = cli("check", ".", "-I", "include", "-D", "VALUE=1", cwd=project)
    assert done.returncode == 1, done.stderr
    return done.stdout


def assert_lists(text, expected):
    found = sorted(re.findall(r"(\w+\.\w+:\d+): (?:error|warning): (.*)", text))
    assert [place for place, _ in found] == [place for place, _ in sorted(expected)], text
    for (_, message), (_, part) in zip(found, sorted(expected), strict=True):
        assert part in message


def section(listing, name):
    return re.search(rf"^{name}: .*\n(  .*\n)*", listing, re.MULTILINE)[0]


def test_each_kernel_file_gets_a_verdict(listing):
    assert re.findall(r"^\S.*", listing, re.MULTILINE) == [
        "a/fine.cpp: ok",
        "a/stopped.asc: blocked",
        "b/broken.cpp: blocked",
        "b/generic.cpp: blocked",
        "1 of 4 kernel files have no blocker on 910B1",
    ]


def test_all_calls_that_can_be_reached_are_listed_and_no_others(listing):
    assert_lists(section(listing, "a/stopped.asc"), STOPS)
    assert_lists(section(listing, "b/generic.cpp"), [("generic.cpp:4", "model MmadMx")])


def test_all_errors_are_listed_at_once_and_what_is_out_of_scope_is_named(listing):
    expected = [
        ("broken.cpp:2", "does not model SIMT"),
        ("broken.cpp:3", "does not model the CATLASS"),
        ("broken.cpp:4", "mine.h"),
        ("broken.cpp:6", "does not model MmadMx"),
        ("broken.cpp:7", "does not model the C API"),
        ("broken.cpp:8", "misspelt"),
        ("broken.cpp:9", "differ in type"),
    ]
    assert_lists(section(listing, "b/broken.cpp"), expected)


@pytest.mark.slow
def test_a_call_behind_a_missing_header_is_listed_once(cli, tmp_path):
    (tmp_path / "helpers.h").write_text(HELPERS.replace("LoadImageToLocal(t, params);", ""))
    (tmp_path / "k.cpp").write_text(
        '#include "simt_api/asc_simt.h"\n#include "helpers.h"\n'
        "__global__ __aicore__ void k() { Load(LocalTensor<float>()); }\n"
    )
    expected = [("k.cpp:1", "does not model SIMT"), STOPS[0]]
    assert_lists(cli("check", "k.cpp", cwd=tmp_path).stdout, expected)


def test_a_program_has_the_same_list_in_its_warnings(project):
    program = ascsim.compile(project / "a/stopped.asc", include_dirs=[project / "include"])
    assert_lists(program.warnings, STOPS)


def test_a_failed_build_names_what_is_out_of_scope_too(project):
    with pytest.raises(ascsim.CompileError, match="does not model SIMT") as caught:
        ascsim.compile(project / "b/broken.cpp")
    assert not re.search("No such file|not found", str(caught.value))


def test_the_exit_status_tells_no_blocker_from_bad_usage(project, cli):
    assert cli("check", "a/fine.cpp", "-Iinclude", "-DVALUE=1", cwd=project).returncode == 0
    for path, message in [("include", "found no file"), ("absent.cpp", "no such source file")]:
        done = cli("check", path, cwd=project)
        assert done.returncode == 2
        assert message in done.stderr


def test_an_operators_kernel_gets_its_types_and_tiling_from_the_host(repository, cli):
    done = cli("check", repository / "tests/operators/project")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "probe.cpp: ok" in done.stdout


@pytest.mark.slow
def test_a_kernel_that_tests_its_key_with_a_directive_is_built_for_the_first(
    repository, cli, tmp_path
):
    shutil.copytree(repository / "docs/examples/scale_add", tmp_path / "op")
    with (tmp_path / "op/op_kernel/scale_add.cpp").open("a") as kernel:
        kernel.write("#if TILING_KEY_VAR == 7\n#error built for key 7\n#endif\n")
    output = cli("check", tmp_path / "op").stdout
    assert "built for key 7" in output
    assert "preprocessor expression" not in output
