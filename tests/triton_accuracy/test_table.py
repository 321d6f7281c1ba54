"""Holds the manual's table of Triton's accuracy to the model."""

import re
import sys

import pytest
from ascsim._launch.worker_setup import worker_setups
from triton_accuracy.table import HERE, errors_of

PAGE = HERE.parents[1] / "docs/triton-accuracy.md"


@pytest.mark.slow
@pytest.mark.skipif(sys.version_info >= (3, 12), reason="the vendor's compiler has no wheels")
@pytest.mark.parametrize("name", ["softmax", "rmsnorm"])
def test_the_manual_has_the_predicted_time(name):
    listed = re.search(rf"^\| `{name}` \| \d+ \| (\d+) \|", PAGE.read_text(), re.MULTILINE)
    try:
        task_us, _ = errors_of(name)
    finally:
        worker_setups.clear()
    assert task_us == pytest.approx(int(listed[1]), rel=0.02)
