"""Finds the loads and stores that lose their masks in the vendor's compiler.

It keeps a mask only if that cuts off the end of each axis. For any other, it accesses every lane
and then selects, so a correct kernel may reach outside its buffers.
"""

import re

from ascsim._triton.installation import adapter_program
from ascsim._triton.vendor_tools import VendorTools

# A load without a mask, and the selection that has its place; or a marked store or atomic.
_DROPPED = re.compile(
    r"= tt\.load %\w+ .* (loc\(.*\))\n.*= arith\.select .* \1$|\{DiscreteMask\}.* (loc\(.*\))$",
    re.MULTILINE,
)


def dropped_masks(tools: VendorTools, conversion: str) -> str:
    """IR with an empty operation at each such place. `conversion` is the pass that drops them."""
    printing = "--mlir-print-debuginfo", "--mlir-print-local-scope"
    converted = tools.output_of([adapter_program(), "kernel.ttir.mlir", conversion, *printing])
    places = dict.fromkeys(load or store for load, store in _DROPPED.findall(converted))
    marks = "".join(f'"dropped.mask"() : () -> () {place}\n' for place in places)
    return f'"builtin.module"() ({{\n^bb0:\n{marks}}}) : () -> ()\n'
