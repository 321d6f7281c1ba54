import os
import sysconfig

import pytest


@pytest.fixture(scope="session")
def board(cli):
    """A board's environment, with ascsim's CMake package in the place of CANN."""
    toolkit = cli("cmake-dir").stdout.strip()
    path = f"{sysconfig.get_path('scripts')}:{os.environ['PATH']}"
    return {"PATH": path, "CMAKE_PREFIX_PATH": toolkit, "ASCEND_HOME_PATH": toolkit, "REPEATS": 2}


@pytest.fixture(scope="session")
def run_on_board(run_command, board):
    """Runs an exported folder's run.sh."""

    def run(folder, *, profiler=True, **settings):
        places = board if profiler else board | {"PROFILE": 0}
        done = run_command(folder / "run.sh", "0", env=places | settings)
        assert done.returncode == 0, done.stdout + done.stderr

    return run
