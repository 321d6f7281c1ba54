"""The calls that device code may not make."""

import re
from collections.abc import Iterator

from ..c_library import is_in_c_library
from ..ir.device_code import reachable
from ..ir.module import Statement
from .device_functions import DeviceFunctions

_HEAP = re.compile(r"@(_Zn[wa]m(?!Pv)\w*|malloc|calloc|realloc|aligned_alloc|free)$")
_STANDARD = re.compile(r'@"?_Z(N[rVKRO]*)?(St|S[absiod]|9__gnu_cxx)')
# AscendC::Std has these too, or they are constants.
_STANDARD_ON_DEVICE = re.compile(
    r"5tuple|14numeric_limits|16initializer_list|17integral_constant|St(4move|7forward)I[^E]"
)
_DESTRUCTOR = re.compile(r'D[012]Ev"?$|@_Zd[la]')  # its constructor has had the warning
_RUNTIME = re.compile(r'@"?(llvm\.|__|ascsim_|_ZN?K?(6ascsim|7AscendC))')
_PLACEMENT_NEW = re.compile(r"@_Zn[wa]mPv")
_MATHEMATICS = re.compile(r"@llvm\.(\w+)\.f\d+$")  # as clang writes a call of expf
_NAME_LENGTH = re.compile(r"L?(\d+)")

# The device's compiler builds these in, for each type. Here they are the C library's.
BUILT_IN = re.compile(r"@(_ZSt\d)?(sqrt|l?l?abs|fabs)|@llvm\.(sqrt|fabs)\.")


def _name_of(device: DeviceFunctions, symbol: str) -> str:
    function = device.module.functions.get(symbol)
    if function and (frame := device.places.of_function(function)):
        return frame.function.partition("<")[0] or frame.function
    name = rest = symbol.strip('@"')
    rest = re.sub(r"^_ZN?K?(St)?", "", rest) if rest.startswith("_Z") else ""
    if length := _NAME_LENGTH.match(rest):
        name = rest[length.end() :][: int(length[1])]
    return name


def _is_virtual(call: Statement) -> bool:
    """Whether it calls an entry of a table that the object's first word points to."""
    step = call.block.function.definitions.get(call.callee)
    for opcode in ("load", "getelementptr", "load"):
        if step is None or step.opcode != opcode or not step.inputs:
            return False
        step = step.inputs[0]
    arguments = map(Statement.without_bitcasts, call.inputs)
    return step is not None and step.without_bitcasts() in arguments


def _objection(device: DeviceFunctions, call: Statement) -> str | None:
    symbol = device.callee_of(call)
    if not symbol.startswith("@"):
        return "device code cannot call a virtual function" if _is_virtual(call) else None
    if _HEAP.match(symbol):
        return "device code has no heap, so it cannot use new or malloc"
    if BUILT_IN.match(symbol):
        return None
    if (intrinsic := _MATHEMATICS.match(symbol)) and is_in_c_library(intrinsic[1]):
        return f"device code cannot use the standard library ('{intrinsic[1]}')"
    if _RUNTIME.match(symbol) or _PLACEMENT_NEW.match(symbol):
        return None
    function = device.module.functions.get(symbol)
    is_users = function is not None and device.places.is_users(function)
    if _STANDARD.match(symbol) and not is_users:
        if _STANDARD_ON_DEVICE.search(symbol) or _DESTRUCTOR.search(symbol):
            return None
        return f"device code cannot use the standard library ('{_name_of(device, symbol)}')"
    if function is None and is_in_c_library(symbol[1:]) and not device.may_be_called(symbol):
        return f"device code cannot use the standard library ('{symbol[1:]}')"
    if (function and not is_users) or symbol.startswith("@_Zd") or device.may_be_called(symbol):
        return None
    return f"device code calls '{_name_of(device, symbol)}', which is not marked __aicore__"


def forbidden_calls(device: DeviceFunctions) -> Iterator[tuple[Statement, str]]:
    for function in device.functions:
        for statement in function.statements():
            if statement.opcode == "store" and "@_ZTV" in statement.body:
                yield statement, "a class in device code cannot have virtual functions or bases"
            elif "@_ZTI" in statement.body and statement.opcode != "landingpad":
                yield statement, "device code cannot use typeid, dynamic_cast or throw"
            elif statement.is_call and (objection := _objection(device, statement)):
                yield statement, objection


def recursive_calls(device: DeviceFunctions) -> Iterator[tuple[Statement, str]]:
    below = {
        function.name: set(reachable(device.module, [function], device.device_callees))
        for function in device.functions
    }
    for function in device.functions:
        for call in function.statements():
            if call.is_call and function in below.get(callee := device.callee_of(call), ()):
                name = _name_of(device, callee)
                yield call, f"this call of '{name}' is recursive, which device code cannot be"
