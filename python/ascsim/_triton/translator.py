"""Translates the last IR of the vendor's compiler to one kernel in Ascend C."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext

from ascsim._toolchain.errors import CompileError
from ascsim._triton import constant_tables, control_flow_ops, device_ops, scalar_ops, view_ops
from ascsim._triton.dropped_masks import unmasked_lines
from ascsim._triton.ir import IrOperation, IrValue, MemRef, PythonLine
from ascsim._triton.ir_reader import read_ir
from ascsim._triton.listing import CppListing
from ascsim._triton.redundant_cores import has_redundant_core
from ascsim._triton.registers import vector_functions
from ascsim._triton.translation import GRID, LOCKS, WORKSPACE, Translation
from ascsim._triton.ub_map import declare_ub_buffers
from ascsim._triton.writer import Handler, KernelWriter, View

_COMMON = scalar_ops.HANDLERS | control_flow_ops.HANDLERS | view_ops.HANDLERS | device_ops.HANDLERS
HANDLERS: dict[str, Mapping[str, Handler]] = {  # by architecture
    "dav-2201": _COMMON,
    "dav-3510": _COMMON | vector_functions.HANDLERS | constant_tables.HANDLERS,
}
_ADDED_ARGUMENTS = {"sync_block_lock": LOCKS, "workspace": WORKSPACE}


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


def _named_arguments(entry: IrOperation, names: Sequence[str]) -> Iterator[tuple[str, IrValue]]:
    """Of the arguments that the compiler has added, only those that are used."""
    own_names = iter([*names, *GRID])
    used = {operand for operation in entry.walk() for operand in operation.operands}
    arguments = entry.regions[0].arguments
    marks = entry.attributes.get("arg_attrs") or [{}] * len(arguments)
    for argument, marked in zip(arguments, marks, strict=True):
        if (role := marked.get("hacc.arg_type")) is None:
            yield next(own_names), argument
        elif role in _ADDED_ARGUMENTS and argument in used:
            yield _ADDED_ARGUMENTS[role], argument


def _bind_parameters(
    writer: KernelWriter, entries: Sequence[IrOperation], names: Sequence[str]
) -> dict[str, str]:
    """Returns the C++ declaration of each, by name."""
    declarations = {}
    for name, argument in (one for entry in entries for one in _named_arguments(entry, names)):
        variable = name.replace(" ", "_") if " " in name else _identifier(name)
        if isinstance(argument.type, MemRef):
            declarations[name] = f"GM_ADDR {variable}"
            writer.values[argument] = View(variable, "0", ("0",), ("1",))
        else:
            declarations[name] = f"{writer.cpp_type(argument.type)} {variable}"
            writer.values[argument] = variable
    return declarations


def _packed_bytes(arguments: Sequence[IrValue]) -> int:
    """A pointer takes 8 bytes, and any other argument at least 4. Each is aligned to its size."""
    end = 0
    for argument in arguments:
        size = 8 if isinstance(argument.type, MemRef) or argument.type.endswith("64") else 4
        end += -end % size + size
    return end


def _core_kind(entry: IrOperation) -> str:
    return "AIC" if entry.attributes.get("hivm.func_core_type") == "AIC" else "AIV"


def _qualifier(entries: Sequence[IrOperation], task_type: int) -> str:
    """The last digit of the task's type counts the vector cores that go with a cube core."""
    if len(entries) > 1:
        return f"__mix__(1, {task_type % 10})"
    return "__cube__" if _core_kind(entries[0]) == "AIC" else "__vector__"


def translate(text: str, arch: str, names: Sequence[str], dropped_masks: str = "") -> Translation:
    """`names` are those of the kernel's arguments that did not become constants.

    `dropped_masks` is the IR that the function of that name gives.
    Raises CompileError, with the Python line, for what ascsim lacks.
    """
    module = read_ir(text)
    functions = [one for one in module.regions[0].operations if one.name == "func.func"]
    # A kernel that uses both kinds of core has a function for each.
    entries = [one for one in functions if "hacc.entry" in one.attributes]
    if not entries:
        raise CompileError("error: the vendor's IR holds no kernel")
    listing = CppListing(entries[0].place or PythonLine("kernel", 1))
    writer = KernelWriter(listing, HANDLERS[arch], module)
    if dropped_masks:
        writer.unmasked_lines = unmasked_lines(read_ir(dropped_masks), module)
    parameters = _bind_parameters(writer, entries, names)
    name = re.sub(
        "(_mix_ai[cv])?_$", "", f"triton_{_identifier(entries[0].attributes['sym_name'])}"
    )
    qualifier = _qualifier(entries, _host_constant(functions, "task_type"))
    listing.headers |= {"sim/abi/equal_writes.h", "sim/ascendc/triton/arith.h"}
    listing.add("namespace triton = ascsim::triton;")
    listing.add("namespace arith = triton::arith;")
    constant_tables.declare_tables(writer, module)
    vector_functions.write_all(writer, module)
    with listing.block(f"__global__ {qualifier} void {name}({', '.join(parameters.values())})"):
        listing.add("ascsim::abi::allow_equal_writes();")
        if arch == "dav-3510":  # Its IR resets no modes, and Triton has no way to.
            listing.add("AscendC::InitSocState();")
        for entry in entries:
            on_its_cores = listing.block(f"if ASCEND_IS_{_core_kind(entry)}")
            with on_its_cores if len(entries) > 1 else nullcontext():
                declare_ub_buffers(listing, entry)
                if has_redundant_core(entry):
                    listing.headers.add("sim/abi/unused_loads.h")
                    listing.add("ascsim::abi::use_only_first_cores_loads();")
                writer.write(entry.regions[0])
    kind = "VECTOR" if qualifier == "__vector__" else "CUBE"
    cores = re.search(rf'"{kind}_CORE_COUNT", (\d+)', str(module.attributes))
    return Translation(
        function=name,
        source=listing.for_compiler(),
        readable_source=listing.for_reader(),
        parameters=list(parameters),
        argument_bytes=_packed_bytes(entries[0].regions[0].arguments),
        workspace_bytes=_host_constant(functions, "workspace_shape"),
        lock_count=_host_constant(functions, "sync_block_lock_num"),
        lock_value=_host_constant(functions, "sync_block_lock_init"),
        core_count=int(cores[1]) if cores else 0,
        reads_addresses=writer.reads_addresses,
    )
