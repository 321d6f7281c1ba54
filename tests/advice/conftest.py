from functools import cache
from pathlib import Path

import ascsim
import numpy as np
import pytest
from marked_lines import marked_line

TWINS = Path(__file__).with_name("twins.asc")


@pytest.fixture(scope="session")
def twins():
    """The program for a chip."""
    return cache(lambda chip: ascsim.compile(TWINS, chip))


@pytest.fixture(scope="session")
def line_of():
    """The number of the line that ends in this comment."""
    return lambda mark: marked_line(TWINS.read_text(), mark)


@pytest.fixture
def stream(twins, chip):
    def launch(first=1 << 17, rest=0, tile=4096, buffers=2, passes=4, barrier=False, **options):
        x = np.zeros(first + rest * (options.get("blocks", 1) - 1), np.float32)
        arguments = first, rest, tile, buffers, passes, barrier
        return twins(chip).launch("stream", x, x.copy(), *arguments, **options)

    return launch
