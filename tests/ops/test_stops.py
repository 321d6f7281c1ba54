"""An op whose launch is stopped ends as a launch of any kernel does."""

import os
import signal
import threading

import ascsim
import numpy as np
import pytest
from ascsim import ops

# Rows longer than the tile take several launches, after which the host function synchronises.
ROW = np.random.default_rng(0).standard_normal(1 << 20, np.float32)
OPS = {
    "sort": lambda x, **how: ops.sort(x, algorithm="merge", tile=512, **how),
    "softmax": lambda x, **how: ops.softmax(x, tile=512, **how),
}


@pytest.mark.parametrize("op", OPS.values(), ids=OPS)
def test_a_timeout_is_a_finding(op):
    assert op(ROW[:4096]).report.launches > 1
    with pytest.raises(ascsim.KernelError, match=r"\[timeout\]"):
        op(ROW, timeout_s=1e-4)
    report = op(ROW, timeout_s=1e-4, raise_on_error=False).report
    assert [finding.kind for finding in report.errors] == ["timeout"]


def test_ctrl_c_is_not_a_bad_argument():
    OPS["sort"](ROW[:4096])  # builds it
    rows = np.tile(ROW, (16, 1))
    timer = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            OPS["sort"](rows)
    finally:
        timer.cancel()
