"""Finds the loads and stores that lose their masks in the vendor's compiler.

It keeps a mask only if that cuts off the end of each axis. For any other, it accesses every lane
and then selects, so a correct kernel may reach outside its buffers. It does the same where it turns
a masked gather into a loop over all the lanes.
"""

import re

from ascsim._triton.installation import adapter_program
from ascsim._triton.ir import IrOperation, PythonLine
from ascsim._triton.vendor_tools import VendorTools

# A load without a mask, and the selection that has its place; or a marked store or atomic.
_DROPPED = re.compile(
    r"= tt\.load %\w+ .* (loc\(.*\))\n.*= arith\.select .* \1$|\{DiscreteMask\}.* (loc\(.*\))$",
    re.MULTILINE,
)
_MASKED = re.compile(r"= tt\.load %\w+, .* (loc\(.*\))$", re.MULTILINE)
_DROPPED_MARK, _MASKED_MARK = "mask.dropped", "mask.kept"


def dropped_masks(tools: VendorTools, conversion: str) -> str:
    """IR that marks each such place, and each other masked load, with an empty operation.

    `conversion` is the pass that drops them.
    """
    printing = "--mlir-print-debuginfo", "--mlir-print-local-scope"
    converted = tools.output_of([adapter_program(), "kernel.ttir.mlir", conversion, *printing])
    places = dict.fromkeys(_MASKED.findall(converted), _MASKED_MARK)
    places |= dict.fromkeys(map("".join, _DROPPED.findall(converted)), _DROPPED_MARK)
    marks = "".join(f'"{name}"() : () -> () {place}\n' for place, name in places.items())
    return f'"builtin.module"() ({{\n^bb0:\n{marks}}}) : () -> ()\n'


def unmasked_lines(marks: IrOperation, module: IrOperation) -> set[PythonLine | None]:
    """`marks` is what dropped_masks() gave, and `module` is the compiler's last IR."""
    constants = {one.results[0] for one in module.walk() if one.name == "arith.constant"}
    in_loops_over_all_lanes = {
        operation.place
        for loop in module.walk()
        if "ExtractedLoadOrStore" in loop.attributes and constants.issuperset(loop.operands[:2])
        for operation in loop.walk()
    }
    return {
        mark.place
        for mark in marks.regions[0].operations
        if mark.name == _DROPPED_MARK or mark.place in in_loops_over_all_lanes
    }
