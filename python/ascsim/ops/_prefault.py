"""Has the operating system provide the pages of large outputs while a launch begins."""

import ctypes
import mmap
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from numpy.typing import NDArray

_LEAST_BYTES = 16 << 20  # for less, a thread would cost more than it saves
_MADV_POPULATE_WRITE = 23  # Linux before 5.14 refuses it, which does no harm
_STEP_BYTES = 2 << 20  # each call holds a lock that the launch's own allocations need


def _populate(arrays: list[NDArray[Any]]) -> None:
    """It changes no byte, so the kernel may already be writing."""
    advise = ctypes.CDLL(None).madvise
    advise.argtypes = ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int
    for array in arrays:
        start, end = array.ctypes.data, array.ctypes.data + array.nbytes
        for step in range(start - start % mmap.PAGESIZE, end, _STEP_BYTES):
            advise(step, min(_STEP_BYTES, end - step), _MADV_POPULATE_WRITE)


@contextmanager
def prefaulted(outputs: Iterable[NDArray[Any]]) -> Iterator[None]:
    """The second CPU is idle until every core has made its first batch, so this costs no time."""
    large = [array for array in outputs if array.nbytes >= _LEAST_BYTES]
    if not large:
        yield
        return
    thread = threading.Thread(target=_populate, args=(large,))
    thread.start()
    try:
        yield
    finally:
        thread.join()
