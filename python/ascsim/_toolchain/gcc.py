"""Compiles with g++, on a machine that has no clang. Plain C++ is then not timed."""

import re
from collections.abc import Sequence
from pathlib import Path

from .errors import CompileError
from .host_compiler import OLDEST_CLANG, HostCompiler

_UNDECLARED = re.compile(r"error: \W([A-Z]\w*)\W was not declared in this scope")
_ADVICE = (
    "note: g++ refuses some code that a device's compiler accepts; "
    f"ascsim prefers clang {OLDEST_CLANG} or later"
)


def compile_unit(compiler: HostCompiler, text: str, file: Path, flags: Sequence[str]) -> str:
    """Writes the unit to `file` and compiles it. Returns the warnings."""
    hinted: set[str] = set()
    while True:
        file.write_bytes(_with_template_hints(text, hinted).encode(errors="surrogateescape"))
        try:
            return compiler.run([*flags, file])
        except CompileError as error:
            # The device's compiler is a clang, which accepts two things that g++ does not.
            names = set(_UNDECLARED.findall(str(error))) - hinted
            if calls := {name for name in names if re.search(rf"(?<!::)\b{name} *<", text)}:
                hinted |= calls
                continue
            # It lets a member hide the type that it has.
            errors = re.findall(r"\berror: (.*)", str(error))
            if not errors or not all("changes meaning" in message for message in errors):
                raise CompileError(f"{error}\n{_ADVICE}") from None
            return compiler.run([*flags, file, "-fpermissive", "-w"])


def _with_template_hints(text: str, names: set[str]) -> str:
    """Lets `ReduceSum<float>(tensor)` find AscendC's by its argument, as C++20 and clang do.

    That takes a template of the name in sight. These come after the precompiled header.
    """
    hints = "".join(f"template <decltype(nullptr)> void {name}(); " for name in sorted(names))
    start = text.find("\n", text.find("#pragma GCC pch_preprocess")) + 1
    return f"{text[:start]}{hints}\n{text[start:]}" if hints else text
