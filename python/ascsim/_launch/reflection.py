"""Reads what a compiled library says of its kernels and structs (sim/ascendc/reflection.h)."""

import ctypes
import re
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any

import numpy as np

from ascsim._support.dtypes import bfloat16


class Kind(StrEnum):
    OPAQUE = auto()
    BOOLEAN = auto()
    SIGNED = auto()
    UNSIGNED = auto()
    FLOATING = auto()
    BFLOAT16 = auto()
    POINTER = auto()
    ARRAY = auto()
    RECORD = auto()


_DTYPE_CODES = {Kind.BOOLEAN: "b", Kind.SIGNED: "i", Kind.UNSIGNED: "u", Kind.FLOATING: "f"}


@dataclass(frozen=True)
class CType:
    name: str
    kind: Kind
    size: int
    element: "CType | None"  # of a pointer or an array

    @property
    def dtype(self) -> np.dtype[Any] | None:
        """None unless it is a number."""
        if self.kind in _DTYPE_CODES and self.size <= 8:
            return np.dtype(f"{_DTYPE_CODES[self.kind]}{self.size}")
        return bfloat16() if self.kind == Kind.BFLOAT16 else None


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
        ("kind", ctypes.c_char_p),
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
    element = _type_at(native.element) if native.element else None
    return CType(name, Kind(native.kind.decode()), native.size, element)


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
