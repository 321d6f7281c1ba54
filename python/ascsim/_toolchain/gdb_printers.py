"""Makes gdb show the data of a LocalTensor or a GlobalTensor. gdb's own Python runs this file.

gdb -x "$(ascsim gdb-script)" ./demo
"""

import importlib
import struct
from collections.abc import Iterator
from typing import Any

gdb: Any = None  # the module, which exists only inside gdb

_ELEMENTS_IF_SIZE_UNKNOWN = 8
_HALF, _BFLOAT16 = "f16", "bf16"  # as in sim/isa/data_type.h


def _library_variable(name: str) -> int:
    """The library has no debug information, so the type is given here."""
    return int(gdb.parse_and_eval(f"*(long *) &{name}"))


def _number(data: bytes, kind: str) -> float:
    """Of a 16-bit float."""
    [value] = struct.unpack("<e", data) if kind == _HALF else struct.unpack("<f", b"\0\0" + data)
    return float(value)


class TensorPrinter:
    def __init__(self, tensor: Any, ref: Any) -> None:
        self._element = tensor.type.strip_typedefs().template_argument(0).strip_typedefs()
        self._kind = str(ref["type"]).rpartition("::")[2]
        self._title = "has no memory"
        self._address = self._count = 0

    def _show(self, address: int, size: int, place: str) -> None:
        self._address, self._count = address, max(size, 0) // self._element.sizeof
        self._title = f"{self._count} elements {place}"

    def to_string(self) -> str:
        return self._title

    def display_hint(self) -> str:
        return "array"

    def children(self) -> Iterator[tuple[str, object]]:
        size = self._element.sizeof
        for index in range(self._count):
            address = self._address + index * size
            if self._kind in (_HALF, _BFLOAT16):
                data = bytes(gdb.selected_inferior().read_memory(address, size))
                value = gdb.Value(_number(data, self._kind)).cast(gdb.lookup_type("float"))
            else:
                value = gdb.Value(address).cast(self._element.pointer()).dereference()
            yield f"[{index}]", int(value) if self._kind in ("i8", "u8") else value


class LocalTensorPrinter(TensorPrinter):
    def __init__(self, tensor: Any) -> None:
        ref = tensor["address_"]["ref"]
        super().__init__(tensor, ref)
        offset, room = int(ref["address"]), _library_variable("ascsim_ub_bytes")
        if int(ref["region"]) != -1 and 0 <= offset < room:
            size = min(int(ref["bytes"]), room - offset)
            address = _library_variable("ascsim_ub_data") + offset
            self._show(address, size, f"at byte {offset} of UB")


class GlobalTensorPrinter(TensorPrinter):
    def __init__(self, tensor: Any) -> None:
        ref = tensor["ref_"]
        super().__init__(tensor, ref)
        base, offset, size = (int(ref[name]) for name in ("base", "offset", "bytes"))
        if base and size >= 0:
            self._show(base + offset, size - offset, "in GM")
        elif base:
            self._show(base + offset, _ELEMENTS_IF_SIZE_UNKNOWN * self._element.sizeof, "")
            self._title = f"the first {self._count} elements in GM, where no size was given"


def _printer_for(value: Any) -> TensorPrinter | None:
    if value.type.code == gdb.TYPE_CODE_REF:
        value = value.referenced_value()
    name = value.type.strip_typedefs().unqualified().tag or ""
    if name.startswith("AscendC::LocalTensor<"):
        return LocalTensorPrinter(value)
    return GlobalTensorPrinter(value) if name.startswith("AscendC::GlobalTensor<") else None


if __name__ == "__main__":
    gdb = importlib.import_module("gdb")
    gdb.pretty_printers.append(_printer_for)
