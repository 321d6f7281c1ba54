"""The operations that make masks. A mask has a bit for each byte of a register."""

import re

from ascsim._triton.ir import IrOperation
from ascsim._triton.registers.register_writer import RegisterHandler, RegisterWriter

REGISTER_BITS = 2048


def lane_bits(operation: IrOperation) -> int:
    """The width of the lanes that the operation's mask is for."""
    given = operation.attributes
    stated = re.fullmatch(r"pb(\d+)", given.get("functionType") or "")
    bits = int(stated[1]) if stated else given.get("element_alignment_bit_width", -1)
    return min(bits, 32) if bits >= 8 else 8


def _pattern(writer: RegisterWriter, operation: IrOperation) -> None:
    (mask,), pattern = operation.results, operation.attributes["pattern"]
    bits = lane_bits(operation)
    name = writer.register(mask)
    writer.listing.add(f"{name} = Reg::CreateMask<uint{bits}_t, Reg::MaskPattern::{pattern}>();")
    lanes = REGISTER_BITS // bits
    counts = {"ALL": lanes, "H": lanes // 2, "Q": lanes // 4, "ALLF": 0}
    if pattern in counts or pattern.startswith("VL"):
        writer.lane_counts[name] = str(counts[pattern] if pattern in counts else pattern[2:])


def _prefix(writer: RegisterWriter, operation: IrOperation, count: str) -> str:
    """Selects the first `count` lanes. Returns the variable that says how many are left over."""
    name = writer.register(operation.results[0])
    bits, left = lane_bits(operation), writer.new_name()
    writer.lane_counts[name] = f"triton::lanes_within({count}, {REGISTER_BITS // bits})"
    writer.listing.add(f"uint32_t {left} = triton::lanes_within({count}, UINT32_MAX);")
    writer.listing.add(f"{name} = Reg::UpdateMask<uint{bits}_t>({left});")
    return left


def _first_lanes(writer: RegisterWriter, operation: IrOperation) -> None:
    left = _prefix(writer, operation, writer.scalar(operation.operands[0]))
    writer.values[operation.results[1]] = f"int64_t{{{left}}}"


def _lanes_before_the_end(writer: RegisterWriter, operation: IrOperation) -> None:
    start, end = map(writer.scalar, operation.operands)
    lanes = REGISTER_BITS // lane_bits(operation)
    _prefix(writer, operation, f"{end} - {start} / {lanes} * {lanes}")


def _change_width(writer: RegisterWriter, operation: IrOperation) -> None:
    mode = operation.attributes["preg_cast_mode"]
    call = "Reg::UnPack" if mode.startswith("UN") else "Reg::Pack"
    result, source = writer.registers(operation.results + operation.operands)
    writer.call(call, result, source)
    if "PK4" in mode:
        writer.call(call, result, result)
    if source in writer.lane_counts:
        writer.lane_counts[result] = writer.lane_counts[source]


HANDLERS: dict[str, RegisterHandler] = {
    "pge": _pattern,
    "plt": _first_lanes,
    "pltm": _lanes_before_the_end,
    "preg.cast": _change_width,
}
