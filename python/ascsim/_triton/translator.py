"""Translates the last IR of the vendor's compiler to one kernel in Ascend C."""

import re
from collections.abc import Mapping, Sequence

from ascsim._toolchain.errors import CompileError
from ascsim._triton import control_flow_ops, device_ops, scalar_ops, view_ops
from ascsim._triton.ir import IrOperation, MemRef, PythonLine
from ascsim._triton.ir_reader import read_ir
from ascsim._triton.listing import Listing
from ascsim._triton.translation import GRID, LOCKS, WORKSPACE, Translation
from ascsim._triton.writer import Handler, KernelWriter, View

_COMMON = scalar_ops.HANDLERS | control_flow_ops.HANDLERS | view_ops.HANDLERS | device_ops.HANDLERS
HANDLERS: dict[str, Mapping[str, Handler]] = {"dav-2201": _COMMON}  # by architecture


def _host_constant(functions: Sequence[IrOperation], kind: str) -> int:
    """The compiler tells its launcher a number through a function that returns it."""
    for function in functions:
        if function.attributes.get("hacc.host_func_type") == f"infer_{kind}_function":
            first, *rest = function.regions[0].operations
            if first.name != "arith.constant" or len(rest) != 1:
                raise CompileError(f"{function.place}: error: ascsim needs a constant {kind}")
            return int(first.attributes["value"])
    return 0


def _identifier(name: str) -> str:
    """The underscore keeps it apart from keywords, macros and the generated names."""
    return re.sub(r"[^\w]|[^ -~]", lambda found: f"u{ord(found[0]):x}", name) + "_"


def _parameters(
    writer: KernelWriter, entry: IrOperation, names: Sequence[str]
) -> dict[str, tuple[str, str]]:
    """Binds the function's arguments. Returns the C++ type and name of each that is passed."""
    own_names = iter([*names, *GRID])
    used = {operand for operation in entry.walk() for operand in operation.operands}
    arguments = entry.regions[0].arguments
    marks = entry.attributes.get("arg_attrs") or [{}] * len(arguments)
    parameters = {}
    for argument, marked in zip(arguments, marks, strict=True):
        role = marked.get("hacc.arg_type")
        name = (
            {"sync_block_lock": LOCKS, "workspace": WORKSPACE}.get(role)
            if role
            else next(own_names)
        )
        if name is None or (role and argument not in used):
            continue
        variable = name.replace(" ", "_") if " " in name else _identifier(name)
        if isinstance(argument.type, MemRef):
            parameters[name] = "GM_ADDR", variable
            writer.values[argument] = View(variable, "0", ("0",), ("1",))
        else:
            parameters[name] = writer.cpp_type(argument.type), variable
            writer.values[argument] = variable
    return parameters


def translate(text: str, arch: str, names: Sequence[str]) -> Translation:
    """`names` are those of the kernel's arguments that did not become constants.

    Raises CompileError, with the Python line, for what ascsim lacks.
    """
    module = read_ir(text)
    functions = [one for one in module.regions[0].operations if one.name == "func.func"]
    entries = [one for one in functions if "hacc.entry" in one.attributes]
    if not entries:
        raise CompileError("error: the vendor's IR holds no kernel")
    entry = entries[0]
    listing = Listing(entry.place or PythonLine("kernel", 1))
    writer = KernelWriter(listing, HANDLERS[arch], module)
    for operation in module.walk():
        if operation.attributes.get("callee", "").startswith("mma_tile"):
            listing.place = operation.place or listing.place
            writer.refuse("tl.dot, which needs the cube")
    parameters = _parameters(writer, entry, names)
    name = "triton_" + _identifier(entry.attributes["sym_name"])[:-1]
    signature = ", ".join(" ".join(parameter) for parameter in parameters.values())
    listing.headers |= {"sim/abi/equal_writes.h", "sim/ascendc/triton/arith.h"}
    listing.add("namespace triton = ascsim::triton;")
    listing.add("namespace arith = triton::arith;")
    with listing.block(f"__global__ __vector__ void {name}({signature})"):
        listing.add("ascsim::abi::allow_equal_writes();")
        writer.write(entry.regions[0])
    cores = re.search(r'"VECTOR_CORE_COUNT", (\d+)', str(module.attributes))
    return Translation(
        function=name,
        source=listing.for_compiler(),
        readable_source=listing.for_reader(),
        parameters=list(parameters),
        workspace_bytes=_host_constant(functions, "workspace_shape"),
        lock_count=_host_constant(functions, "sync_block_lock_num"),
        lock_value=_host_constant(functions, "sync_block_lock_init"),
        core_count=int(cores[1]) if cores else 0,
        reads_addresses=writer.reads_addresses,
    )
