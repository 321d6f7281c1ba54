"""Finds the code that may run on the device, and the parts of it that vector functions are."""

import re
from collections.abc import Callable, Iterable, Mapping

from ..rewriting.qualifiers import DEVICE_ATTRIBUTE
from .control_flow import ControlFlow
from .module import Function, Module, Statement
from .syntax import GLOBAL

_ENTER = "@_ZN6ascsim3abi3reg14enter_function"
_LEAVE = "@_ZN6ascsim3abi3reg14leave_function"
_NOTE_COMPILER = "@_ZN6ascsim3abi13note_compiler"  # each launch's entry calls it
_NOT_EXPORTED = re.compile(r"define (linkonce|internal|private|available_externally)")
_VARIABLE_OR_ALIAS = re.compile(rf"\n({GLOBAL}) = (.*@.*)")


def is_marked(module: Module, function: Function) -> bool:
    """With __aicore__ or __global__."""
    return DEVICE_ATTRIBUTE in module.attributes_of(function)


def is_exported(function: Function) -> bool:
    return not _NOT_EXPORTED.match(function.header)


def _starts_launch(function: Function) -> bool:
    return any(name.startswith(_NOTE_COMPILER) for name in function.references())


def device_functions(module: Module) -> list[Function]:
    """Those that a launch, or a kernel in another file, may lead to."""
    entry_points = (
        function
        for function in module.functions.values()
        if _starts_launch(function) or (is_marked(module, function) and is_exported(function))
    )
    return reached_from(module, entry_points)


def kernels_launched_from(module: Module, roots: Iterable[Function]) -> list[Function]:
    starts = filter(_starts_launch, reached_from(module, roots))
    path = reachable(module, starts, lambda one: [] if is_marked(module, one) else one.references())
    return [function for function in path if is_marked(module, function)]


def reached_from(module: Module, roots: Iterable[Function]) -> list[Function]:
    """The roots and all that they lead to, through calls, pointers and vtables."""
    variables = dict(_VARIABLE_OR_ALIAS.findall(module.top_level))

    def named_by(function: Function) -> list[str]:
        names = list(function.references())
        for name in names:  # the list grows meanwhile
            names += re.findall(GLOBAL, variables.pop(name, ""))
        return names

    return reachable(module, roots, named_by)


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


def scalar_functions(module: Module, vector: Mapping[Function, set[Statement]]) -> list[Function]:
    """Of the device's functions, those that are not called from vector functions alone.

    `vector` has what in_vector_functions() gives for each of the device's functions.
    """
    names = {function.name for function in vector}
    called = {one.callee for function in vector for one in function.statements()}

    def scalar_callees(caller: Function) -> list[str]:
        calls = (one for one in caller.statements() if one.callee in names)
        return [call.callee for call in calls if call not in vector[caller]]

    return reachable(module, (one for one in vector if one.name not in called), scalar_callees)
