"""Tells the runtime of each load and store that may reach UB or GM, just before it happens."""

import re

from .addresses import Addresses, Storage, accessed_pointer
from .module import Function, Module, Statement
from .origins import origin_as_integer
from .places import Places, site_arguments
from .syntax import Operand

# These copy a launch's arguments from host memory, which a kernel itself must not read.
_LAUNCH_HEADERS = ("/sim/ascendc/launch.h", "/sim/ascendc/reflection.h")
_COPIES = ("memcpy", "memmove")


def _block_function(statement: Statement) -> str:
    """Which of memcpy, memmove and memset it calls, if any."""
    name = statement.callee.removeprefix("@").removeprefix("llvm.").partition(".")[0]
    return name if name in (*_COPIES, "memset") else ""


def _accesses(module: Module, statement: Statement) -> list[tuple[str, Operand, str]]:
    """Each with the runtime's hook, its pointer and its size in bytes."""
    if name := _block_function(statement):
        target, source, length = statement.operands[:3]
        reads = [("read", source, length.value)] if name in _COPIES else []
        return [*reads, ("write", target, length.value)]
    pointer = accessed_pointer(statement)
    if pointer is None:
        return []
    if statement.opcode == "load":
        return [("read", pointer, module.size_of(statement.operands[0].text))]
    if statement.opcode == "store":
        return [("write", pointer, module.size_of(statement.operands[0].type))]
    size = module.size_of(statement.operands[1].type)
    return [("read", pointer, size), ("write", pointer, size)]


def _alignment(statement: Statement) -> str:
    """What a load or a store of a number takes for granted. A copy of bytes needs none."""
    found = None if statement.is_call else re.search(r", align (\d+)", statement.body)
    return found[1] if found else "1"


def _read_from(statement: Statement, pointer: Operand, instead: str) -> None:
    """The source is the last pointer of a load or a copy."""
    *_, use = re.finditer(rf"{re.escape(pointer.value)}(?![-\w.$*])", statement.text)
    statement.text = statement.text[: use.start()] + instead + statement.text[use.end() :]


def _hook(
    module: Module, statement: Statement, access: tuple[str, Operand, str], site: str
) -> list[str]:
    hook, pointer, size = access
    typed = f"{pointer.type} {pointer.value}" if pointer.is_local else pointer.text
    address, origin, given, instead = (module.new_name() for _ in range(4))
    result = "i64" if hook == "read" else "void"
    parameters = f"i64, i64, i64, i32, {module.pointer()}, i32"
    module.add(f"declare {result} @ascsim_{hook}({parameters}) nounwind")
    arguments = f"i64 {address}, i64 {size}, i64 {origin}, i32 {_alignment(statement)}, {site}"
    call = f"call {result} @ascsim_{hook}({arguments})"
    lines = [
        f"  {address} = ptrtoint {typed} to i64",
        f"  {origin} = {origin_as_integer(statement.block.function, pointer)}",
    ]
    lines.append(f"  {given} = {call}" if hook == "read" else f"  {call}")
    if hook == "read" and pointer.is_local and (statement.is_call or statement.opcode == "load"):
        lines.append(f"  {instead} = inttoptr i64 {given} to {pointer.type}")
        _read_from(statement, pointer, instead)
    return lines


def hook_accesses(
    module: Module, places: Places, function: Function, addresses: Addresses
) -> dict[Statement, list[str]]:
    """The instructions to put before each access."""
    hooks: dict[Statement, list[str]] = {}
    nearest = None
    for statement in function.statements():
        frames = places.frames(statement.location)
        nearest = places.nearest_line(statement.location) or nearest
        if frames and frames[0].place.file.endswith(_LAUNCH_HEADERS):
            continue
        for hook, pointer, size in _accesses(module, statement):
            is_fixed_block = statement.is_call and not pointer.is_local  # such as a null pointer
            if is_fixed_block or addresses.of(pointer).storage is Storage.PRIVATE:
                continue
            site = site_arguments(module, nearest)
            lines = _hook(module, statement, (hook, pointer, size), site)
            hooks.setdefault(statement, []).append("\n".join(lines))
    return hooks
