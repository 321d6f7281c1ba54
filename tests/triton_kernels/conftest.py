import importlib
import sys

import ascsim.triton
import pytest
from ascsim._launch.worker_setup import worker_setups

if sys.version_info >= (3, 12):  # The vendor's compiler has no wheels there.
    collect_ignore = ["test_cube.py", "test_launch.py", "test_manual.py", "test_programs.py"]


@pytest.fixture(scope="module")
def kernels():
    """kernels.py, with Triton activated. The studies of other tests need not activate it."""
    ascsim.triton.activate("910B1")
    yield importlib.import_module("triton_kernels.kernels")
    worker_setups.clear()
