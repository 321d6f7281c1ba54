"""Reads a unit's unoptimised IR, in which each instruction still stands for what was written."""

from ..ir.module import Module
from ..ir.narrowed_fields import note_assignments, without_checks
from ..ir.passes import PlacesOf
from ..ir.places import SourceLine
from .address_spaces import mixed_address_spaces
from .calls import forbidden_calls, recursive_calls
from .device_functions import DeviceFunctions
from .doubles import double_arithmetic

_RULES = (forbidden_calls, recursive_calls, mixed_address_spaces, double_arithmetic)


def _warnings(device: DeviceFunctions) -> str:
    warnings: dict[tuple[SourceLine, str], str] = {}
    for rule in _RULES:
        for statement, message in rule(device):
            place = device.places.own_line(statement.location)
            if place is not None and place.line:
                # One line may use the standard library in many calls. The last is the outermost.
                warnings[place, message.partition(" ('")[0]] = message
    return "".join(
        f"{file}:{line}: warning: {message}\n"
        for ((file, line), _), message in sorted(warnings.items())
    )


def examine(code: str, source: str, places_of: PlacesOf) -> tuple[str, str]:
    """Returns the IR with its narrowed fields noted, and warnings as a compiler prints them.

    `source` is the C++ that `code` was made from.
    """
    module = Module(code)
    places = places_of(module)
    warnings = _warnings(DeviceFunctions(module, places, source))
    note_assignments(module, places)
    return without_checks(module.text()), warnings
