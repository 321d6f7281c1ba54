"""Finds the kernels whose second vector core only repeats the work of the first.

Where the vendor's compiler cannot divide the vector part of a kernel with tl.dot, both vector cores
compute all of it. Each store is then inside a condition that only the first core meets.
"""

from collections.abc import Iterable, Iterator

from ascsim._triton.control_flow_ops import is_element_loop
from ascsim._triton.ir import IrOperation, IrValue, MemRef

_EQUAL = 0  # the predicate of arith.cmpi


def _inside(outer: Iterable[IrOperation]) -> set[IrOperation]:
    return {inner for operation in outer for inner in operation.walk()}


def _uses(operation: IrOperation, space: str) -> bool:
    return any(isinstance(v.type, MemRef) and v.type.space == space for v in operation.operands)


def _is_seen_from_outside(operation: IrOperation) -> bool:
    if operation.name != "func.call":
        return operation.name == "memref.store" and _uses(operation, "gm")
    routine = operation.attributes["callee"].removeprefix("_mlir_ciface_")
    is_load = routine.startswith("load_gm_to_ubuf")
    return routine.startswith(("print", "assert")) or (_uses(operation, "gm") and not is_load)


def _for_first_core_only(entry: IrOperation) -> Iterator[IrOperation]:
    """The operations directly inside each `if sub_block_idx == 0`."""
    core_numbers: set[IrValue] = set()
    zeros: set[IrValue] = set()
    conditions: set[IrValue] = set()
    for one in entry.walk():
        match one.name, one.operands:
            case "hivm.hir.get_sub_block_idx", _:
                core_numbers.update(one.results)
            case "arith.index_cast", [source] if source in core_numbers:
                core_numbers.update(one.results)
            case "arith.constant", _ if one.attributes["value"] == 0:
                zeros.update(one.results)
            case "arith.cmpi", [left, right] if left in core_numbers and right in zeros:
                if one.attributes["predicate"] == _EQUAL:
                    conditions.update(one.results)
            case "scf.if", [condition] if condition in conditions:
                yield from one.regions[0].operations


def has_redundant_core(entry: IrOperation) -> bool:
    """Whether nothing depends on the tiles that the second vector core loads."""
    guarded = _inside(_for_first_core_only(entry))
    on_both = [one for one in entry.walk() if one not in guarded]
    elementwise = _inside(one for one in on_both if one.name == "scf.for" and is_element_loop(one))
    # Any other number that is read from a tile could decide which flags the core waits for.
    may_branch = any(
        one.name == "memref.load" and _uses(one, "ub") and one not in elementwise for one in on_both
    )
    return bool(guarded) and not may_branch and not any(map(_is_seen_from_outside, on_both))
