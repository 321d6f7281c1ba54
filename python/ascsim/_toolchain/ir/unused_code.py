"""Lets the optimiser remove the functions that a library will never run, before it works on them.

Only their linkage changes, so a function stays if anything still refers to it.
"""

import re
from collections.abc import Iterable

from ..product import Use
from .device_code import is_exported, is_marked, kernels_launched_from, reached_from
from .inlining import is_always_inlined
from .module import Function, Module
from .syntax import GLOBAL

_ENTRY_TABLE = re.compile(r"\n@ascsim_entries = .*")  # rewriting/exports.py writes these two
_DESCRIBE = "@ascsim_describe"
_STATIC_VARIABLE = re.compile(rf"\n({GLOBAL}) = internal [\w() ]*?global ")
_LINKAGE = re.compile(r"^define (?:weak(?:_odr)? )?")


def drop_unused(module: Module, use: Use) -> None:
    exported = list(filter(is_exported, module.functions.values()))
    if use is Use.STRUCT:
        _allow_removal(function for function in exported if function.name != _DESCRIBE)
    elif use is Use.KERNELS:
        marked = (function for function in exported if is_marked(module, function))
        kept = set(reached_from(module, [*marked, *_entries(module)]))
        on_host = [function for function in exported if function not in kept]
        if on_host and not _shapes_kernels(module, on_host, kept):
            _allow_removal(on_host)


def drop_inlined_kernels(module: Module, use: Use) -> None:
    """A kernel that is inlined into its launches needs no copy of its own."""
    if use is not Use.PROGRAM:
        roots = [*filter(is_exported, module.functions.values()), *_entries(module)]
        _allow_removal(filter(is_always_inlined, kernels_launched_from(module, roots)))


def _entries(module: Module) -> list[Function]:
    names = re.findall(GLOBAL, "".join(_ENTRY_TABLE.findall(module.top_level)))
    return [module.functions[name] for name in names if name in module.functions]


def _shapes_kernels(module: Module, on_host: list[Function], kept: set[Function]) -> bool:
    """Whether the kernels might be built in another way if the host functions were gone.

    The optimiser takes all uses of a static function or variable into account. And ascsim tracks
    the callers of a function if it has several, even in kernels that only host code instantiates.
    """
    statics = {one.name for one in kept if one.header.startswith("define internal")}
    variables = set(_STATIC_VARIABLE.findall(module.top_level))
    statics |= variables.intersection(name for one in kept for name in one.references())
    return any(
        is_marked(module, function) or not statics.isdisjoint(function.references())
        for function in set(reached_from(module, on_host)).difference(kept)
    )


def _allow_removal(functions: Iterable[Function]) -> None:
    for function in filter(is_exported, functions):
        function.header = _LINKAGE.sub("define linkonce_odr ", function.header)
