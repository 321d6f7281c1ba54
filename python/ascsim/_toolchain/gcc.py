"""Compiles with g++, on a machine that has no clang. Plain C++ is then not timed."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from .errors import CompileError
from .host_compiler import OLDEST_CLANG, HostCompiler
from .text_files import write_text

_PRECOMPILED = re.compile(r"^#pragma GCC pch_preprocess .*", re.MULTILINE)
# The device's compiler is a clang. Like C++20, it finds `ReduceSum<float>(tensor)` by its argument.
# It also lets a member hide the type that it has.
_LENIENT = ("-std=c++20", "-fno-char8_t", "-fpermissive", "-Wno-deprecated", "-Wno-volatile")
_ADVICE = (
    "note: g++ refuses some code that a device's compiler accepts; "
    f"ascsim prefers clang {OLDEST_CLANG} or later"
)


def compile_unit(
    compiler: HostCompiler, text: str, file: Path, flags: Sequence[str], prelude: Callable[[], str]
) -> str:
    """Writes the unit to `file` and compiles it. Returns the warnings.

    `prelude` gives the text of the precompiled header, which serves only the usual flags.
    """

    def run(code: str, more_flags: Sequence[str]) -> str:
        write_text(file, code)
        return compiler.run([*flags, *more_flags, file])

    try:
        return run(text, [])
    except CompileError as error:
        try:
            return run(_PRECOMPILED.sub(lambda _: prelude(), text, count=1), _LENIENT)
        except CompileError:
            raise CompileError(f"{error}\n{_ADVICE}") from None
