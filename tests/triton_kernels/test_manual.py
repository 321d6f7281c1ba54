"""The examples of docs/triton.md."""

import sys

import pytest

pytestmark = pytest.mark.slow


def test_the_launch_and_its_sweep(code_blocks, run_command, source_file):
    script = source_file("\n".join(code_blocks("triton.md", "python")), "manual.py")
    done = run_command(sys.executable, script)
    assert done.returncode == 0, done.stderr
    assert "manual.py:" in done.stdout and "65536" in done.stdout and "NaN" in done.stdout


def test_the_embedding_lookup_has_the_times_that_the_page_gives(
    code_blocks, run_command, repository
):
    done = run_command(sys.executable, repository / "docs" / "examples" / "embedding.py")
    assert done.returncode == 0, done.stderr
    (page,) = (block for block in code_blocks("triton.md", "text") if "by_loads" in block)
    printed, given = (
        [float(line.split()[-2]) for line in text.splitlines()] for text in (done.stdout, page)
    )
    assert printed == pytest.approx(given, rel=0.1)
