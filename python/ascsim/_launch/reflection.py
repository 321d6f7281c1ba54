"""Reads what a compiled library says of its kernels and structs (sim/ascendc/reflection.h)."""

import ctypes
import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ascsim._support.dtypes import bfloat16


@dataclass(frozen=True, kw_only=True)
class CType:
    name: str
    size: int
    number_code: str  # NumPy's character for its kind of number; empty for any other type
    is_pointer: bool
    is_record: bool
    element: "CType | None"  # of a pointer or an array

    @property
    def is_integer(self) -> bool:
        """A bool counts as one."""
        return self.number_code in ("b", "i", "u")

    @property
    def dtype(self) -> np.dtype[Any] | None:
        """None unless it is a number."""
        if self.number_code == "E":
            return bfloat16()
        return np.dtype(f"{self.number_code}{self.size}") if self.number_code else None


@dataclass(frozen=True)
class Entry:
    call: int  # the address of void(void** arguments)
    parameters: tuple[CType, ...]


@dataclass(frozen=True)
class Layout:
    type: CType
    initial: bytes  # with the default member initialisers applied
    fields: dict[str, tuple[int, CType]] = field(default_factory=dict)  # offset and type


class _NativeType(ctypes.Structure):
    _fields_ = (
        ("signature", ctypes.CFUNCTYPE(ctypes.c_char_p)),
        ("number_code", ctypes.c_char),
        ("is_pointer", ctypes.c_bool),
        ("is_record", ctypes.c_bool),
        ("size", ctypes.c_int64),
        ("element", ctypes.c_void_p),
    )


class _NativeEntry(ctypes.Structure):
    _fields_ = (("call", ctypes.c_void_p), ("parameters", ctypes.POINTER(ctypes.c_void_p)))


_FieldSink = ctypes.CFUNCTYPE(
    None, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p, ctypes.c_int64, ctypes.c_void_p
)


def _type_at(address: int) -> CType:
    native = _NativeType.from_address(address)
    name = native.signature().decode().partition("T = ")[2].removesuffix("]")
    name = re.sub(r"(\{anonymous\}|\(anonymous namespace\))::", "", name)
    return CType(
        name=name,
        size=native.size,
        number_code=native.number_code.decode().strip("\0"),
        is_pointer=native.is_pointer,
        is_record=native.is_record,
        element=_type_at(native.element) if native.element else None,
    )


def read_entry(library: ctypes.CDLL, index: int) -> Entry:
    native = (_NativeEntry * (index + 1)).in_dll(library, "ascsim_entries")[index]
    parameters: list[CType] = []
    while address := native.parameters[len(parameters)]:
        parameters.append(_type_at(address))
    return Entry(native.call, tuple(parameters))


def read_layouts(library: ctypes.CDLL) -> dict[CType, Layout]:
    """The struct that the library describes, first, and the structs inside it."""
    layouts: dict[CType, Layout] = {}

    def sink(record: int, name: bytes | None, member: int, offset: int, initial: int) -> None:
        owner = _type_at(record)
        if name is None:
            layouts[owner] = Layout(owner, ctypes.string_at(initial, owner.size))
        else:
            layouts[owner].fields[name.decode()] = (offset, _type_at(member))

    library.ascsim_describe(_FieldSink(sink))
    return layouts
