"""Writes a module's vector functions as __simd_vf__ functions, and the kernel's calls of them."""

from collections.abc import Iterator
from typing import cast

from ascsim._triton import control_flow_ops, device_ops, scalar_ops, view_ops
from ascsim._triton.ir import IrOperation
from ascsim._triton.registers import arithmetic_ops, cast_ops, mask_ops, memory_ops
from ascsim._triton.registers.library_calls import operation_behind
from ascsim._triton.registers.register_writer import RegisterHandler, RegisterWriter, element_of
from ascsim._triton.writer import Handler, KernelWriter, View

_VECTOR_FUNCTION = "hivm.vector_function"
_HEADER = "sim/ascendc/triton/registers.h"


def _same_bits(writer: RegisterWriter, operation: IrOperation) -> None:
    (source,), (result,) = operation.operands, operation.results
    if not writer.is_register(source):
        if writer.is_register(result):
            writer.refuse("a scalar that the vendor's compiler passes as a vector")
        view_ops.HANDLERS[operation.name](writer, operation)
    elif element_of(source.type) == element_of(result.type):
        writer.alias(result, source)
    else:
        seen_as = writer.register(source, writer.element_type(result))
        writer.listing.add(f"{writer.register(result)} = {seen_as};")


def _half_of_pair(writer: RegisterWriter, operation: IrOperation) -> None:
    pair = writer.scalar(operation.operands[0])
    half = operation.attributes["rawConstantIndices"][-1]
    writer.halves[operation.results[0]] = f"{pair}.reg[{half}]"


def _read_half(writer: RegisterWriter, operation: IrOperation) -> None:
    register = writer.register(operation.results[0])
    writer.listing.add(f"{register}.reg[0] = {writer.halves[operation.operands[0]]};")


def _write_half(writer: RegisterWriter, operation: IrOperation) -> None:
    value, pointer = operation.operands
    writer.listing.add(f"{writer.halves[pointer]} = {writer.register(value)}.reg[0];")


def _new_pair(writer: RegisterWriter, operation: IrOperation) -> None:
    writer.register(operation.results[0])


def _library_call(writer: RegisterWriter, call: IrOperation) -> None:
    operation = operation_behind(writer, call)
    if operation.name not in _ON_REGISTERS:
        writer.refuse(f"the vendor's routine {call.attributes['callee']}, which this line needs")
    _ON_REGISTERS[operation.name](writer, operation)


_ON_REGISTERS: dict[str, RegisterHandler] = {
    **{
        f"ave.hir.{name}": handler
        for module in (arithmetic_ops, cast_ops, mask_ops, memory_ops)
        for name, handler in module.HANDLERS.items()
    },
    "builtin.unrealized_conversion_cast": _same_bits,
    "vector.bitcast": _same_bits,
    "vector.shape_cast": _same_bits,
    "llvm.alloca": _new_pair,
    "llvm.getelementptr": _half_of_pair,
    "llvm.load": _read_half,
    "llvm.store": _write_half,
    "func.call": _library_call,
}
_INSIDE = {
    **scalar_ops.HANDLERS,
    **control_flow_ops.HANDLERS,
    **view_ops.HANDLERS,
    "annotation.mark": device_ops.HANDLERS["annotation.mark"],
    **cast(dict[str, Handler], _ON_REGISTERS),  # Only a RegisterWriter is given these.
}


def _functions_of(module: IrOperation) -> Iterator[IrOperation]:
    for operation in module.regions[0].operations:
        if operation.name == "func.func" and _VECTOR_FUNCTION in operation.attributes:
            yield operation


def _cpp_name(kernel: KernelWriter, symbol: str) -> str:
    return f"vector_function_{list(kernel.symbols).index(symbol)}"


def _write_function(writer: RegisterWriter, function: IrOperation) -> None:
    parameters = []

    def parameter(cpp_type: str) -> str:
        name = writer.new_name()
        parameters.append(f"{cpp_type} {name}")
        return name

    (body,), name = function.regions, _cpp_name(writer, function.attributes["sym_name"])
    writer.bind(body.arguments, parameter)
    for view in writer.values.values():
        if isinstance(view, View):
            steps = (
                f"({n} - 1) * {step}" for n, step in zip(view.sizes, view.strides, strict=True)
            )
            writer.extents[view.base] = " + ".join([view.offset, *steps, "1"])
    places = (operation.place for operation in reversed(list(function.walk())) if operation.place)
    writer.listing.place = function.place or next(places, writer.listing.place)
    with writer.listing.block(f"__simd_vf__ inline void {name}({', '.join(parameters)})"):
        writer.listing.add(f"triton::UbAccesses<{writer.accesses.count}> ub;")
        writer.write(body)


def write_all(kernel: KernelWriter, module: IrOperation) -> None:
    place = kernel.listing.place
    for function in _functions_of(module):
        if _HEADER not in kernel.listing.headers:
            kernel.listing.headers.add(_HEADER)
            kernel.listing.add("namespace Reg = AscendC::Reg;")
        _write_function(RegisterWriter(kernel, _INSIDE, module, function.regions[0]), function)
    kernel.listing.place = place


def _call(kernel: KernelWriter, operation: IrOperation) -> None:
    symbol = operation.attributes["callee"]
    if _VECTOR_FUNCTION not in kernel.symbols[symbol].attributes:
        device_ops.HANDLERS["func.call"](kernel, operation)
        return
    arguments = ", ".join(part for _, part in kernel.parts(operation.operands))
    kernel.listing.add(f"asc_vf_call<{_cpp_name(kernel, symbol)}>({arguments});")


def _set_control(kernel: KernelWriter, operation: IrOperation) -> None:
    bit, enable = operation.attributes["idx"], operation.attributes["enable"]
    kernel.listing.add(f"AscendC::SetCtrlSpr<{bit}, {bit}>({int(bool(enable))});")


# What a kernel for the 950 has besides.
HANDLERS: dict[str, Handler] = {"func.call": _call, "hivm.hir.set_ctrl": _set_control}
