"""The Session that this thread is inside, where the reports and traces of its launches go."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from ascsim import _core
from ascsim._chip import Chip


class OpenSession(NamedTuple):
    chip: Chip
    options: Mapping[str, object]  # keywords of a launch
    native: _core.Session
    sources: dict[str, bytes | None]  # of the kernels launched so far, as they were compiled


_thread = threading.local()  # The library, too, keeps a session for each thread.


def open_session() -> OpenSession | None:
    return getattr(_thread, "session", None)


@contextmanager
def inside(session: OpenSession | None) -> Iterator[None]:
    outer, _thread.session = open_session(), session
    try:
        yield
    finally:
        _thread.session = outer
