"""Converts Python values to the bytes of C++ numbers, arrays and structs."""

import math
import operator
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ascsim._launch.reflection import CType, Layout
from ascsim._support.dtypes import view_as_array


@dataclass(frozen=True, repr=False, kw_only=True)
class Struct:
    """A value of a kernel's struct. bytes() gives it as the compiler lays it out."""

    __module__ = "ascsim"

    _type_name: str
    _data: bytes

    def __bytes__(self) -> bytes:
        return self._data

    def __repr__(self) -> str:
        return f"<{self._type_name} of {len(self._data)} bytes>"


class StructType:
    """A struct type of a kernel. Call it with keyword arguments to make a value.

    A field that is not given keeps its initial value from the source, or is zero.
    """

    __module__ = "ascsim"

    def __init__(self, layouts: Mapping[CType, Layout]) -> None:
        self._layouts = layouts
        self._layout = next(iter(layouts.values()))

    @property
    def size(self) -> int:
        return self._layout.type.size

    @property
    def offsets(self) -> dict[str, int]:
        """The offset of each field, in bytes."""
        offsets = {name: offset for name, (offset, _) in self._layout.fields.items()}
        return dict(sorted(offsets.items(), key=lambda item: item[1]))

    def __call__(self, /, **fields: object) -> Struct:
        ctype = self._layout.type
        return Struct(_type_name=ctype.name, _data=pack(ctype, fields, ctype.name, self._layouts))

    def __repr__(self) -> str:
        return f"<struct {self._layout.type.name}: {', '.join(self.offsets)}>"


def pack(ctype: CType, value: object, what: str, layouts: Mapping[CType, Layout]) -> bytes:
    """`what` names the value in messages."""
    if ctype.dtype is not None:
        return _pack_number(ctype.dtype, value, what)
    if not ctype.is_pointer and ctype.element is not None:
        return _pack_array(ctype, ctype.element, value, what, layouts)
    if ctype.is_record:
        return _pack_record(ctype, value, what, layouts)
    if ctype.is_pointer and value is None:
        return bytes(ctype.size)
    raise TypeError(f"{what} is a {ctype.name}, which cannot be given from Python")


def _pack_number(dtype: np.dtype[Any], value: Any, what: str) -> bytes:
    array = view_as_array(value)
    if isinstance(value, np.generic) or (array is not None and array.ndim == 0):
        value = (value if array is None else array).item()
    if dtype.kind not in "biu":
        if (array is not None and array.ndim) or not hasattr(value, "__float__"):
            raise TypeError(f"{what} must be a number, not {type(value).__name__}")
        try:
            with np.errstate(over="ignore"):
                number = np.array(float(value)).astype(dtype)
            if math.isinf(number) and math.isfinite(value):
                raise OverflowError
        except OverflowError:
            raise ValueError(f"{what} is {value}, which is too large for {dtype}") from None
        return number.tobytes()
    try:
        integer = operator.index(value)
    except TypeError:
        raise TypeError(f"{what} must be an integer, not {type(value).__name__}") from None
    low, high = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    if not low <= integer <= high:
        raise ValueError(f"{what} is {integer}, but {dtype} holds {low} to {high}")
    return integer.to_bytes(dtype.itemsize, "little", signed=low < 0)


def _pack_array(
    ctype: CType, element: CType, value: Any, what: str, layouts: Mapping[CType, Layout]
) -> bytes:
    """As in C++, elements that are left out are zero."""
    if isinstance(value, str | Mapping) or not hasattr(value, "__len__"):
        raise TypeError(f"{what} must be a sequence, not {type(value).__name__}")
    length = ctype.size // element.size
    if len(value) > length:
        raise ValueError(f"{what} holds {length} elements, not {len(value)}")
    items = [pack(element, item, f"{what}[{at}]", layouts) for at, item in enumerate(value)]
    return b"".join(items).ljust(ctype.size, b"\0")


def _pack_record(ctype: CType, value: object, what: str, layouts: Mapping[CType, Layout]) -> bytes:
    if isinstance(value, Struct) and value._type_name != ctype.name:
        raise TypeError(f"{what} must be a {ctype.name}, not a {value._type_name}")
    if isinstance(value, Struct | bytes | bytearray):
        if len(data := bytes(value)) != ctype.size:
            raise ValueError(f"{what} has {len(data)} bytes, but a {ctype.name} has {ctype.size}")
        return data
    if not isinstance(value, Mapping) or ctype not in layouts:
        raise TypeError(
            f"{what} must be made by program.struct('{ctype.name}'), not {type(value).__name__}"
        )
    layout = layouts[ctype]
    record = bytearray(layout.initial)
    for name, item in value.items():
        if name not in layout.fields:
            fields = ", ".join(layout.fields)
            raise TypeError(f"{ctype.name} has no field '{name}'; its fields are: {fields}")
        offset, member = layout.fields[name]
        record[offset : offset + member.size] = pack(member, item, f"{what}.{name}", layouts)
    return bytes(record)
