from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import ascsim
import matplotlib
import numpy as np
import pytest
from marked_lines import marked_line

matplotlib.use("Agg")


@pytest.fixture(scope="session")
def kernels():
    return Path(__file__).with_name("kernels.asc")


@pytest.fixture(scope="session")
def program(kernels):
    return ascsim.compile(kernels, chip="910B1")


@pytest.fixture(scope="session")
def line_of(kernels):
    """The number of the line that ends in this comment."""
    return lambda mark: marked_line(kernels.read_text(), mark)


@pytest.fixture(scope="session")
def bump(program):
    def launch(count=65536, tile=4096, buffers=2, work=1, **keywords):
        x = np.zeros(count, np.float32)
        return program.launch("bump", x, count, tile, buffers, work, **keywords)

    return launch


@pytest.fixture
def thread():
    """An executor that starts no process."""
    with ThreadPoolExecutor(1) as executor:
        yield executor


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    import matplotlib.pyplot as plt

    plt.close("all")
