"""Finds the operation behind a call within a vector function.

The compiler turns an operation that has no instruction into a call: any on 64-bit lanes, and an
integer division. Ascend C has a Reg:: call for those too.
"""

import re
from typing import Any

from ascsim._triton.ir import IrOperation
from ascsim._triton.registers.access_numbers import REGISTER_PAIR
from ascsim._triton.registers.cast_ops import ROUNDINGS
from ascsim._triton.registers.memory_ops import LINEAR_OFFSET, UNALIGNED
from ascsim._triton.registers.register_writer import RegisterWriter

_TYPE = r"(u?int\d+_t|float|half)"
_RENAMED = {"vdups": "broadcast", "vbr": "scalar_broadcast", "vdup": "vector_broadcast"}
_REDUCTIONS = {"vcadd": "add", "vcmax": "max", "vcmin": "min"}
_RESULT_COUNTS = {"masked_store": 0, "vscatter": 0, "vintlv": 2, "vdintlv": 2}


def _cast(old: str, new: str, saturates: bool) -> tuple[str, dict[str, Any]]:
    old_sign, new_sign = ("ui" if one.startswith("u") else "si" for one in (old, new))
    if "float" in (old, new):
        return (f"vfpto{new_sign}", {"sat": True}) if old == "float" else (f"v{old_sign}tofp", {})
    if "64" in new:
        return f"vext{old_sign}", {}
    return "vtrunci", {"uni": f"{old_sign}2{new_sign}", "sat": saturates}


def _named(callee: str) -> tuple[str, dict[str, Any]]:
    """The operation's name, and those of its attributes that the callee's name holds."""
    if found := re.fullmatch(f"cast_{_TYPE}_to_{_TYPE}(_sat)?", callee):
        return _cast(found[1], found[2], bool(found[3]))
    if found := re.match(
        r"(vload|masked_store|vgather|vscatter)_([A-Z][A-Z0-9_]*[A-Z0-9])?", callee
    ):
        marks = {UNALIGNED: True} if "unalign" in callee else {}
        return found[1], {"pattern": found[2], LINEAR_OFFSET: True, **marks}
    if not (found := re.fullmatch(f"([a-z]+)(?:_([a-z]+))?_{_TYPE}", callee)):
        return callee, {}
    name, comparison, element = found.groups()
    given = {"cast": "cast_unsigned"} if element.startswith("u") else {}
    if name in _REDUCTIONS:
        return "reduction", given | {"kind": _REDUCTIONS[name]}
    return _RENAMED.get(name, name), given | ({"cmp": comparison.upper()} if comparison else {})


def operation_behind(writer: RegisterWriter, call: IrOperation) -> IrOperation:
    name, attributes = _named(call.attributes["callee"].removeprefix("_mlir_ciface_"))
    results, operands = call.results, call.operands
    if not results and operands and operands[0].type == REGISTER_PAIR:
        count = _RESULT_COUNTS.get(name, 1)
        results, operands = operands[:count], operands[count:]
    # The last operand of these is an attribute.
    if name == "vci" or name == "vector_broadcast" or re.fullmatch("vfpto..|v..tofp", name):
        *operands, last = operands
        number = int({"true": "1", "false": "0"}.get(writer.scalar(last), writer.scalar(last)))
        order = "DECREASE" if number else "INCREASE"
        attributes |= {"increase_p": order, "low": number, "rnd": ROUNDINGS[number]}
    return IrOperation(f"ave.hir.{name}", operands, results, attributes, [], call.place)
