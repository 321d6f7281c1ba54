"""Brings source files to a sweep's worker that cannot see the client's.

`compile` on such a worker raises SourceNeeded; the client answers with a Parcel and asks again.
"""

import os
from collections.abc import Iterable, Mapping
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from ascsim._launch.source import folder_list
from ascsim._support.basics import StrPath
from ascsim._toolchain.sources import included_names


class Request(NamedTuple):
    """As they were given to `compile`."""

    source: str
    include_dirs: tuple[str, ...]


class Parcel(NamedTuple):
    """With the client's absolute paths."""

    source: Path
    include_dirs: tuple[Path, ...]
    files: dict[str, bytes | None]


class SourceNeeded(BaseException):
    """Not an Exception, so that the user's own handlers let it pass."""

    def __init__(self, request: Request) -> None:
        self.request = request


Parcels = Mapping[Request, Parcel | None]  # None where the client lacks the source too

delivered: ContextVar[Parcels | None] = ContextVar("delivered", default=None)


def parcel_for(source: StrPath, include_dirs: Iterable[StrPath] | StrPath | None) -> Parcel | None:
    """None if `compile` should read this machine's files."""
    parcels = delivered.get()
    if parcels is None or os.path.isfile(source):  # noqa: PTH113 - it takes any text
        return None
    request = Request(os.fspath(source), tuple(map(str, folder_list(include_dirs))))
    if request not in parcels:
        raise SourceNeeded(request)
    return parcels[request]


def pack(request: Request) -> Parcel | None:
    """The source, and each header that it might include, whatever its macros are."""
    source = Path(request.source).absolute()
    if not os.path.isfile(source):  # noqa: PTH113
        return None
    folders = tuple(Path(folder).absolute() for folder in request.include_dirs)
    files: dict[str, bytes | None] = {}
    waiting = [source]
    while waiting:
        file = waiting.pop()
        if str(file) in files or not file.is_file():
            continue
        content = files[str(file)] = file.read_bytes()
        for name in included_names(content):
            waiting += [Path(os.path.normpath(where / name)) for where in (file.parent, *folders)]
    return Parcel(source, folders, files)
