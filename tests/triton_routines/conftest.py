import importlib

import ascsim.triton
import pytest
from ascsim._launch.worker_setup import worker_setups


@pytest.fixture(scope="module")
def language(needs_triton):
    ascsim.triton.activate()
    yield importlib.import_module("triton_routines.language")
    worker_setups.clear()
