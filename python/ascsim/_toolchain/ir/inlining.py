"""Decides what is inlined, by rules that do not change with clang's version.

A device's compiler inlines a kernel's functions. clang would keep many apart, since ascsim's calls
make them look large, and would then optimise other code than the device runs.
"""

import re
from collections import Counter

from .module import Function, Module
from .places import Places

# In unoptimised instructions, with those of the functions that are inlined into it.
_LARGEST_WITH_ONE_CALLER = 4000
_LARGEST_WITH_MANY_CALLERS = 120

# Each is one instruction on a device, and a dozen here. They stay calls, to be recognised.
CONVERSION = re.compile(
    r"@_ZN6ascsim\d+(half_to_float|float_to_half|float_to_bfloat16|round_to_odd_float)E"
)

_GROUP_IN_HEADER = re.compile(r"\) (?:\w+ )*(#\d+)")
_GROUP = re.compile(r"^attributes (#\d+) = (.*)", re.MULTILINE)
_FEATURES = re.compile(r'"target-features"="[^"]*"')


def _add_attribute(function: Function, groups: dict[str, str], attribute: str) -> bool:
    """Does nothing, and returns False, where the source has decided already."""
    group = _GROUP_IN_HEADER.search(function.header)
    if group is None or re.search(r"\b(noinline|alwaysinline)\b", groups[group[1]]):
        return False
    header = function.header
    function.header = f"{header[: group.end()]} {attribute}{header[group.end() :]}"
    return True


def fix_inlining(module: Module, places: Places) -> None:
    groups = dict(_GROUP.findall(module.top_level))
    for function in module.functions.values():
        if CONVERSION.match(function.name):
            _add_attribute(function, groups, "noinline")
    if len(set(_FEATURES.findall("".join(groups.values())))) > 1:
        return  # host code for a particular CPU cannot be inlined into other code

    callees = {
        name: function.references()
        for name, function in module.functions.items()
        if places.is_users(function)
    }
    calls = Counter(callee for named in callees.values() for callee in named)
    added_size: dict[str, int] = {}

    def decide(name: str) -> int:
        """Returns what a call of the function adds to the size of its caller."""
        if name in callees and name not in added_size:
            added_size[name] = 0  # for a recursive call
            function = module.functions[name]
            own = sum(
                one.opcode[0] != "#" and "@llvm." not in one.callee for one in function.statements()
            )
            size = own + sum(map(decide, callees[name]))
            limit = _LARGEST_WITH_ONE_CALLER if calls[name] == 1 else _LARGEST_WITH_MANY_CALLERS
            if calls[name] and size <= limit and _add_attribute(function, groups, "alwaysinline"):
                added_size[name] = size
        return added_size.get(name, 0)

    for name in callees:
        decide(name)
