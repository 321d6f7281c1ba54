import functools

import pytest
from vector import conftest as vector
from vector.rig import A5

run_anywhere = vector.run


@pytest.fixture(scope="module")
def run(run_anywhere):
    """The vector tests' `run`, on the 950 unless it is told otherwise."""
    return functools.partial(run_anywhere, chip=A5)
