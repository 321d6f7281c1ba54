import os
import sys

import pytest

# Stands in for a board's profiler: it writes what the simulator predicts for the program.
FAKE_PROFILER = f"""#!{sys.executable}
import os, subprocess, sys, tempfile
import ascsim
subcommand, count, output, *program = sys.argv[1:]
assert subcommand == "op" and count.startswith("--launch-count=")
with tempfile.TemporaryDirectory() as scratch:
    settings = {{"ASCSIM_JSON": scratch + "/report.json", "ASCSIM_L2": "cleared"}}
    subprocess.run(program, env=os.environ | settings, check=True)
    ascsim.write_profile(settings["ASCSIM_JSON"], output.removeprefix("--output="))
"""


@pytest.fixture(scope="session")
def board(cli, tmp_path_factory):
    """A board's environment, with ascsim's CMake package in the place of CANN."""
    tools = tmp_path_factory.mktemp("tools")
    (tools / "msprof").write_text(FAKE_PROFILER)
    (tools / "msprof").chmod(0o755)
    toolkit = cli("cmake-dir").stdout.strip()
    path = f"{tools}:{os.environ['PATH']}"
    return {"PATH": path, "CMAKE_PREFIX_PATH": toolkit, "ASCEND_HOME_PATH": toolkit, "REPEATS": 2}


@pytest.fixture(scope="session")
def run_on_board(run_command, board):
    """Runs an exported folder's run.sh."""

    def run(folder, *, profiler=True, **settings):
        places = board if profiler else board | {"PATH": os.environ["PATH"]}
        done = run_command(folder / "run.sh", "0", env=places | settings)
        assert done.returncode == 0, done.stdout + done.stderr

    return run
