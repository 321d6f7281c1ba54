"""Writes aclrtlaunch_<kernel>.h, through which plain C++ launches a kernel."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ..cpp.declarations import KernelDefinition, Parameter
from ..cpp.tokens import Unit
from ..target import Target
from .exports import EXPORT, address_of, plain_kernels

_NUMBER_WORD = r"(std::)?(u?int\d+_t|size_t)|bool|char|short|int|long|(un)?signed|float|double"
_NUMBER = re.compile(rf"((const|{_NUMBER_WORD})\b\s*)+")


def _host_type(parameter: Parameter) -> str:
    """A type that host code knows without the kernel's headers."""
    spelled = parameter.declaration.removesuffix(parameter.name).strip()
    if "*" in spelled or "[" in spelled:
        return "void*"
    return spelled if _NUMBER.fullmatch(spelled) else "::ascsim::HostValue"


def write(unit: Unit, kernels: Sequence[KernelDefinition], target: Target, folder: Path) -> str:
    """Writes a header for each plain kernel, and returns the C++ that defines their functions."""
    plain = plain_kernels(kernels)
    names = [kernel.name.rpartition("::")[2] for kernel in plain]
    counts = Counter(names)
    folder.mkdir(parents=True, exist_ok=True)
    definitions = ""
    for name, kernel in zip(names, plain, strict=True):
        if counts[name] > 1:
            continue
        types = [_host_type(parameter) for parameter in kernel.parameters]
        parameters = "".join(f", {type_} argument{at}" for at, type_ in enumerate(types))
        arguments = "".join(f", argument{at}" for at in range(len(types)))
        signature = (
            f"{EXPORT} uint32_t aclrtlaunch_{name}(uint32_t blocks, void* stream{parameters})"
        )
        address = address_of(kernel, unit)
        launched = f"{target.kernel_name(kernel.name)}, {address}, blocks, stream{arguments}"
        definitions += f"{signature} {{ return ::ascsim::launch_from_host({launched}); }}\n"
        header = folder / f"aclrtlaunch_{name}.h"
        text = f'// Made by ascsim-cc.\n#pragma once\n#include "host_launch.h"\n\n{signature};\n'
        if not header.exists() or header.read_text() != text:  # or its users would be rebuilt
            header.write_text(text)
    return definitions
