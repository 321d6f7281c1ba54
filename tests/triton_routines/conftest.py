import importlib
import sys

import ascsim.triton
import pytest
from ascsim._launch.worker_setup import worker_setups

if sys.version_info >= (3, 12):  # The vendor's compiler has no wheels there.
    collect_ignore = ["test_language.py"]


@pytest.fixture(scope="module")
def language():
    ascsim.triton.activate()
    yield importlib.import_module("triton_routines.language")
    worker_setups.clear()
