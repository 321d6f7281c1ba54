from pathlib import Path

import ascsim
import pytest


@pytest.fixture(scope="session")
def kernels():
    return Path(__file__).with_name("kernels.asc")


@pytest.fixture(scope="session")
def program(kernels):
    return ascsim.compile(kernels, chip="910B1")
