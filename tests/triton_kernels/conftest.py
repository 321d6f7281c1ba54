import importlib

import ascsim.triton
import pytest
from ascsim._launch.worker_setup import worker_setups


@pytest.fixture(scope="module")
def kernels(needs_triton):
    """kernels.py, with Triton activated. The studies of other tests need not activate it."""
    ascsim.triton.activate("910B1")
    yield importlib.import_module("triton_kernels.kernels")
    worker_setups.clear()
