"""What a tiling function decided."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from ascsim._launch.reflection import CType, Layout
from ascsim._launch.structs import StructType, pack


def _unpack(ctype: CType, data: bytes, layouts: Mapping[CType, Layout]) -> Any:
    if ctype.dtype is not None:
        return np.frombuffer(data, ctype.dtype, 1)[0].item()
    if not ctype.is_pointer and (element := ctype.element) is not None:
        return [_unpack(element, data[at:], layouts) for at in range(0, ctype.size, element.size)]
    if ctype not in layouts:
        return data[: ctype.size]
    fields = sorted(layouts[ctype].fields.items(), key=lambda field: field[1][0])
    return {name: _unpack(member, data[offset:], layouts) for name, (offset, member) in fields}


def _merged(old: Any, new: Any) -> Any:
    """A dict changes only the fields that it names, at any depth."""
    if not (isinstance(old, dict) and isinstance(new, Mapping)):
        return new
    return old | {name: _merged(old.get(name), value) for name, value in new.items()}


def _fields_of(struct: StructType, data: bytes) -> dict[str, Any]:
    return dict(_unpack(struct._layout.type, data.ljust(struct.size, b"\0"), struct._layouts))


def with_fields(struct: StructType, data: bytes, changes: Mapping[str, object]) -> bytes:
    fields = _merged(_fields_of(struct, data), changes)
    ctype = struct._layout.type
    return pack(ctype, fields, ctype.name, struct._layouts) + data[struct.size :]


class Tiling(Mapping[str, Any]):
    """The fields of the tiling struct, by name. bytes() gives them as the kernel gets them.

    A struct inside it is a dict, and an array is a list.
    """

    __module__ = "ascsim"

    key: int
    blocks: int
    workspace_bytes: int  # with the system's part

    def __init__(
        self,
        data: bytes,
        struct: Callable[[], StructType],
        *,
        key: int,
        blocks: int,
        workspace_bytes: int,
    ) -> None:
        self._data, self._struct = data, struct
        self.key, self.blocks, self.workspace_bytes = key, blocks, workspace_bytes

    @cached_property
    def _fields(self) -> dict[str, Any]:
        """The struct's layout may take a compilation, so it is asked for only now."""
        return _fields_of(self._struct(), self._data) if self._data else {}

    def __getitem__(self, name: str) -> Any:
        return self._fields[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def __bytes__(self) -> bytes:
        return self._data

    def __repr__(self) -> str:
        return (
            f"<Tiling of {len(self._data)} bytes: key {self.key}, {self.blocks} blocks, "
            f"{self.workspace_bytes} bytes of workspace>"
        )
