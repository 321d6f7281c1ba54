"""The loads and stores of registers and masks, and the barriers between them."""

from collections.abc import Sequence

from ascsim._triton.ir import IrOperation, IrValue
from ascsim._triton.registers.mask_ops import REGISTER_BITS, lane_bits
from ascsim._triton.registers.register_writer import RegisterHandler, RegisterWriter, bits_of

UNALIGNED = "ave.unaligned_ub_access"
LINEAR_OFFSET = "ascsim.linear_offset"  # the one index counts elements from the view's start
_BLOCK_BITS = 256
# What must be complete, and what waits for it, by the barrier's number.
_BARRIERS = ("ALL ALL", "STORE LOAD", "LOAD STORE", "STORE STORE")
_UNITS = (("VEC", "VEC"), ("VEC", "SCALAR"), ("SCALAR", "VEC"))


def _pointer(
    writer: RegisterWriter,
    operation: IrOperation,
    place: Sequence[IrValue],
    count: int | str | None,
    stored: IrValue | None = None,
) -> str:
    """`place` is a view and indices. Without a `count`, any later element may be meant."""
    memory, *indices = place
    view = writer.view(memory)
    strides = ("1",) if LINEAR_OFFSET in operation.attributes else view.strides
    steps = zip(map(writer.scalar, indices), strides, strict=True)
    terms = [view.offset, *(f"{index} * {stride}" for index, stride in steps if index != "0")]
    position = " + ".join(term for term in terms if term != "0") or "0"
    if count is None:
        count = f"{writer.extents[view.base]} - ({position})"
    call, arguments = "source", [str(writer.accesses.next()), view.base, position, str(count)]
    if stored:
        needed = sorted(writer.accesses.needed_by([stored]))
        call, arguments = "target", [*arguments, f"{{{', '.join(map(str, needed))}}}"]
    return f"ub.{call}<{writer.element_type(memory)}>({', '.join(arguments)})"


def _elements_moved(pattern: str, memory: IrValue) -> int:
    """By an access of all lanes."""
    if pattern.startswith(("BRC", "ONEPT")):
        return 1
    bits = bits_of(memory)
    if bits == 1:
        return REGISTER_BITS // 8
    shares = {"UNPK4": 4, "UNPK": 2, "PK4": 4, "PK": 2}.get(pattern.partition("_")[0], 1)
    registers = 2 if bits == 64 or "INTLV" in pattern else 1
    return registers * REGISTER_BITS // shares // bits


def _spelled(pattern: str) -> str:
    """As Ascend C has it."""
    for short, long in (("UNPK", "UNPACK"), ("PK", "PACK"), ("ONEPT", "FIRST_ELEMENT")):
        if pattern.startswith(short):
            return f"DIST_{long}{pattern.removeprefix(short)}"
    return f"DIST_{pattern}"


def _load(writer: RegisterWriter, operation: IrOperation) -> None:
    memory, pattern = operation.operands[0], operation.attributes["pattern"]
    is_unaligned = UNALIGNED in operation.attributes and not pattern.startswith("BRC")
    count = max(REGISTER_BITS // bits_of(memory) * is_unaligned, _elements_moved(pattern, memory))
    pointer = _pointer(writer, operation, operation.operands, count)
    arguments = *writer.registers(operation.results), pointer
    if bits_of(memory) == 1:
        call = "load_unaligned_mask" if is_unaligned else "load_mask"
        writer.call(f"triton::{call}<uint{lane_bits(operation)}_t>", *arguments)
    elif pattern == "BRC_B64":
        writer.call("triton::load_one", *arguments)
    elif is_unaligned:
        writer.call("Reg::Load", *arguments)
    else:
        modes = f"{writer.element_type(memory)}, Reg::LoadDist::{_spelled(pattern)}"
        writer.call(f"Reg::LoadAlign<{modes}>", *arguments)


def _store(writer: RegisterWriter, operation: IrOperation) -> None:
    *place, mask, value = operation.operands
    memory, pattern = place[0], operation.attributes.get("pattern") or ""
    count, most = writer.lane_counts.get(writer.register(mask)), _elements_moved(pattern, memory)
    if bits_of(memory) == 1:
        most //= lane_bits(operation) // 8
    touched = f"triton::lanes_within({count}, {most})" if count and bits_of(memory) > 1 else most
    arguments = _pointer(writer, operation, place, touched, value), writer.register(value)
    if bits_of(memory) == 1:
        writer.call(f"triton::store_mask<uint{lane_bits(operation)}_t>", *arguments)
    elif pattern == "ONEPT_B64":
        writer.call("Reg::Store", *arguments, "1")
    elif not pattern or (UNALIGNED in operation.attributes and not pattern.startswith("ONEPT")):
        writer.call("Reg::Store", *arguments, count or writer.refuse("this unaligned store"))
    else:
        distribution = _spelled(pattern.removesuffix("_B64") if "NORM" in pattern else pattern)
        modes = f"{writer.element_type(memory)}, Reg::StoreDist::{distribution}"
        writer.call(f"Reg::StoreAlign<{modes}>", *arguments, writer.register(mask))


def _store_blocks(writer: RegisterWriter, operation: IrOperation) -> None:
    *place, stride, mask, value = operation.operands
    memory = place[0]
    writer.call(
        f"Reg::StoreAlign<{writer.element_type(memory)}, Reg::DataCopyMode::DATA_BLOCK_COPY>",
        _pointer(writer, operation, place, None, value),
        writer.register(value),
        f"{writer.scalar(stride)} / {_BLOCK_BITS // bits_of(memory)}",
        writer.register(mask),
    )


def _index_type(memory: IrValue) -> str:
    return f"uint{max(bits_of(memory), 16)}_t"


def _gather(writer: RegisterWriter, operation: IrOperation) -> None:
    """Each byte is gathered into a lane of 16 bits."""
    (result,), (*place, offsets, mask) = operation.results, operation.operands
    memory = place[0]
    writer.call(
        "Reg::Gather",
        writer.register(result, "int16_t" if bits_of(memory) == 8 else None),
        _pointer(writer, operation, place, None),
        writer.register(offsets, _index_type(memory)),
        writer.register(mask),
    )


def _scatter(writer: RegisterWriter, operation: IrOperation) -> None:
    *place, offsets, mask, value = operation.operands
    writer.call(
        "Reg::Scatter",
        _pointer(writer, operation, place, None, value),
        writer.register(value),
        writer.register(offsets, _index_type(place[0])),
        writer.register(mask),
    )


def _barrier(writer: RegisterWriter, operation: IrOperation) -> None:
    units, accesses = divmod(int(writer.scalar(operation.operands[0])), len(_BARRIERS))
    # The other barriers order the scalar unit's own accesses, which keep their order anyway.
    if units < len(_UNITS):
        sides = zip(_UNITS[units], _BARRIERS[accesses].split(), strict=True)
        writer.call(f"Reg::LocalMemBar<{', '.join(f'Reg::MemType::{u}_{a}' for u, a in sides)}>")


HANDLERS: dict[str, RegisterHandler] = {
    "vload": _load,
    "masked_store": _store,
    "unaligned.masked.store": _store,
    "store_with_stride": _store_blocks,
    "vgather": _gather,
    "vscatter": _scatter,
    "membar": _barrier,
}
