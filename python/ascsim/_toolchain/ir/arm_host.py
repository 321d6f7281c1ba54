"""Has a kernel optimised on an aarch64 host as it is on x86-64.

Scalar time is counted on the optimised IR, and the optimiser's choices depend on its target.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from .module import Function, Module

_ARM_TRIPLE = '\ntarget triple = "aarch64'
_TARGET = re.compile(r"^target datalayout = .*\ntarget triple = .*", re.MULTILINE)
_WIDE_MEMBER = re.compile(r" = type .*\bi128\b")  # before version 18, x86-64 aligns it otherwise


def is_for_arm(module: Module) -> bool:
    return _ARM_TRIPLE in module.top_level


def optimiser_arguments(module: Module, arguments: Sequence[str | Path]) -> list[str | Path]:
    """Given clang's arguments for the host. The optimiser needs no other tool for x86-64."""
    if not is_for_arm(module) or _WIDE_MEMBER.search(module.top_level):
        return list(arguments)
    portable = (one for one in arguments if not re.match("-m(?!llvm)", str(one)))
    return [*portable, "--target=x86_64-linux-gnu"]


def with_target_of(module: Module, optimised: str) -> str:
    """Gives the optimised IR the target that the module had."""
    target = _TARGET.search(module.top_level) if is_for_arm(module) else None
    return _TARGET.sub(target[0], optimised, count=1) if target else optimised


def mark_struct_parameters(functions: Sequence[Function]) -> None:
    """Arm passes a large struct as a plain pointer to a copy, where x86-64 says that it is a copy.

    In unoptimised IR, a pointer that the source declares is first stored in a variable.
    """
    for function in functions:
        stores = (one for one in function.blocks[0].statements if one.opcode == "store")
        declared = {store.operands[0].value for store in stores}
        for parameter in function.parameters:
            plain = re.fullmatch(r"(ptr|.*\*) noundef (%\S+)", parameter.text)
            if plain and plain[2] not in declared:
                copy = f"{plain[1]} noalias noundef dereferenceable(1) {plain[2]}"
                function.header = re.sub(
                    rf"{re.escape(parameter.text)}(?=[,)])", copy, function.header, count=1
                )
