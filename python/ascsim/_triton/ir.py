"""The vendor's IR as plain records, which is all that a translator sees of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

DYNAMIC = -(2**63)  # in a list of static sizes, the mark of one that an operand gives
# The compiler's own files and marks, and the functions of Triton's language.
_NOT_THE_USERS = re.compile(r"\.mlir$|^internal$|^<unknown>$|-packages/triton/")


def is_users_file(file: str) -> bool:
    return bool(file) and not _NOT_THE_USERS.search(file)


class PythonLine(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class MemRef(NamedTuple):
    """The type of a view. Its numbers count elements, and are None where only a run knows them."""

    element: str
    space: str  # such as "gm" or "ub"
    offset: int | None
    sizes: tuple[int | None, ...]
    strides: tuple[int | None, ...]


IrType = str | MemRef  # any other type is its text, such as "i32"


@dataclass(eq=False)
class IrValue:
    type: IrType


@dataclass(eq=False)
class IrRegion:
    """The IR is structured, so a region has one block at most."""

    arguments: list[IrValue] = field(default_factory=list)
    operations: list["IrOperation"] = field(default_factory=list)


@dataclass(eq=False)
class IrOperation:
    name: str
    operands: list[IrValue]
    results: list[IrValue]
    # With its properties. A dialect's own attribute is the text between its angle brackets.
    attributes: dict[str, Any]
    regions: list[IrRegion]
    place: PythonLine | None

    def walk(self) -> Iterator["IrOperation"]:
        yield self
        for region in self.regions:
            for operation in region.operations:
                yield from operation.walk()

    def operand_groups(self) -> list[list[IrValue]]:
        """Of an operation that has several lists of operands."""
        rest = iter(self.operands)
        return [[next(rest) for _ in range(n)] for n in self.attributes["operandSegmentSizes"]]
