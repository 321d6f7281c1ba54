"""Tells the runtime through which calls a kernel has come, so that a finding can name them.

Only a function that is called from several lines needs this: the line of a finding tells the rest.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from .module import Function, Module, Statement
from .places import Author, Frame, Places, SourceLine, site_arguments


class _Link(NamedTuple):
    callee: str
    callee_place: SourceLine
    call: SourceLine


def _links(module: Module, places: Places, statement: Statement) -> list[_Link]:
    """The calls between the user's functions that lead to an instruction, innermost first."""
    frames: list[Frame] = list(places.frames(statement.location))
    callee = module.functions.get(statement.callee)
    if callee and (entered := places.of_function(callee)):
        frames.insert(0, entered)
    users = [frame for frame in frames if frame.author is Author.USER]
    return [
        _Link(inner.function.partition("<")[0], inner.function_place, outer.place)
        for inner, outer in pairwise(users)
        if outer.place.line
    ]


def track_callers(
    module: Module, places: Places, points: Mapping[Function, Sequence[Statement]]
) -> None:
    """`points` are the instructions of each function that may enter the runtime, in order."""
    links = {one: _links(module, places, one) for listed in points.values() for one in listed}
    calls: dict[SourceLine, set[SourceLine]] = defaultdict(set)
    for chain in links.values():
        for link in chain:
            calls[link.callee_place].add(link.call)
    tables: dict[tuple[_Link, ...], str] = {(): f"{module.pointer()} null"}
    for function, listed in points.items():
        chains = {
            one: tuple(link for link in links[one] if len(calls[link.callee_place]) > 1)
            for one in listed
        }
        if not any(chains.values()):
            continue
        outer = module.new_name()
        function.blocks[0].statements[0].before.insert(0, f"  {outer} = call i32 @ascsim_callers()")
        chains |= {one: () for one in function.statements() if one.opcode == "ret"}
        last = None
        for statement, links_here in chains.items():
            if links_here not in tables:
                tables[links_here] = _table(module, links_here)
            if (statement.block, links_here) != last:
                call = f"  call void @ascsim_called_through(i32 {outer}, {tables[links_here]})"
                statement.before.append(call)
            last = statement.block, links_here
        module.add("declare i32 @ascsim_callers() nounwind")
        module.add(f"declare void @ascsim_called_through(i32, {module.pointer()}) nounwind")


def _table(module: Module, chain: Sequence[_Link]) -> str:
    """An array of CallLink, as in sim/abi/instrumentation.h: outermost first, and then zeros."""
    kind = f"{{ {module.pointer()}, {module.pointer()}, i32 }}"
    rows = [
        f"{kind} {{ {module.string(link.callee)}, {site_arguments(module, link.call)} }}"
        for link in reversed(chain)
    ]
    listed = ", ".join([*rows, f"{kind} zeroinitializer"])
    return module.constant(f"[{len(rows) + 1} x {kind}]", f"[{listed}]")
