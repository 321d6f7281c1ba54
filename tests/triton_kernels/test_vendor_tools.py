"""Failures of the vendor's programs, which small scripts stand in for."""

import sys

import ascsim
import pytest
from ascsim._triton.vendor_tools import VendorTools


def run(folder, code):
    return VendorTools(folder, "/src/kernel.py:3").output_of([sys.executable, "-Ic", code])


def test_a_program_that_runs_too_long_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setenv("ASCSIM_TRITON_TIMEOUT_S", "0.2")
    with pytest.raises(ascsim.CompileError, match=r"^/src/kernel.py:3: .* did not finish in 0.2 s"):
        run(tmp_path, "import time; time.sleep(600)")


@pytest.mark.parametrize("limit", ["soon", "0", "nan"])
def test_a_bad_time_limit(tmp_path, monkeypatch, limit):
    monkeypatch.setenv("ASCSIM_TRITON_TIMEOUT_S", limit)
    with pytest.raises(ValueError, match="positive number of seconds"):
        run(tmp_path, "")


def test_a_failed_assertion_is_reported_without_its_stack(tmp_path):
    log = "opt: Pass.cpp:9: Assertion `rank' failed.\nPLEASE submit a bug report\n#0 0x55"
    with pytest.raises(ascsim.CompileError, match=r"kernel.py:3: .*crashed .*`rank' failed.$"):
        run(tmp_path, f"import os; os.write(2, {log.encode()}); os.abort()")


@pytest.mark.parametrize(
    ("place", "expected"),
    [
        ('loc("/src/a.py":8:2)', "/src/a.py:8"),
        ('loc(callsite("/site-packages/triton/b.py":1:0 at "/src/a.py":8:2))', "/src/a.py:8"),
        ('loc(callsite("/dist-packages/triton/b.py":1:0 at "/src/a.py":8:2))', "/src/a.py:8"),
        ("/src/a.py:8:2", "/src/a.py:8"),
        ("kernel.mlir:40:2", "/src/kernel.py:3"),
    ],
)
def test_an_error_has_the_users_line(tmp_path, place, expected):
    with pytest.raises(ascsim.CompileError, match=f"^{expected}: error: .* says: bad rank$"):
        run(tmp_path, f"raise SystemExit({place + ': error: bad rank'!r})")
