"""Finds the pointer that a kernel added to, to get another.

The runtime can then tell a pointer that has left its GM buffer from one into the next buffer.
"""

from collections.abc import Sequence

from .module import Function, Statement
from .syntax import Operand

_QUESTION = "@ascsim_origin_of"  # declared in sim/abi/refs.h


def _sources(statement: Statement) -> Sequence[Operand]:
    """The pointers that its result is made from."""
    if statement.opcode == "getelementptr":
        return [statement.operands[1]]
    if statement.opcode in ("bitcast", "freeze"):
        return [statement.operands[0]]
    if statement.opcode == "select":
        return statement.operands[1:]
    if statement.opcode == "phi":
        kind = statement.body.partition(" [ ")[0]
        values = statement.incoming()
        if len(values) == len(statement.operands):
            return [Operand(f"{kind} {value}") for value in values]
    return []


def origin_of(function: Function, pointer: Operand) -> Operand | None:
    """None where the pointer is a constant, or may come from several."""
    origins, seen, waiting = [], set(), [pointer]
    while waiting:
        one = waiting.pop()
        if not one.is_local:
            return None
        if one.value in seen:
            continue
        seen.add(one.value)
        statement = function.definitions.get(one.value)
        if sources := _sources(statement) if statement else []:
            waiting += sources
        else:
            origins.append(one)
    return origins[0] if len(origins) == 1 else None


def origin_as_integer(function: Function, pointer: Operand) -> str:
    """An instruction that gives the origin as an i64, or 0."""
    origin = origin_of(function, pointer)
    return f"ptrtoint {origin.type} {origin.value} to i64" if origin else "bitcast i64 0 to i64"


def answer_origin_calls(function: Function) -> None:
    if _QUESTION not in function.references():
        return
    for statement in function.statements():
        if statement.callee == _QUESTION and statement.result:
            line = f", !dbg !{statement.location}" if statement.location else ""
            answer = origin_as_integer(function, statement.operands[0])
            statement.block.replace(statement, f"  {statement.result} = {answer}{line}")
