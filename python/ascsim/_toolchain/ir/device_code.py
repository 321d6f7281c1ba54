"""Finds the code that may run on the device, and the parts of it that vector functions are."""

import re
from collections.abc import Callable, Iterable

from .control_flow import ControlFlow
from .module import Function, Module, Statement
from .syntax import GLOBAL

_ENTER = "@_ZN6ascsim3abi3reg14enter_function"
_LEAVE = "@_ZN6ascsim3abi3reg14leave_function"
_NOT_EXPORTED = re.compile(r"define (linkonce|internal|private|available_externally)")
_VARIABLE_OR_ALIAS = re.compile(r"^@.*? = (.*)", re.MULTILINE)


def entry_points(module: Module) -> list[Function]:
    """The functions that a launch, or a kernel in another file, may call."""
    taken = set(re.findall(GLOBAL, "\n".join(_VARIABLE_OR_ALIAS.findall(module.top_level))))
    for function in module.functions.values():
        taken.update(function.addresses_taken())
    return [
        function
        for name, function in module.functions.items()
        if name in taken or not (name == "@main" or _NOT_EXPORTED.match(function.header))
    ]


def reachable(
    module: Module, roots: Iterable[Function], callees: Callable[[Function], Iterable[str]]
) -> list[Function]:
    found = {root.name: root for root in roots}
    pending = list(found.values())
    while pending:
        for name in callees(pending.pop()):
            if name in module.functions and name not in found:
                found[name] = module.functions[name]
                pending.append(found[name])
    return list(found.values())


def in_vector_functions(flow: ControlFlow) -> set[Statement]:
    """The instructions that follow the start of a vector function, up to its end."""
    inside, depths = set(), {flow.order[0]: 0}
    for block in flow.order:
        depth = depths[block]
        for statement in block.statements:
            if depth > 0:
                inside.add(statement)
            depth += statement.callee.startswith(_ENTER) - statement.callee.startswith(_LEAVE)
        for successor in block.successors:
            depths.setdefault(successor, depth)
    return inside
