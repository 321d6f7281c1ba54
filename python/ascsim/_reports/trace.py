"""Traces launches for Perfetto."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from ascsim import _core
from ascsim._reports.open_session import open_session
from ascsim._support.basics import StrPath, core_numbers
from ascsim._support.files import check_replaceable

open_trace: ContextVar[_core.TraceFile | None] = ContextVar("open_trace", default=None)


@contextmanager
def _as_os_error() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        raise OSError(str(error)) from None


def _tell_session() -> None:
    """A loaded C++ library launches on the open Session, without passing through Python."""
    if session := open_session():
        session.native.set_trace(open_trace.get())


@contextmanager
def trace(
    path: StrPath, cores: Iterable[int] | None = None, *, overwrite: bool = False
) -> Iterator[None]:
    """Writes the launches and ops of a `with` block to a Chrome trace, one after another.

    `cores` limits it to those. The file appears when the block ends, even if a kernel has failed.
    """
    wanted = set() if cores is None else set(core_numbers(cores, 2**16))
    if cores is not None and not wanted:
        raise ValueError("cores is empty; None traces them all")
    check_replaceable(path, overwrite=overwrite)
    with _as_os_error():
        file = _core.TraceFile(os.fsencode(Path(path).resolve()), wanted)
    token = open_trace.set(file)
    _tell_session()
    try:
        yield
    finally:
        open_trace.reset(token)
        _tell_session()
        with _as_os_error():
            file.close()
