"""Reads a unit's unoptimised IR, in which each instruction still stands for what was written."""

from ..ir.module import Module
from ..ir.places import Places, SourceLine
from .address_spaces import mixed_address_spaces
from .calls import forbidden_calls, recursive_calls
from .device_functions import DeviceFunctions
from .doubles import double_arithmetic

_RULES = (forbidden_calls, recursive_calls, mixed_address_spaces, double_arithmetic)


def examine(module: Module, places: Places, source: str) -> str:
    """Returns warnings as a compiler prints them. The module was made from the C++ `source`."""
    device = DeviceFunctions(module, places, source)
    warnings: dict[tuple[SourceLine, str], str] = {}
    for rule in _RULES:
        for statement, message in rule(device):
            place = places.own_line(statement.location)
            if place is not None and place.line:
                # One line may use the standard library in many calls. The last is the outermost.
                warnings[place, message.partition(" ('")[0]] = message
    return "".join(
        f"{file}:{line}: warning: {message}\n"
        for ((file, line), _), message in sorted(warnings.items())
    )
