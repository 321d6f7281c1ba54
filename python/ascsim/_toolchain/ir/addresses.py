"""Tells what a pointer is derived from, as far as that is known before the kernel runs."""

import re
from enum import Enum, auto
from typing import NamedTuple

from .module import Function, Statement
from .syntax import Operand


class Storage(Enum):
    PRIVATE = auto()  # a local or a global variable
    OBJECT = auto()  # reached through `this`, a reference or a pointer member: usually the stack
    UNKNOWN = auto()  # usually UB or GM


class Address(NamedTuple):
    storage: Storage
    root: object  # equal for pointers to the same object
    path: tuple[str, ...] | None  # the constant steps from the root; None if one is variable


_OPAQUE = Address(Storage.UNKNOWN, None, None)


def accessed_pointer(statement: Statement) -> Operand | None:
    """Of a load, a store or an atomic instruction."""
    if statement.opcode in ("load", "store"):
        return statement.operands[1]
    if statement.opcode == "atomicrmw":
        return Operand(statement.operands[0].text.partition(" ")[2])
    return statement.operands[0] if statement.opcode == "cmpxchg" else None


class Addresses:
    def __init__(self, function: Function) -> None:
        self._function = function
        self._known = {
            one.value: Address(Storage.OBJECT, one.value, ())
            for one in function.parameters
            if re.search(r"\b(dereferenceable|byval|sret)\(", one.text)
        }

    def of(self, pointer: Operand) -> Address:
        if pointer.is_local:
            return self._of_name(pointer.value)
        return Address(Storage.PRIVATE, pointer.text, ()) if "@" in pointer.text else _OPAQUE

    def accessed_by(self, statement: Statement) -> Address | None:
        pointer = accessed_pointer(statement)
        return self.of(pointer) if pointer else None

    def _of_name(self, name: str) -> Address:
        if name not in self._known:
            self._known[name] = _OPAQUE
            if statement := self._function.definitions.get(name):
                self._known[name] = self._derive(statement)
        return self._known[name]

    def _derive(self, statement: Statement) -> Address:
        if statement.opcode == "alloca":
            return Address(Storage.PRIVATE, statement.result, ())
        if statement.opcode in ("bitcast", "freeze"):
            return self.of(statement.operands[0])
        if statement.opcode == "load":
            holder = self.of(statement.operands[1])
            return _OPAQUE if holder.path is None else Address(Storage.OBJECT, holder, ())
        if statement.opcode in ("phi", "select"):
            is_private = self._is_private(statement.result, set())
            return Address(Storage.PRIVATE, statement.result, None) if is_private else _OPAQUE
        if statement.opcode != "getelementptr":
            return _OPAQUE
        kind, pointer, *indices = statement.operands
        base = self.of(pointer)
        if base.path is None or any(index.integer is None for index in indices):
            is_array_behind_pointer = isinstance(base.root, Address)
            return _OPAQUE if is_array_behind_pointer else base._replace(path=None)
        if not any(index.integer for index in indices):
            return base
        step = " ".join([kind.text, *(index.value for index in indices)])
        return base._replace(path=(*base.path, step))

    def _is_private(self, name: str, seen: set[str]) -> bool:
        """Whether every pointer that may flow into this one is into a local variable."""
        statement = self._function.definitions.get(name)
        if statement is None or statement.opcode == "alloca" or name in seen:
            return statement is not None
        seen.add(name)
        if statement.opcode == "phi":
            sources = statement.incoming()
        elif statement.opcode == "select":
            sources = [operand.value for operand in statement.operands[1:]]
        elif statement.opcode in ("bitcast", "getelementptr"):
            sources = [statement.operands[statement.opcode == "getelementptr"].value]
        else:
            return False
        is_whole = statement.opcode != "phi" or len(sources) == len(statement.operands)
        return is_whole and all(self._is_private(source, seen) for source in sources)
