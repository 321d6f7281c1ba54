"""Finds, in a unit's unoptimised IR, the user's functions that a device's compiler would build."""

import re
from functools import cached_property

from ..cpp.outline import outline
from ..cpp.tokens import Unit
from ..ir.device_code import reachable
from ..ir.module import Function, Module, Statement
from ..ir.places import Places
from ..ir.syntax import GLOBAL
from ..rewriting.qualifiers import DEVICE_ATTRIBUTE

_HEADER = re.compile(rf"^(?:define|declare) .*?({GLOBAL})\(.*\).* (#\d+)", re.MULTILINE)
_ALIAS = re.compile(rf"^({GLOBAL}) = [\w ]*alias .* ({GLOBAL})$", re.MULTILINE)
_IMPLICIT = re.compile(r"^!(\d+) = distinct !DISubprogram.*DIFlagArtificial", re.MULTILINE)
_LAMBDA = re.compile(r"Ul.*E\d*_|\$_\d")  # in a mangled name


class DeviceFunctions:
    """Those that are marked __aicore__, and those that they call and that need no mark."""

    def __init__(self, module: Module, places: Places, source: str) -> None:
        """`source` is the C++ that the module was made from."""
        self.module, self.places, self._source = module, places, source
        headers = "\n".join([module.top_level, *(one.header for one in module.functions.values())])
        self._marked = {
            name
            for name, group in _HEADER.findall(headers)
            if DEVICE_ATTRIBUTE in module.attribute_groups[group]
        }
        self._callees: dict[Function, list[str]] = {}
        self._aliases: dict[str, str] = dict(_ALIAS.findall(module.top_level))
        self._implicit = set(map(int, _IMPLICIT.findall(module.top_level)))
        marked = (one for one in module.functions.values() if one.name in self._marked)
        self.functions = reachable(module, filter(places.is_users, marked), self.device_callees)

    def callee_of(self, call: Statement) -> str:
        """A constructor may be called by another name."""
        return self._aliases.get(call.callee, call.callee)

    def device_callees(self, function: Function) -> list[str]:
        if function not in self._callees:
            calls = (statement for statement in function.statements() if statement.is_call)
            self._callees[function] = [
                name
                for name in dict.fromkeys(map(self.callee_of, calls))
                if (callee := self.module.functions.get(name)) and self.places.is_users(callee)
                if self.may_be_called(name)
            ]
        return self._callees[function]

    def may_be_called(self, name: str) -> bool:
        """Of a function that the user declared."""
        if name in self._marked:
            return True
        function = self.module.functions.get(name)
        if function is None or (frame := self.places.of_function(function)) is None:
            return False
        is_lambda = frame.function.startswith(("operator", "__invoke")) and _LAMBDA.search(name)
        is_implicit = function.subprogram in self._implicit
        return bool(is_lambda) or is_implicit or frame.function_place in self._for_both_sides

    @cached_property
    def _for_both_sides(self) -> set[tuple[str, int]]:
        """Where the names of constexpr functions and of defaulted members stand."""
        unit = Unit(self._source)
        return {
            unit.location(one.parameters - 1)
            for one in outline(unit)
            if one.parameters is not None
            if "constexpr" in unit.words[one.first : one.parameters]
            or unit.word(one.last - 1) == "default"
        }
