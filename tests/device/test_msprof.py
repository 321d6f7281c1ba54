"""The stand-in for the vendor's profiler. test_export.py and test_calibrate.py use it in run.sh."""

import ascsim
import pytest

PROGRAM = """
#include "kernel_operator.h"
__global__ __vector__ void idle() { AscendC::InitSocState(); }
int main(int count, char**) {
  for (int blocks = 1; blocks <= 3; ++blocks) idle<<<blocks, nullptr, nullptr>>>();
  return count == 1 ? 0 : 7;
}
"""


@pytest.fixture(scope="module")
def program(run_command, tmp_path_factory, board):
    folder = tmp_path_factory.mktemp("program")
    (folder / "main.asc").write_text(PROGRAM)
    words = folder / "main.asc", "-o", folder / "main", "--npu-arch=dav-2201"
    assert run_command("ascsim-cc", *words, env=board).returncode == 0
    return folder / "main"


def test_it_profiles_the_first_launches(cli, program, tmp_path):
    assert cli("msprof", "--launch-count=2", f"--output={tmp_path}", program).returncode == 0
    assert [(one.blocks, one.simulated) for one in ascsim.read_profile(tmp_path)] == [
        (1, True),
        (2, True),
    ]


def test_a_program_that_fails_or_launches_nothing_leaves_no_profile(cli, program, tmp_path):
    assert cli("msprof", "--output", tmp_path, program, "--fail").returncode == 7
    idle = cli("msprof", "--output", tmp_path, "true")
    assert (idle.returncode, "launched no kernel" in idle.stderr) == (2, True)
    assert list(tmp_path.iterdir()) == []
