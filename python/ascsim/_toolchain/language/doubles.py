"""Arithmetic in double, for which the scalar unit has no instructions."""

from collections.abc import Iterator

from ..ir.module import Statement
from .calls import BUILT_IN
from .device_functions import DeviceFunctions

# A conversion to double is left out, since printf makes one of every float.
_COMPUTING = ("fadd", "fsub", "fmul", "fdiv", "frem", "fcmp", "fptrunc", "fptosi", "fptoui")


def _is_float_on_device(statement: Statement) -> bool:
    """`sqrt(x) * y` is a double only because the C library's sqrt is."""
    if statement.is_call:
        return BUILT_IN.match(statement.callee) is not None
    return statement.opcode in (*_COMPUTING, "fneg") and any(
        map(_is_float_on_device, statement.inputs)
    )


def double_arithmetic(device: DeviceFunctions) -> Iterator[tuple[Statement, str]]:
    message = "device code cannot compute in double; use float, and write constants as 0.5f"
    for function in device.functions:
        for one in function.statements():
            if one.opcode in _COMPUTING and "double " in one.body and not _is_float_on_device(one):
                yield one, message
