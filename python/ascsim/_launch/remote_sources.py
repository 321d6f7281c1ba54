"""Brings source files to a sweep's worker that cannot see the client's.

`compile` on such a worker raises SourceNeeded. The client then packs the files into a
SourceArchive, and submits the point again with it.
"""

import os
from collections.abc import Iterable, Mapping
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from ascsim._launch.source import folder_list
from ascsim._support.basics import StrPath
from ascsim._toolchain.sources import included_names


class SourceRequest(NamedTuple):
    """The paths that were given to `compile`."""

    source: str
    include_dirs: tuple[str, ...]


class SourceArchive(NamedTuple):
    """A source and its headers, under the client's absolute paths."""

    source: Path
    include_dirs: tuple[Path, ...]
    files: dict[str, bytes | None]


class SourceNeeded(BaseException):
    """Not an Exception, so that the user's own handlers let it pass."""

    def __init__(self, request: SourceRequest) -> None:
        self.request = request


SourceArchives = Mapping[
    SourceRequest, SourceArchive | None
]  # None where the client lacks the source too

received_archives: ContextVar[SourceArchives | None] = ContextVar("received_archives", default=None)


def archive_for(
    source: StrPath, include_dirs: Iterable[StrPath] | StrPath | None
) -> SourceArchive | None:
    """None if `compile` should read this machine's files."""
    archives = received_archives.get()
    if archives is None or os.path.isfile(source):  # noqa: PTH113 - it takes any text
        return None
    request = SourceRequest(os.fspath(source), tuple(map(str, folder_list(include_dirs))))
    if request not in archives:
        raise SourceNeeded(request)
    return archives[request]


def pack(request: SourceRequest) -> SourceArchive | None:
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
    return SourceArchive(source, folders, files)
