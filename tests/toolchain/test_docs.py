"""The examples of docs/kernels.md and docs/toolchain.md, run as written."""

import os
import re
import shutil
import sysconfig

import pytest


def test_the_kernels_page(code_blocks, source_file, monkeypatch):
    page = "kernels.md"
    add, exp_sub = code_blocks(page, "cpp")
    monkeypatch.chdir(source_file(add, "add.asc").parent)
    shutil.copy(source_file(exp_sub, "exp_sub.asc"), ".")
    exec("".join(code_blocks(page, "python")), {})


@pytest.mark.slow
def test_the_toolchain_page(code_blocks, run_command, tmp_path):
    page = "toolchain.md"
    (tmp_path / "main.asc").write_text(*code_blocks(page, "cpp"))
    (tmp_path / "CMakeLists.txt").write_text(*code_blocks(page, "cmake"))
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    done = run_command(
        "bash", "-ec", "".join(code_blocks(page, "sh")), env={"PATH": path}, cwd=tmp_path
    )
    assert done.returncode == 0, done.stderr
    assert re.findall(r"fill on (\w+)", done.stderr) == ["910B1", "950DT_9581", "910B1"]
