"""Pointers that are declared to point into one memory, and are given an address in another."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from ..ir.annotations import annotated_globals, space_strings
from ..ir.module import Function, Statement
from ..ir.syntax import GLOBAL
from .device_functions import DeviceFunctions

_TENSOR_ADDRESS = re.compile(r"@_ZNK?7AscendC\d+(Local|Global)Tensor.*10GetPhyAddr")
_POINTER_FIRST = re.compile(r'ptr |(?:"[^"]*"|[^,"])*\* ')
_STACK = "the stack"
_MEMORIES = {"__gm__": "GM", "__ubuf__": "UB", _STACK: _STACK}


def _is_member_annotation(statement: Statement) -> bool:
    return statement.callee.startswith("@llvm.ptr.annotation")


def _stores_pointer(statement: Statement) -> bool:
    return statement.opcode == "store" and _POINTER_FIRST.match(statement.body) is not None


def _operand(statement: Statement, index: int) -> Statement | None:
    return statement.block.function.definitions.get(statement.operands[index].value)


class _Spaces:
    """A space is a key of _MEMORIES, or None where it is not known."""

    def __init__(self, device: DeviceFunctions) -> None:
        self._marks = space_strings(device.module)
        self.of_results = {name: space for name, space, _ in annotated_globals(device.module)}
        self._variables: dict[Statement, str | None] = {}
        self._stored: defaultdict[Statement, list[Statement | None]] = defaultdict(list)
        for function in device.functions:
            for one in function.statements():
                if one.callee.startswith("@llvm.var.annotation") and (space := self._mark_in(one)):
                    self._variables[one.inputs[0].without_bitcasts()] = space
                elif _stores_pointer(one) and (address := _operand(one, 1)):
                    self._stored[address].append(_operand(one, 0))

    def _mark_in(self, annotation: Statement) -> str | None:
        names = re.findall(GLOBAL, annotation.operands[1].text)
        return self._marks.get(names[0]) if names else None

    def declared(self, address: Statement | None) -> str | None:
        """What the variable or the member at this address is declared to point to."""
        if address is None:
            return None
        variable = address.without_bitcasts()
        if _is_member_annotation(variable):
            return self._mark_in(variable)
        return None if variable.body.startswith("[") else self._variables.get(variable)

    def of_parameters(self, function: Function) -> list[str | None]:
        stores = (one for one in function.blocks[0].statements if _stores_pointer(one))
        homes = {store.operands[0].value: _operand(store, 1) for store in stores}
        return [self.declared(homes.get(parameter.value)) for parameter in function.parameters]

    def of_value(self, value: Statement | None, seen: tuple[Statement, ...] = ()) -> str | None:
        if value is None or value in seen:
            return None
        if value.opcode == "alloca":
            is_array = value.body.startswith("[")
            return self._variables.get(value, _STACK) if is_array else _STACK
        if value.opcode == "load":
            address = _operand(value, 1)
            stored = self._stored.get(address, []) if address and address.opcode == "alloca" else []
            # A variable such as `auto p = q` has the space of its one value.
            inferred = self.of_value(stored[0], (*seen, value)) if len(stored) == 1 else None
            return self.declared(address) or inferred
        if value.is_cast or _is_member_annotation(value):
            return self.of_value(_operand(value, 0), seen)
        if value.opcode == "getelementptr":
            return self.of_value(_operand(value, 1), seen)
        if tensor := _TENSOR_ADDRESS.match(value.callee):
            return "__ubuf__" if tensor[1] == "Local" else "__gm__"
        return self.of_results.get(value.callee)


def mixed_address_spaces(device: DeviceFunctions) -> Iterator[tuple[Statement, str]]:
    spaces, functions = _Spaces(device), {one.name: one for one in device.functions}
    of_parameters = cache(spaces.of_parameters)
    for function in device.functions:
        for one in function.statements():
            wanted: list[str | None] = []  # for each operand
            if _stores_pointer(one):
                wanted = [spaces.declared(_operand(one, 1))]
            elif one.opcode == "ret":
                wanted = [spaces.of_results.get(function.name)]
            elif callee := functions.get(device.callee_of(one)):
                wanted = of_parameters(callee)
            for index, space in enumerate(wanted):
                given = spaces.of_value(_operand(one, index)) if space else None
                if given and given != space:
                    yield one, f"a {space} pointer is given an address in {_MEMORIES[given]}"
