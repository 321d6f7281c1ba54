"""Checks a launch's arguments against the kernel's parameters, and converts them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascsim._launch.reflection import CType
from ascsim._launch.structs import Struct, pack
from ascsim._support.basics import whole_number
from ascsim._support.dtypes import view_as_array


@dataclass(frozen=True, eq=False, kw_only=True)
class Workspace:
    """Uninitialised GM that exists for one launch."""

    __module__ = "ascsim"

    size: int  # in bytes


def workspace(size: int) -> Workspace:
    """Scratch GM of `size` bytes, for a pointer parameter."""
    return Workspace(size=whole_number(size, "a workspace's size", 0, 2**63 - 1))


@dataclass(frozen=True, eq=False)
class Argument:
    """A converted argument. For a pointer, `value` is what it points to; otherwise, its bytes."""

    name: str  # the parameter's, or its position from 1
    type: CType
    value: NDArray[Any] | Workspace | bytes | None


def check_buffer(array: NDArray[Any], what: str) -> None:
    """Whether the array's memory can serve as GM as it is."""
    if array.dtype.hasobject:
        raise TypeError(f"{what} holds Python objects, not numbers")
    if not array.dtype.isnative:
        raise ValueError(f"{what} has the wrong byte order; convert it with astype()")
    if not array.flags.c_contiguous:
        raise ValueError(f"{what} is not contiguous; pass a copy from np.ascontiguousarray()")
    if not array.flags.aligned:
        raise ValueError(f"{what} is not aligned to the size of its elements; pass a copy")


def _check_element_type(array: NDArray[Any], pointee: CType, what: str) -> None:
    """Integers may stand for the bits of any type of their size, and bytes for anything."""
    wanted, given = pointee.dtype, array.dtype
    if wanted is None or wanted == given or wanted.itemsize == 1 or given == np.uint8:
        return
    if wanted.itemsize != given.itemsize or not (wanted.kind in "iu" or given.kind == "u"):
        raise TypeError(f"{what} points to {wanted}, but the array holds {given}")


def _pointee(pointee: CType, value: object, what: str) -> NDArray[Any] | Workspace | None:
    if value is None or isinstance(value, Workspace):
        return value
    if isinstance(value, Struct) and pointee.is_record and pointee.size:
        value = pack(pointee, value, what, {})
    if isinstance(value, Struct | bytes):
        return np.frombuffer(bytearray(bytes(value)), np.uint8)  # a copy, which a kernel may change
    if isinstance(value, bytearray):
        return np.frombuffer(value, np.uint8)
    array = view_as_array(value)
    if array is None:
        raise TypeError(
            f"{what} is a pointer, so it takes an array, a tensor, bytes, a struct, a workspace "
            f"or None, not {type(value).__name__}"
        )
    check_buffer(array, what)
    _check_element_type(array, pointee, what)
    return array


def convert(
    kernel: str, names: Sequence[str], types: Sequence[CType], values: Sequence[object]
) -> list[Argument]:
    if len(values) != len(types):
        signature = ", ".join(f"{t.name} {n}".strip() for n, t in zip(names, types, strict=True))
        raise TypeError(f"{kernel}({signature}) takes {len(types)} arguments, not {len(values)}")
    arguments = []
    for position, (name, ctype, value) in enumerate(zip(names, types, values, strict=True), 1):
        what = f"argument {repr(name) if name else position} of {kernel}"
        converted: NDArray[Any] | Workspace | bytes | None
        if ctype.is_pointer and ctype.element is not None:
            converted = _pointee(ctype.element, value, what)
        else:
            converted = pack(ctype, value, what, {})
        arguments.append(Argument(name or str(position), ctype, converted))
    return arguments
