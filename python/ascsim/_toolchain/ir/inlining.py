"""Decides what is inlined, by rules that do not change with clang's version.

A device's compiler inlines a kernel's functions. clang would keep many apart, since ascsim's calls
make them look large, and would then optimise other code than the device runs.
"""

import re
from collections import Counter
from collections.abc import Sequence

from .module import Function, Module

# In unoptimised instructions, with those of the functions that are inlined into it.
_LARGEST_WITH_ONE_CALLER = 4000
_LARGEST_WITH_MANY_CALLERS = 120

# Each is one instruction on a device, and a dozen here. They stay calls, to be recognised.
CONVERSION = re.compile(
    r"@_ZN6ascsim\d+(half_to_float|float_to_half|float_to_bfloat16|round_to_odd_float)E"
)


def _decide(module: Module, function: Function, attribute: str) -> bool:
    """Does nothing, and returns False, where the source has decided already."""
    if re.search(r"\b(noinline|alwaysinline)\b", module.attributes_of(function)):
        return False
    function.add_attribute(attribute)
    return True


def is_always_inlined(function: Function) -> bool:
    """Whether fix_inlining() has decided so."""
    return " alwaysinline " in function.header


def fix_inlining(module: Module, kernel_code: Sequence[Function]) -> None:
    """`kernel_code` is the user's functions that may run on the device."""
    for function in module.functions.values():
        if CONVERSION.match(function.name):
            _decide(module, function, "noinline nounwind readnone willreturn")

    callees = {function.name: function.references() for function in kernel_code}
    calls = Counter(callee for named in callees.values() for callee in named)
    added_size: dict[str, int] = {}

    def size_added_by(name: str) -> int:
        """Decides for a function, and returns what a call of it adds to its caller."""
        if name in callees and name not in added_size:
            added_size[name] = 0  # for a recursive call
            function = module.functions[name]
            own = sum(
                one.opcode[0] != "#" and "@llvm." not in one.callee for one in function.statements()
            )
            size = own + sum(map(size_added_by, callees[name]))
            limit = _LARGEST_WITH_ONE_CALLER if calls[name] == 1 else _LARGEST_WITH_MANY_CALLERS
            if calls[name] and size <= limit and _decide(module, function, "alwaysinline"):
                added_size[name] = size
        return added_size.get(name, 0)

    for name in callees:
        size_added_by(name)
