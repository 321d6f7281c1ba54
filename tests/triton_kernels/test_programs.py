"""`ascsim python` and `pytest --ascsim-chip`, as docs/triton.md describes them."""

import sys
from importlib.util import find_spec
from pathlib import Path

import ascsim
import pytest

pytestmark = pytest.mark.usefixtures("needs_triton")

HERE = Path(__file__).parent
ENVIRONMENT = {"PYTHONPATH": HERE}
SCRIPT = """
import sys
import numpy as np
from kernels import scale

x = np.ones(4096, np.float32)
for count in map(int, sys.argv[2:]):
    y = np.zeros_like(x)
    scale[(5,)](x, y, 0.0, 2.0, count, 1000, BLOCK=1024)
    print(sys.argv[1], y.sum())
"""


def test_a_script_keeps_its_arguments_and_its_output(cli, tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    options = "--json", "report.json", "--trace", "trace.json", "--explain", "--html", "a.html"
    done = cli("python", *options, "script.py", "--chip", 4096, 9000, env=ENVIRONMENT, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, "--chip 8192.0\n"), done.stderr
    assert 'script.py", line 9, in <module>' in done.stderr and "[out-of-bounds]" in done.stderr
    assert "warning: " in done.stderr and "scale on 910B1: 2 launches" in done.stderr
    assert "runpy" not in done.stderr and "Critical path" in done.stderr
    assert ascsim.load_report(tmp_path / "report.json").launches == 2
    assert (tmp_path / "trace.json").exists()
    assert "return values * factor" in (tmp_path / "a.html").read_text()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["absent.py"], "no script absent.py"),
        (["--chip", "999", __file__], "999"),
        (["--json", "a", "--html", "a", __file__], "different files"),
        (["--json", "/absent/a.json", __file__], "no folder /absent"),
    ],
)
def test_bad_usage(cli, words, message):
    done = cli("python", *words)
    assert done.returncode == 2 and message in done.stderr and "Traceback" not in done.stderr


@pytest.mark.skipif(not find_spec("torch"), reason="./dev torch installs PyTorch")
def test_tests_for_the_npu_device(run_command):
    words = "-c", "/dev/null", "--noconftest", "-p", "no:cacheprovider", "--ascsim-chip", "A2"
    done = run_command(sys.executable, "-m", "pytest", *words, HERE / "on_npu.py", env=ENVIRONMENT)
    assert done.returncode == 0 and " 12 passed" in done.stdout, done.stdout + done.stderr
    assert "with the same values" in done.stdout
