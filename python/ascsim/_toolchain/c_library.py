"""Asks the machine's C library which names it has."""

import ctypes
from contextlib import suppress
from functools import cache


@cache
def _libraries() -> list[ctypes.CDLL]:
    libraries = []
    for file in ("libc.so.6", "libm.so.6"):
        with suppress(OSError):
            libraries.append(ctypes.CDLL(file))
    return libraries


def is_in_c_library(name: str) -> bool:
    for library in _libraries():
        with suppress(AttributeError, ValueError):
            return library[name] is not None
    return False
