"""Traces launches for Perfetto, and for waveform viewers."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple, TypeVar

from ascsim import _core
from ascsim._reports.open_session import open_session
from ascsim._support.basics import StrPath, core_numbers
from ascsim._support.files import check_replaceable

_File = TypeVar("_File")


class OpenFiles(NamedTuple):
    """What this thread's launches are written to."""

    trace: _core.TraceFile | None = None
    waves: _core.WaveFile | None = None


NO_FILES = OpenFiles()
open_files: ContextVar[OpenFiles] = ContextVar("open_files", default=NO_FILES)


@contextmanager
def _as_os_error() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        raise OSError(str(error)) from None


def _tell_session() -> None:
    """A loaded C++ library launches on the open Session, without passing through Python."""
    if session := open_session():
        session.native.set_files(*open_files.get())


def _open(
    kind: Callable[[bytes, set[int]], _File],
    path: StrPath,
    cores: Iterable[int] | None,
    overwrite: bool,
) -> _File:
    wanted = set() if cores is None else set(core_numbers(cores, 2**16))
    if cores is not None and not wanted:
        raise ValueError("cores is empty; None traces them all")
    check_replaceable(path, overwrite=overwrite)
    with _as_os_error():
        return kind(os.fsencode(Path(path).resolve()), wanted)


@contextmanager
def _writing(file: _core.TraceFile | _core.WaveFile, files: OpenFiles) -> Iterator[None]:
    token = open_files.set(files)
    _tell_session()
    try:
        yield
    finally:
        open_files.reset(token)
        _tell_session()
        with _as_os_error():
            file.close()


@contextmanager
def trace(
    path: StrPath, cores: Iterable[int] | None = None, *, overwrite: bool = False
) -> Iterator[None]:
    """Writes the launches and ops of a `with` block to a Chrome trace, one after another.

    `cores` selects the cores to trace. The file is written when the block ends, even if a kernel
    has failed.
    """
    file = _open(_core.TraceFile, path, cores, overwrite)
    with _writing(file, open_files.get()._replace(trace=file)):
        yield


@contextmanager
def waves(
    path: StrPath, cores: Iterable[int] | None = None, *, overwrite: bool = False
) -> Iterator[None]:
    """Writes the launches and ops of a `with` block to a VCD file, for a waveform viewer.

    `cores` selects the vector cores to record, together with their cube cores. The file is written
    when the block ends, even if a kernel has failed.
    """
    file = _open(_core.WaveFile, path, cores, overwrite)
    with _writing(file, open_files.get()._replace(waves=file)):
        yield
