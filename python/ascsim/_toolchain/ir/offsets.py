"""Has the runtime check the 32-bit arithmetic whose result becomes an offset.

This reads unoptimised IR, since the optimiser folds a wrap into its constants. It follows each
offset backwards through sums and products. A mask, a remainder or a shift to the right ends the
search, since a hash that passes through one is meant to wrap.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from .control_flow import ControlFlow
from .module import BasicBlock, Function, Module, Statement
from .places import Places, site_arguments
from .syntax import Operand

CHECK = "@ascsim_check_offset"

# As OffsetArithmetic in sim/abi/instrumentation.h.
_ARITHMETIC = ("add", "mul", "shl", "add nsw", "mul nsw", "trunc")
_TAKES_OFFSET = re.compile(r"@_ZNK7AscendC12GlobalTensorI.*E(ix|cl|8[GS]etValue|10GetPhyAddr)E[lm]")
_LARGEST_COUNTER_STEP = 1 << 16

_Value = tuple[Function, str]


class _OffsetSearch:
    def __init__(self, functions: dict[str, Function]) -> None:
        self._functions = functions
        self._flows: dict[Function, ControlFlow] = {}
        self._calls: dict[str, list[Statement]] = defaultdict(list)
        self._stores: dict[object, list[Statement]] = defaultdict(list)
        self._offsets: list[_Value] = []
        for function in functions.values():
            for statement in function.statements():
                self._note(function, statement)

    def _note(self, function: Function, statement: Statement) -> None:
        offsets: Sequence[Operand] = []
        if statement.is_call:
            self._calls[statement.callee].append(statement)
            if _TAKES_OFFSET.match(statement.callee):
                offsets = [one for one in statement.operands if one.text.startswith("i64 ")][:1]
        elif statement.opcode == "getelementptr" and len(statement.operands) == 3:
            offsets = statement.operands[2:]  # pointer arithmetic, rather than an array's element
        elif statement.opcode == "store":
            self._stores[_variable(function, statement.operands[1].value)].append(statement)
        self._offsets += [(function, offset.value) for offset in offsets]

    def arithmetic(self) -> Iterator[Statement]:
        pending, seen = list(self._offsets), set()
        while pending:
            function, name = value = pending.pop()
            if value in seen or not name.startswith("%"):
                continue
            seen.add(value)
            if statement := function.definitions.get(name):
                pending += self._sources(function, statement)
                if _may_wrap(statement):
                    yield statement
            else:
                pending += self._arguments(function, name)

    def _arguments(self, function: Function, name: str) -> list[_Value]:
        return [
            (call.block.function, argument.value)
            for call in self._calls[function.name]
            for parameter, argument in zip(function.parameters, call.operands, strict=False)
            if parameter.value == name
        ]

    def _sources(self, function: Function, statement: Statement) -> list[_Value]:
        opcode, operands = statement.opcode, statement.operands
        if opcode == "load":
            stores = self._stores_read_by(function, statement)
            return [(store.block.function, store.operands[0].value) for store in stores]
        if callee := self._functions.get(statement.callee):
            returns = [one for one in callee.statements() if one.opcode == "ret"]
            return [(callee, one.operands[0].value) for one in returns]
        if opcode == "phi":
            return [(function, name) for name in statement.incoming()]
        if opcode in ("add", "sub", "mul", "select"):
            return [(function, operand.value) for operand in operands[-2:]]
        if opcode in ("shl", "zext", "sext") or _may_wrap(statement):
            return [(function, operands[0].value)]
        return []

    def _stores_read_by(self, function: Function, load: Statement) -> list[Statement]:
        """For a local variable, those that reach the load. For a member, any."""
        variable = _variable(function, load.operands[1].value)
        stores = self._stores[variable] if variable else []
        if len(stores) < 2 or not isinstance(variable, Statement):
            return stores
        if function not in self._flows:
            self._flows[function] = ControlFlow(function)
        reaching, seen = [], set[BasicBlock]()
        pending = [(load.block, load.block.statements[: load.block.statements.index(load)])]
        while pending:
            block, statements = pending.pop()
            if last := next((one for one in reversed(statements) if one in stores), None):
                reaching.append(last)
                continue
            earlier = [one for one in self._flows[function].predecessors[block] if one not in seen]
            seen.update(earlier)
            pending += [(one, one.statements) for one in earlier]
        return reaching


def _variable(function: Function, pointer: str) -> object:
    """A local variable's alloca, or a struct's type and a member's number, or None."""
    statement = function.definitions.get(pointer)
    if statement is None or statement.opcode == "alloca":
        return statement
    if statement.opcode == "getelementptr" and statement.operands[-1].text.startswith("i32 "):
        return statement.operands[0].text, statement.operands[-1].value
    return None


def _may_wrap(statement: Statement) -> bool:
    if statement.opcode == "trunc":
        return statement.body.startswith("i64 ") and statement.body.endswith(" to i32")
    if statement.opcode not in _ARITHMETIC or statement.operands[0].type != "i32":
        return False
    step = statement.operands[1].integer
    return statement.opcode != "add" or step is None or abs(step) > _LARGEST_COUNTER_STEP


def check_offsets(module: Module, places: Places, kernel_code: Sequence[Function]) -> None:
    functions = {function.name: function for function in kernel_code}
    for statement in _OffsetSearch(functions).arithmetic():
        signed = f"{statement.opcode} nsw"
        is_signed = signed in _ARITHMETIC and "nsw " in statement.body
        arithmetic = _ARITHMETIC.index(signed if is_signed else statement.opcode)
        first, second = [*(operand.value for operand in statement.operands), "0"][:2]
        if statement.opcode != "trunc":
            wide = module.new_name()
            statement.before.append(f"  {wide} = zext i32 {first} to i64")
            first = wide
        site = site_arguments(module, places.nearest_line(statement.location))
        statement.before.append(
            f"  call void {CHECK}(i32 {arithmetic}, i64 {first}, i32 {second}, {site})"
        )
        # The attributes keep the call from changing how the code around it is optimised.
        module.add(
            f"declare void {CHECK}(i32, i64, i32, {module.pointer()}, i32) "
            "inaccessiblememonly nounwind willreturn"
        )
