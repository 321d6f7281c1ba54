"""Runs one program of the vendor's compiler under a time limit, and words its failure."""

import os
import re
import shutil
import signal
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ascsim._toolchain.errors import CompileError
from ascsim._triton.ir import is_users_file

_ERROR = re.compile(r"^(?:loc\((.*?)\): |(\S+:\d+):\d+: )?error: (.*)", re.MULTILINE)
_PLACE = re.compile(r'"([^"]+)":(\d+):\d+')
_OVERFLOW = re.compile(r"(\w+) overflow, requires (\d+) bits while (\d+) bits available")
_LIMIT_VARIABLE = "ASCSIM_TRITON_TIMEOUT_S"
_DEFAULT_LIMIT_S = 120
_MOST_ERRORS = 3
_LONGEST_MESSAGE = 400


class VendorCompileError(CompileError):
    """The vendor's compiler refused a kernel, crashed or ran out of time."""


def notes_in(log: str) -> list[str]:
    """What the compiler says of its own decisions, such as giving up double buffering."""
    return list(dict.fromkeys(re.findall(r"^\[NOTE\]:? *(.*\S)", log, re.MULTILINE)))


def _time_limit() -> float:
    text = os.environ.get(_LIMIT_VARIABLE) or str(_DEFAULT_LIMIT_S)
    with suppress(ValueError):
        if 0 < float(text) < 1e6:
            return float(text)
    raise ValueError(f"{_LIMIT_VARIABLE} must be a positive number of seconds, not '{text}'")


class VendorTools:
    """The programs that build one kernel share a folder and a time limit."""

    def __init__(self, folder: Path, kernel_place: str) -> None:
        """`kernel_place` is the kernel's file:line, for an error that has no place of its own."""
        self.folder, self._place, self._limit_s = folder, kernel_place, _time_limit()
        self._deadline = time.monotonic() + self._limit_s

    def stand_in_for(self, program: str) -> None:
        """The compiler then finds a program of that name, which does nothing."""
        (self.folder / program).symlink_to(shutil.which("true", path=os.defpath) or "/bin/true")

    def run(self, command: Sequence[str | Path]) -> subprocess.CompletedProcess[str]:
        try:
            return subprocess.run(
                command,
                cwd=self.folder,
                # With this PATH, it cannot reach the back end even where CANN is installed.
                env=os.environ | {"PATH": str(self.folder), "TMPDIR": str(self.folder)},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=max(self._deadline - time.monotonic(), 0),
            )
        except subprocess.TimeoutExpired:
            raise VendorCompileError(
                f"{self._place}: error: the vendor's {Path(command[0]).name} did not finish in "
                f"{self._limit_s:g} s. Simplify the kernel, or raise {_LIMIT_VARIABLE}"
            ) from None

    def output_of(self, command: Sequence[str | Path]) -> str:
        ended = self.run(command)
        if ended.returncode:
            raise self.failure(ended)
        return ended.stdout

    def failure(self, ended: subprocess.CompletedProcess[str]) -> VendorCompileError:
        log = ended.stderr + ended.stdout
        errors = [self._worded(found) for found in _ERROR.finditer(log)]
        # The compiler tries again with fewer buffers, so its last overflow is the smallest.
        errors = [one for one in errors if "overflow:" in one][-1:] or [*dict.fromkeys(errors)]
        if ended.returncode < 0 or not errors:
            errors.insert(0, f"{self._place}: error: {_crash(ended)}")
        notes = [f"note: {note}" for note in notes_in(log)]
        return VendorCompileError("\n".join([*errors[:_MOST_ERRORS], *notes]))

    def _worded(self, error: re.Match[str]) -> str:
        places = [f"{file}:{line}" for file, line in _PLACE.findall(error[1] or "")]
        users = (one for one in [*places, error[2] or ""] if is_users_file(one.rpartition(":")[0]))
        place = next(users, self._place)
        if overflow := _OVERFLOW.search(error[3]):
            memory = {"ub": "UB", "cbuf": "L1", "cc": "L0C"}.get(overflow[1], overflow[1])
            needed, present = (-(-int(bits) // 8) for bits in overflow.groups()[1:])
            return (
                f"{place}: error: {memory} overflow: the kernel needs {needed:,} bytes, and the "
                f"core has {present:,}. Make its tiles smaller"
            )
        return f"{place}: error: the vendor's compiler says: {error[3][:_LONGEST_MESSAGE]}"


def _crash(ended: subprocess.CompletedProcess[str]) -> str:
    code = ended.returncode
    how = f"crashed ({signal.strsignal(-code)})" if code < 0 else f"failed with status {code}"
    lines = ended.stderr.partition("PLEASE submit")[0].strip().splitlines()
    reason = next((line for line in lines if "Assertion" in line), lines[-1] if lines else "")
    said = f": {reason[-_LONGEST_MESSAGE:]}" if reason else ""
    return f"the vendor's {Path(ended.args[0]).name} {how}{said}"
