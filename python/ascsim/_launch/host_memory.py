"""Tells the library which array or tensor owns a piece of host memory (sim/host/host_memory.h)."""

import atexit
import ctypes
import gc
import inspect
import sys
import weakref
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from ascsim import _core
from ascsim._support.dtypes import address_of

_UNTRACKED_DEPTH = 5  # how deep in nested tuples and dicts an array is looked for


class BorrowedBytes:
    """np.asarray() of it is the whole of an owner's memory, and keeps the owner alive."""

    def __init__(self, owner: object, start: int, size: int) -> None:
        self.owner = owner
        is_read_only = isinstance(owner, np.ndarray) and not owner.flags.writeable
        self.__array_interface__ = {
            "data": (start, is_read_only),
            "shape": (size,),
            "typestr": "|u1",
            "version": 3,
        }


def _buffer_types() -> tuple[type, ...]:
    torch = sys.modules.get("torch")
    return (np.ndarray, torch.Tensor) if torch else (np.ndarray,)


def _owner(value: Any) -> tuple[object, int, int]:
    """The object that keeps an array's or a tensor's memory alive, its address and its size."""
    while isinstance(value, np.ndarray) and isinstance(value.base, _buffer_types()):
        value = value.base
    if isinstance(value, np.ndarray) and isinstance(value.base, BorrowedBytes):
        return value.base.owner, address_of(value), value.nbytes
    if isinstance(value, np.ndarray):
        return value, address_of(value), value.nbytes if value.flags.forc else 0
    try:
        storage = value.untyped_storage()
        size = storage.nbytes() if storage.device.type == "cpu" else 0
        return storage, storage.data_ptr(), size
    except (RuntimeError, NotImplementedError):  # Some kinds of tensor have no storage.
        return value, 0, 0


def _note_allocation(owner: object, start: int, size: int) -> None:
    if serial := _core.note_allocation(start, size):
        weakref.finalize(owner, _core.forget_allocation, start, serial)


def note_owner(value: object) -> None:
    _note_allocation(*_owner(value))


def _candidates() -> Iterator[list[Any]]:
    """Lists of live objects. The callers' variables come first, since they usually suffice."""
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        yield [*frame.f_locals.values(), *frame.f_globals.values()]
    objects = gc.get_objects()
    # The collector tracks neither arrays, nor tuples and dicts that hold nothing else.
    for _ in range(_UNTRACKED_DEPTH):
        yield objects
        objects = [
            one
            for one in gc.get_referents(*objects)
            if type(one) is not str and not gc.is_tracked(one)
        ]


def live_allocations() -> Iterator[tuple[object, int, int]]:
    """The owner, address and size of each live array and tensor, some of them several times."""
    kinds = _buffer_types()
    for objects in _candidates():
        yield from (_owner(one) for one in objects if issubclass(type(one), kinds))


def _find_owner(pointer: int) -> None:
    for owner, start, size in live_allocations():
        if start <= pointer < start + size:
            return _note_allocation(owner, start, size)
    return None


@cache
def install_finder() -> object:
    """From now on, a C++ library may launch on a pointer into any live array or CPU tensor.

    The result is the callback, which the cache keeps alive.
    """
    finder = ctypes.CFUNCTYPE(None, ctypes.c_size_t)(_find_owner)
    _core.set_allocation_finder(ctypes.cast(finder, ctypes.c_void_p).value or 0)
    atexit.register(_core.set_allocation_finder, 0)
    return finder
