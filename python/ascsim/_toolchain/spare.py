"""Starts clang before it is needed.

A clang takes about 25 ms to load its libraries, and a build runs five or more, one after another.
So while one works, the next loads on another CPU, and then waits for its arguments.
"""

import os
import re
import subprocess
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Lock
from weakref import WeakSet

Process = subprocess.Popen[bytes]

_STANDARD_INPUT = Path("/proc/self/fd/0")
_waiting: WeakSet[Process] = WeakSet()


def can_be_spare(program: Path) -> bool:
    """A script or a cache that stands in for clang may need to see the arguments."""
    if not re.fullmatch(r"clang(\+\+)?(-[\d.]+)?", program.name):
        return False
    with suppress(OSError), program.open("rb") as file:
        return file.read(4) == b"\x7fELF" and _STANDARD_INPUT.parent.is_dir()
    return False


class Spare:
    """`start` runs clang with the given arguments, and with an unbuffered pipe as its input."""

    def __init__(self, start: Callable[[Sequence[str | Path]], Process]) -> None:
        self._start, self._lock = start, Lock()
        self._next: Process | None = None

    def run(self, arguments: Sequence[str | Path], is_last: bool) -> Process:
        """Sets the waiting process to work, and starts another unless this run is the last."""
        with self._lock:
            process, self._next = self._next, None
            if process is None:
                process = self._start(arguments)
            else:
                _send(process, arguments)
            if not is_last:
                self._next = self._start([f"@{_STANDARD_INPUT}"])
                _waiting.add(self._next)
        return process

    def close(self) -> None:
        if self._next is not None:
            with self._next as unused:
                unused.kill()


def _send(process: Process, arguments: Sequence[str | Path]) -> None:
    """As a response file, which clang reads to its end."""
    assert process.stdin
    escaped = (str(one).replace("\\", "\\\\").replace('"', '\\"') for one in arguments)
    rest = os.fsencode(" ".join(f'"{one}"' for one in escaped))
    with suppress(BrokenPipeError), process.stdin:  # if it has died, its status says so
        while rest:
            rest = rest[process.stdin.write(rest) :]
    process.stdin = None


def _close_in_forked_child() -> None:
    """Or the response file would not end before the child does."""
    for process in _waiting:
        if process.stdin:
            process.stdin.close()


os.register_at_fork(after_in_child=_close_in_forked_child)
