"""Finds the names of a unit's buffers and tensors, which no call carries, for findings to use.

sim/abi/buffer_names.h describes the table that it writes.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ..cpp.tokens import Unit, string_literal

_SETS_UP_BUFFER = ("InitBuffer", "InitBufPool")
_MAY_MAKE_TENSOR = ("LocalTensor", "TPosition", "Alloc")
_STATEMENT_WORDS = ("return", "if", "for", "while", "switch", "template", "using")


class _Naming(NamedTuple):
    name: str
    is_tensor: bool
    first: int  # the tokens of the call that makes it
    last: int


def _name_before(unit: Unit, end: int) -> str:
    """`queues[i]`, for the token after `this->queues[i]`. Empty if no name stands there."""
    first = end - 1
    while unit.word(first) == "]":
        first = unit.partner(first) - 1
    return unit.spelling(first, end - 1) if unit.word(first).isidentifier() else ""


def _first_argument(unit: Unit, callee: int, is_tensor: bool) -> Iterator[_Naming]:
    opening = next((at for at in unit.outside_templates(callee) if unit.words[at] == "("), None)
    if opening is not None:
        ends = (at for at in unit.outside_templates(opening + 1) if unit.words[at] in (",", ")"))
        name = _name_before(unit, next(ends, opening + 1))
        yield _Naming(name, is_tensor, max(callee - 2, 0), unit.partner(opening))


def _variables(unit: Unit, start: int) -> Iterator[_Naming]:
    """Those that the statement declares or assigns: `T x(...), y = ...;` or `x = ...;`."""
    initialiser = None
    for at in unit.outside_templates(start):
        word = unit.words[at]
        if word in _STATEMENT_WORDS or (word == "{" and unit.word(at - 1) in (")", "const")):
            return
        declares = at > start + 1 and unit.word(at - 2) not in (".", "->", "::")
        if initialiser is None and (word == "=" or (word in ("(", "{") and declares)):
            initialiser = at
        elif initialiser is not None and word in (",", ";"):
            yield _Naming(_name_before(unit, initialiser), True, initialiser - 1, at)
            initialiser = None


def _namings(unit: Unit) -> Iterator[_Naming]:
    statements = set()
    for index, word in enumerate(unit.words):
        if word in _SETS_UP_BUFFER:
            yield from _first_argument(unit, index, False)
        elif word in _MAY_MAKE_TENSOR:
            statements.add(unit.statement_start(index))
    pops = [index for index, word in enumerate(unit.words) if word == "PopStackBuffer"]
    for index in pops:
        yield from _first_argument(unit, index, True)
    for start in statements - {unit.statement_start(index) for index in pops}:
        yield from _variables(unit, start)


def names_by_line(unit: Unit) -> dict[tuple[str, int, bool], str]:
    """By file, line and whether it is a tensor. A line that makes several has no name."""
    names = defaultdict(set)
    for naming in _namings(unit):
        file, first = unit.location(naming.first)
        for line in range(first, unit.location(naming.last)[1] + 1):
            names[file, line, naming.is_tensor].add(naming.name)
    single = {key: found.pop() for key, found in sorted(names.items()) if len(found) == 1}
    return {key: name for key, name in single.items() if name}


def table(unit: Unit) -> str:
    """C++ that gives the runtime the names when the program or the library is loaded."""
    rows = [
        f"  {{{string_literal(file)}, {line}, {str(is_tensor).lower()}, {string_literal(name)}}},\n"
        for (file, line, is_tensor), name in names_by_line(unit).items()
    ]
    if not rows:
        return ""
    return (
        "__attribute__((constructor(101))) static void ascsim_name_buffers() {\n"
        f"  static const ::ascsim::abi::BufferName ascsim_names[] = {{\n{''.join(rows)}  }};\n"
        f"  ::ascsim::abi::name_buffers(ascsim_names, {len(rows)});\n"
        "}\n"
    )
