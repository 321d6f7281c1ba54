"""What a stand-alone program offers to one who looks for a wrong value."""

import shutil

import pytest

SOURCE = r"""#include "acl/acl.h"
#include "kernel_operator.h"
using namespace AscendC;
__global__ __aicore__ void fill(__gm__ int8_t* out) {
  LocalTensor<float> row(TPosition::VECCALC, 32, 8), none;
  LocalTensor<half> halves(TPosition::VECCALC, 64, 16); halves.SetSize(2);
  GlobalTensor<int8_t> bytes;
  bytes.SetGlobalBuffer(out, 3);
  for (int i = 0; i < 8; ++i) row.SetValue(i, i + 0.5f);
  for (int i = 0; i < 2; ++i) halves.SetValue(i, -0.25f - i);
  for (int i = 0; i < 3; ++i) bytes.SetValue(i, i - 1);
  Muls(row, row, 3e38f, 4);
}
int main() {
  void* out;
  aclrtMalloc(&out, 16, ACL_MEM_MALLOC_HUGE_FIRST);
  fill<<<1, nullptr, nullptr>>>((int8_t*)out);
  exit(0);
}
"""


@pytest.fixture(scope="module")
def demo(cc, source_file, tmp_path_factory):
    output = tmp_path_factory.mktemp("debugging") / "demo"
    done = cc(source_file(SOURCE), "-g", "--npu-arch=dav-2201", "-o", output)
    assert done.returncode == 0, done.stderr
    return output


@pytest.mark.skipif(not shutil.which("gdb"), reason="needs gdb")
def test_gdb_shows_a_tensors_data(demo, cli, run_command, code_blocks):
    steps = ["break kernel.asc:12", "run", "p row", "p halves", "p bytes", "p none"]
    script = ["-x", cli("gdb-script").stdout.strip(), *(f"-ex={step}" for step in steps)]
    done = run_command("gdb", "-nx", "-batch", *script, demo)
    if "ptrace" in done.stderr:
        pytest.skip("this machine does not allow debugging")
    shown = done.stdout.splitlines()[-4:]
    assert shown == [
        "$1 = 8 elements at byte 32 of UB = {0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5}",
        "$2 = 2 elements at byte 64 of UB = {-0.25, -1.25}",
        "$3 = 3 elements in GM = {-1, 0, 1}",
        "$4 = has no memory",
    ], done.stderr
    assert any(shown[0] in block for block in code_blocks("programs.md", "text"))


@pytest.mark.parametrize(
    ("variables", "status", "findings"),
    [
        ({"ASCSIM_FATAL": "all"}, 0, 0),
        ({"ASCSIM_ENABLE": "non-finite,unwritten-output"}, 0, 2),
        ({"ASCSIM_ENABLE": "all", "ASCSIM_FATAL": "all"}, 1, 2),
        ({"ASCSIM_ENABLE": "nan"}, 2, 0),
    ],
)
def test_the_environment_chooses_the_findings(demo, run_command, variables, status, findings):
    done = run_command(demo, env=variables)
    assert (done.returncode, done.stderr.count("kernel.asc:")) == (status, findings), done.stderr


@pytest.mark.slow
def test_the_flags_of_run_choose_the_findings(cli, source_file):
    done = cli("run", source_file(SOURCE), "--enable", "non-finite", "--fatal", "all")
    assert done.returncode == 1
    assert "kernel.asc:12: error: Muls makes inf in element 1" in done.stderr
