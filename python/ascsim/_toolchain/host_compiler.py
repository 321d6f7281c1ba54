"""Finds and runs the machine's C++ compiler."""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar

from .errors import CompileError

_Result = TypeVar("_Result")

_MISSING = (
    "ascsim needs a C++17 compiler to build kernels, and found neither g++ nor clang++. Install "
    "one (Debian, Ubuntu: apt install g++; Fedora, openEuler: dnf install gcc-c++), or name it "
    "in ASCSIM_CXX."
)

# What g++ says of code that a device's compiler, being a clang, accepts.
_ONLY_CLANG_ACCEPTS = re.compile(
    "explicit specialization in non-namespace scope|designator order|designated initializers"
    "|attributes are not allowed on a function-definition"
)

_KERNEL_FLAGS = (
    "-fPIC",
    "-fno-strict-aliasing",  # kernels view one UB as many types
    "-ffp-contract=off",  # the same bits on every host
    "-fstack-clash-protection",  # a large frame must not jump a fiber's guard page
    "-fno-finite-loops",  # an endless loop must stay one, and time out
    "-fsanitize=kernel-address",  # calls the runtime for each access through a raw pointer
    *("-fno-builtin-printf", "-U_FORTIFY_SOURCE"),  # or a printf may miss report.stdout
    "-Wno-unknown-pragmas",
)
_GCC_FLAGS = (
    "--param=asan-instrumentation-with-call-threshold=0",
    "--param=asan-stack=0",
    "--param=asan-globals=0",
    "-fno-gnu-unique",  # two builds of one source must not share their statics
    "-fno-semantic-interposition",
    "-Wno-narrowing",
    "-Wno-attributes",
)
_CLANG_FLAGS = (
    *("-mllvm", "-asan-instrumentation-with-call-threshold=0"),
    *("-mllvm", "-asan-stack=0"),
    *("-mllvm", "-asan-globals=0"),
    "-Wno-c++11-narrowing",
    "-Wno-unused-command-line-argument",
    "-Wno-parentheses-equality",  # these two arise once macros are expanded
    "-Wno-self-assign",
    "-gdwarf-4",  # binutils' addr2line misreads the DWARF 5 of some versions
)


@dataclass(frozen=True)
class HostCompiler:
    command: tuple[str, ...]
    identity: tuple[object, ...]  # changes when the compiler does

    @property
    def is_clang(self) -> bool:
        return _is_clang(self)

    def kernel_flags(self) -> list[str]:
        return [*_KERNEL_FLAGS, *(_CLANG_FLAGS if self.is_clang else _GCC_FLAGS)]

    def known_warnings(self, options: list[str]) -> list[str]:
        """Those of the -W options that it has. g++ lacks some that the device's compiler takes."""
        try:
            if options:
                self.run([*options, "-fsyntax-only", "-x", "c++", os.devnull])
        except CompileError as error:
            unknown = re.findall(r"unrecognized command.line option .(-[\w=+-]+)", str(error))
            return [option for option in options if option not in unknown]
        return options

    def run(self, arguments: Sequence[str | Path]) -> str:
        """Returns the warnings. A failure is a CompileError."""
        done = subprocess.run(
            [*self.command, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env={**os.environ, "LANGUAGE": "en"},  # some diagnostics are recognised by their text
            check=False,
        )
        output = done.stdout.decode(errors="replace")
        if done.returncode != 0:
            raise CompileError(output.rstrip() or f"{self.command[0]} ended with {done.returncode}")
        return output


@cache
def _is_clang(compiler: HostCompiler) -> bool:
    return "clang" in compiler.run(["--version"])


def compiler_named(command: str) -> HostCompiler | None:
    words = [command] if shutil.which(command) else shlex.split(command)
    programs = [shutil.which(word) for word in words]
    if not programs or programs[0] is None:
        return None
    files = [Path(program).resolve() for program in programs if program]
    stamps = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return HostCompiler(tuple(words), (*words, *stamps))


def find_compiler() -> HostCompiler:
    """ASCSIM_CXX, else CXX, else the first of g++, clang++ and c++."""
    for variable in ("ASCSIM_CXX", "CXX"):
        command = os.environ.get(variable)
        if command and Path(command).name != "ascsim-cc":
            if compiler := compiler_named(command):
                return compiler
            raise CompileError(f"{variable} names '{command}', which is not a program")
    for command in ("g++", "clang++", "c++"):
        if compiler := compiler_named(command):
            return compiler
    raise CompileError(_MISSING)


def with_clang_if_needed(build: Callable[[HostCompiler], _Result]) -> _Result:
    """Builds with the usual compiler, or with clang++ for what only that and a device's accept."""
    try:
        return build(find_compiler())
    except CompileError as error:
        if not _ONLY_CLANG_ACCEPTS.search(str(error)):
            raise
        clang = compiler_named("clang++")
        if clang is None:
            advice = "note: a device's compiler accepts this, as does clang++; install clang"
            raise CompileError(f"{error}\n{advice}") from None
    return build(clang)
