"""Tells the runtime of each load and store that may reach UB or GM, just before it happens."""

from .addresses import Addresses, Storage, accessed_pointer
from .module import Function, Module, Statement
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
            typed = f"{pointer.type} {pointer.value}" if pointer.is_local else pointer.text
            address = module.new_name()
            module.add(f"declare void @ascsim_{hook}(i64, i64, {module.pointer()}, i32) nounwind")
            site = site_arguments(module, nearest)
            hooks.setdefault(statement, []).append(
                f"  {address} = ptrtoint {typed} to i64\n"
                f"  call void @ascsim_{hook}(i64 {address}, i64 {size}, {site})"
            )
    return hooks
