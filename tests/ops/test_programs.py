"""Each op's folder as a user takes it to a device."""

import shutil
import sys

import pytest


@pytest.mark.slow
@pytest.mark.parametrize("arch", ["dav-2201", "dav-3510"])
@pytest.mark.parametrize("op", ["index_select", "exp_sub", "matmul", "sort"])
def test_a_copy_of_the_folder_builds_and_verifies_itself(
    repository, cli, run_command, tmp_path, op, arch
):
    for folder in (op, "common"):
        shutil.copytree(repository / "ops" / folder, tmp_path / folder)
    settings = [
        f"-DCMAKE_PREFIX_PATH={cli('cmake-dir').stdout.strip()}",
        f"-DCMAKE_ASC_ARCHITECTURES={arch}",
    ]
    for command in (
        ["cmake", "-S", op, "-B", "build", *settings],
        ["cmake", "--build", "build"],
        [tmp_path / "build" / op],
    ):
        done = run_command(*command, cwd=tmp_path)
        assert done.returncode == 0, done.stdout + done.stderr
        assert "warning:" not in done.stderr
    assert done.stdout.endswith(": passed\n")


def test_the_ops_name_nothing_of_the_simulator(repository):
    files = [file for file in (repository / "ops").rglob("*") if file.is_file()]
    assert files
    assert [file for file in files if "ascsim" in file.read_text().lower()] == []


def test_an_op_imports_no_heavy_package_that_it_does_not_need(run_command):
    script = "import sys, ascsim; ascsim.ops.softmax([1.0, 2.0]); print(*sys.modules)"
    loaded = set(run_command(sys.executable, "-c", script).stdout.split())
    assert "ascsim.ops" in loaded
    assert not loaded & {"matplotlib", "ml_dtypes", "pandas", "scipy"}
