"""The operations that compute on registers and masks, or move lanes between them."""

from ascsim._triton.ir import IrOperation
from ascsim._triton.registers.register_writer import (
    RegisterHandler,
    RegisterWriter,
    bits_of,
    element_of,
    short_name,
)

# These take their results and then their operands, in the IR's order.
_PLAIN = {
    **dict.fromkeys(("vmax", "vsmax"), "Max"),
    **dict.fromkeys(("vmin", "vsmin"), "Min"),
    **dict.fromkeys(("vmaxs", "vsmaxs"), "Maxs"),
    **dict.fromkeys(("vmins", "vsmins"), "Mins"),
    **dict.fromkeys(("broadcast", "scalar_broadcast"), "Duplicate"),
    **{f"v{name.lower()}": name for name in ["Abs", "Neg", "Exp", "Sqrt", "Ln", "Relu", "Prelu"]},
    **{f"v{name.lower()}": name for name in ["Add", "Sub", "Mul", "Div", "Adds", "Muls"]},
    **{f"preg.{name.lower()}": name for name in ["Not", "And", "Or", "Xor"]},
    "vdivf": "Div",
    "vabs_diff": "AbsSub",
    "vexpdif": "ExpSub",
    "vlrelus": "LeakyRelu",
    "mull": "Mull",
}
# And these the same, as unsigned integers.
_UNSIGNED = {
    **{f"v{name.lower()}": name for name in ["Not", "And", "Or", "Xor"]},
    **{f"vu{name.lower()}": name for name in ["Max", "Min", "Maxs", "Mins"]},
    "vintlv": "Interleave",
    "vdintlv": "DeInterleave",
}
_SHIFTS = {"vshl": "ShiftLeft", "vshr": "ShiftRight", "vshls": "ShiftLefts", "vshrs": "ShiftRights"}
_COMPOSED = {"vmod": "remainder", "vmodui": "remainder", "vdivfhp": "divide_exactly"}


def _is_unsigned(operation: IrOperation) -> bool:
    return operation.attributes.get("cast") == "cast_unsigned"


def _plain(writer: RegisterWriter, operation: IrOperation) -> None:
    name, values = short_name(operation), operation.results + operation.operands
    if name == "scalar_broadcast" and bits_of(values[0]) == 1:
        writer.call("triton::fill_mask", *writer.registers(values))
        return
    unsigned = name in _UNSIGNED or name == "vmodui" or _is_unsigned(operation)
    function = f"triton::{_COMPOSED[name]}" if name in _COMPOSED else None
    function = function or f"Reg::{(_PLAIN | _UNSIGNED)[name]}"
    writer.call(function, *writer.registers(values, unsigned=unsigned))


def _shift(writer: RegisterWriter, operation: IrOperation) -> None:
    source, distance, mask, sign = operation.operands
    shifted = writer.registers([*operation.results, source], unsigned=writer.scalar(sign) != "true")
    writer.call(
        f"Reg::{_SHIFTS[short_name(operation)]}", *shifted, *writer.registers([distance, mask])
    )


def _multiply_add(writer: RegisterWriter, operation: IrOperation) -> None:
    total, first, *rest = writer.registers(operation.results + operation.operands)
    writer.listing.add(f"{total} = {first};")
    writer.call("Reg::MulAddDst", total, *rest)


def _compare(writer: RegisterWriter, operation: IrOperation) -> None:
    mode = operation.attributes["cmp"]
    unsigned = mode.startswith("U") or _is_unsigned(operation)
    element = writer.element_type(operation.operands[0], unsigned=unsigned)
    call = "Compares" if short_name(operation) == "vcmps" else "Compare"
    writer.call(
        f"Reg::{call}<{element}, AscendC::CMPMODE::{mode.removeprefix('U')}>",
        *writer.registers(operation.results + operation.operands, unsigned=unsigned),
    )


def _select(writer: RegisterWriter, operation: IrOperation) -> None:
    mask, *choices = operation.operands
    values = [*operation.results, *choices, mask]
    writer.call("Reg::Select", *writer.registers(values, unsigned=bits_of(choices[0]) == 8))


def _reduce(writer: RegisterWriter, operation: IrOperation) -> None:
    kind, (result,) = operation.attributes["kind"], operation.results
    call = {"add": "Sum", "max": "Max", "min": "Min"}.get(kind.removeprefix("u"))
    if call is None:
        writer.refuse(f"a vector's reduction by {kind}")
    unsigned = kind.startswith("u") or _is_unsigned(operation)
    # A sum of 16-bit integers has 32 bits, of which the IR takes the low ones.
    widens = call == "Sum" and element_of(result.type) == "i16"
    element = "int32_t" if widens else writer.element_type(result, unsigned=unsigned)
    sources = writer.registers(operation.operands, unsigned=unsigned)
    writer.call(f"Reg::Reduce{call}", writer.register(result, element), *sources)


def _count_up(writer: RegisterWriter, operation: IrOperation) -> None:
    (result,), order = operation.results, operation.attributes["increase_p"]
    call = f"Reg::Arange<{writer.element_type(result)}, Reg::IndexOrder::{order}_ORDER>"
    writer.call(call, writer.register(result), writer.scalar(operation.operands[0]))


def _broadcast_lane(writer: RegisterWriter, operation: IrOperation) -> None:
    element = writer.element_type(operation.results[0])
    lane = "LOWEST" if operation.attributes["low"] else "HIGHEST"
    call = f"Reg::Duplicate<{element}, Reg::HighLowPart::{lane}>"
    writer.call(call, *writer.registers(operation.results + operation.operands))


def _pack(writer: RegisterWriter, operation: IrOperation) -> None:
    """The IR gives both registers the narrow type."""
    (result,), (source,) = operation.results, operation.operands
    call, types = "Pack", [f"uint{bits_of(source) * factor}_t" for factor in (1, 2)]
    if short_name(operation) == "vunpack":
        call, types = "UnPack", types[::-1]
    part = "HIGHEST" if operation.attributes.get("part") else "LOWEST"
    writer.call(
        f"Reg::{call}<{', '.join(types)}, Reg::HighLowPart::{part}>",
        *map(writer.register, (result, source), types),
    )


HANDLERS: dict[str, RegisterHandler] = {
    **dict.fromkeys([*_PLAIN, *_UNSIGNED, *_COMPOSED], _plain),
    **dict.fromkeys(_SHIFTS, _shift),
    "vmula": _multiply_add,
    "vcmp": _compare,
    "vcmps": _compare,
    "vsel": _select,
    "reduction": _reduce,
    "vci": _count_up,
    "vector_broadcast": _broadcast_lane,
    "vpack": _pack,
    "vunpack": _pack,
}
