"""Translates the operations that make views, most of which need no statement, and that use one."""

from collections.abc import Iterable

from ascsim._triton.ir import DYNAMIC, IrOperation, IrValue, MemRef
from ascsim._triton.scalar_ops import arith_call
from ascsim._triton.writer import Handler, KernelWriter, View

VIEW_HEADER = "sim/ascendc/triton/view.h"


def _memref(value: IrValue) -> MemRef:
    assert isinstance(value.type, MemRef)
    return value.type


def _sum(writer: KernelWriter, a: str, b: str) -> str:
    return a if b == "0" else b if a == "0" else arith_call(writer, "addi", ["int64_t"], [a, b])


def _product(writer: KernelWriter, a: str, b: str) -> str:
    if "0" in (a, b):
        return "0"
    return a if b == "1" else b if a == "1" else arith_call(writer, "muli", ["int64_t"], [a, b])


def _filled(writer: KernelWriter, known: Iterable[int | None], rest: list[IrValue]) -> list[str]:
    """The operands give, in order, the numbers that are not known."""
    given = map(writer.scalar, rest)
    return [next(given) if number in (None, DYNAMIC) else str(number) for number in known]


def _place_buffer(writer: KernelWriter, result: IrValue, base: str, sizes: list[IrValue]) -> None:
    memref = _memref(result)
    filled, strides, stride = _filled(writer, memref.sizes, sizes), [], "1"
    for size, known in zip(reversed(filled), reversed(memref.strides), strict=True):
        strides.append(stride := stride if known is None else str(known))
        stride = _product(writer, stride, size)
    writer.values[result] = View(base, str(memref.offset or 0), (*filled,), (*reversed(strides),))


def _pointer_cast(writer: KernelWriter, operation: IrOperation) -> None:
    (result,), (addresses, sizes) = operation.results, operation.operand_groups()
    if len(addresses) != 1:
        writer.refuse("a buffer that the vendor's compiler left with several addresses")
    base = writer.scalar(addresses[0])
    if _memref(result).space == "gm":
        writer.reads_addresses = True
        base = writer.constant("GM_ADDR", f"reinterpret_cast<GM_ADDR>(int64_t{{{base}}})")
    _place_buffer(writer, result, base, sizes)


def _byte_view(writer: KernelWriter, operation: IrOperation) -> None:
    source, shift, *sizes = operation.operands
    base = f"({writer.view(source).base} + {writer.scalar(shift)})"
    _place_buffer(writer, operation.results[0], base, sizes)


def _reinterpret(writer: KernelWriter, operation: IrOperation) -> None:
    (source,), *dynamic = operation.operand_groups()
    static = (operation.attributes[f"static_{name}"] for name in ("offsets", "sizes", "strides"))
    (offset,), sizes, strides = (
        _filled(writer, *pair) for pair in zip(static, dynamic, strict=True)
    )
    base = writer.view(source).base
    writer.values[operation.results[0]] = View(base, offset, (*sizes,), (*strides,))


def _same_value(writer: KernelWriter, operation: IrOperation) -> None:
    writer.values[operation.results[0]] = writer.values[operation.operands[0]]


def _other_type(writer: KernelWriter, operation: IrOperation) -> None:
    """A view with other elements, or an integer with a sign, in place of one without."""
    (source,), (result,) = operation.operands, operation.results
    match source.type, result.type:
        case MemRef(sizes=before), MemRef(sizes=after) if len(before) == len(after):
            _same_value(writer, operation)
        case str(before), str(after) if before.lstrip("u") == after.lstrip("u"):
            writer.define(result, writer.scalar(source))
        case _:
            writer.refuse(f"a conversion from {source.type} to {result.type}")


def _metadata(writer: KernelWriter, operation: IrOperation) -> None:
    base, *numbers = writer.view(operation.operands[0]).parts()
    parts: list[str | View] = [View(base, "0", (), ()), *numbers]
    writer.values.update(zip(operation.results, parts, strict=True))


def _size(writer: KernelWriter, operation: IrOperation) -> None:
    source, axis = operation.operands
    if not writer.scalar(axis).isdecimal():
        writer.refuse("the size of an axis that is chosen at run time")
    writer.values[operation.results[0]] = writer.view(source).sizes[int(writer.scalar(axis))]


def _address(writer: KernelWriter, operation: IrOperation) -> None:
    writer.define(operation.results[0], f"(int64_t){writer.view(operation.operands[0]).base}")


def _element(writer: KernelWriter, source: IrValue, indices: list[IrValue]) -> str:
    """The first arguments of read() and write()."""
    if (space := _memref(source).space) not in ("gm", "ub"):
        writer.refuse(f"a scalar access to the memory '{space}'")
    writer.listing.headers.add(VIEW_HEADER)
    view = writer.view(source)
    position = view.offset
    for index, stride in zip(indices, view.strides, strict=True):
        position = _sum(writer, position, _product(writer, writer.scalar(index), stride))
    return f"{view.base if space == 'gm' else f'int64_t{{{view.base}}}'}, {position}"


def _provenance(writer: KernelWriter) -> str:
    return f", &{writer.provenance}" if writer.provenance else ""


def _load(writer: KernelWriter, operation: IrOperation) -> None:
    (source, *indices), (result,) = operation.operands, operation.results
    element, read = _element(writer, source, indices), "read"
    if _memref(source).space == "gm" and writer.listing.place in writer.unmasked_lines:
        writer.listing.headers.add("sim/ascendc/triton/unmasked.h")
        read = "read_unmasked"
    writer.define(
        result, f"triton::{read}<{writer.cpp_type(result.type)}>({element}{_provenance(writer)})"
    )


def _store(writer: KernelWriter, operation: IrOperation) -> None:
    value, target, *indices = operation.operands
    arguments = f"{_element(writer, target, indices)}, {writer.scalar(value)}{_provenance(writer)}"
    writer.listing.add(f"triton::write<{writer.cpp_type(value.type)}>({arguments});")


HANDLERS: dict[str, Handler] = {
    "hivm.hir.pointer_cast": _pointer_cast,
    "memref.view": _byte_view,
    "memref.reinterpret_cast": _reinterpret,
    "memref.cast": _same_value,
    "memref.memory_space_cast": _same_value,
    "hivm.hir.bitcast": _other_type,
    "builtin.unrealized_conversion_cast": _other_type,
    "memref.extract_strided_metadata": _metadata,
    "memref.dim": _size,
    "memref.extract_aligned_pointer_as_index": _address,
    "memref.load": _load,
    "memref.store": _store,
}
