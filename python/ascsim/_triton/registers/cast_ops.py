"""The operations that convert a register's lanes to another type."""

from ascsim._triton.ir import IrOperation
from ascsim._triton.registers.register_writer import (
    RegisterHandler,
    RegisterWriter,
    bits_of,
    short_name,
)

# By the compiler's numbers. Whether an integer wraps is for the saturation mode to say.
ROUNDINGS = ("rint", "round", "floor", "ceil", "trunc", "odd", "truncwithoverflow")
# Which of the narrow lanes that share the room of a wide one is meant.
_LAYOUTS = {"part_even": "ZERO", "part_odd": "ONE"}
_LAYOUTS |= {"pp0": "ZERO", "pp1": "ONE", "pp2": "TWO", "pp3": "THREE"}


def _rounding(operation: IrOperation) -> str:
    name = operation.attributes.get("rnd")
    mode = f"CAST_{name.removesuffix('withoverflow').upper()}" if name else "UNKNOWN"
    return f"AscendC::RoundMode::{mode}"


def _signs(operation: IrOperation) -> tuple[bool, bool]:
    """Whether the source is unsigned, and whether the result is."""
    name, given = short_name(operation), operation.attributes
    if name != "vtrunci":
        return name in ("vextui", "vuitofp"), name in ("vextui", "vfptoui")
    source, _, result = (given.get("uni") or "si2si").partition("2")
    # No cast narrows to int8_t. Without saturation, that to uint8_t gives the same bits.
    wraps_to_bytes = bits_of(operation.results[0]) == 8 and not given.get("sat")
    return source == "ui", result == "ui" or wraps_to_bytes


def _cast(writer: RegisterWriter, operation: IrOperation) -> None:
    (result,), (source, mask), given = operation.results, operation.operands, operation.attributes
    from_unsigned, to_unsigned = _signs(operation)
    old = writer.element_type(source, unsigned=from_unsigned)
    new = writer.element_type(result, unsigned=to_unsigned)
    layout = _LAYOUTS.get(given.get("pp") or given.get("part") or "", "UNKNOWN")
    saturation = "UNKNOWN" if given.get("sat") is None else "SAT" if given["sat"] else "NO_SAT"
    modes = f"Reg::RegLayout::{layout}, Reg::SatMode::{saturation}, {_rounding(operation)}"
    writer.call(
        f"Reg::Cast<{new}, {old}, triton::kCastTrait<{modes}>>",
        writer.register(result, new),
        writer.register(source, old),
        writer.register(mask),
    )


def _round(writer: RegisterWriter, operation: IrOperation) -> None:
    call = f"Reg::Truncate<{writer.element_type(operation.results[0])}, {_rounding(operation)}>"
    writer.call(call, *writer.registers(operation.results + operation.operands))


_CASTS = "vextf vextsi vextui vtruncf vtrunci vfptosi vfptoui vsitofp vuitofp"
HANDLERS: dict[str, RegisterHandler] = {**dict.fromkeys(_CASTS.split(), _cast), "vtrc": _round}
