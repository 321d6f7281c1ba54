"""Finds and runs the machine's C++ compiler."""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from .errors import CompileError
from .out_of_scope import reworded
from .spare import Process, Spare, can_be_spare

OLDEST_CLANG = 14

_MISSING = (
    "ascsim needs a C++17 compiler to build kernels, and found neither clang++ nor g++. Install "
    "clang (Debian, Ubuntu: apt install clang; Fedora, openEuler: dnf install clang), or name it "
    "in ASCSIM_CXX."
)

_KERNEL_FLAGS = (
    "-fPIC",
    "-fno-strict-aliasing",  # kernels view one UB as many types
    "-ffp-contract=off",  # the same bits on every host
    "-fsigned-char",  # as on x86-64, whatever the host
    "-fstack-clash-protection",  # a large frame must not jump a fiber's guard page
    "-fno-finite-loops",  # an endless loop must stay one, and time out
    *("-fno-builtin-printf", "-U_FORTIFY_SOURCE"),  # or a printf may miss report.stdout
    "-Wno-unknown-pragmas",
)
_GCC_FLAGS = (
    "-fsanitize=kernel-address",  # calls the runtime for each access through a raw pointer
    "--param=asan-instrumentation-with-call-threshold=0",
    "--param=asan-stack=0",
    "--param=asan-globals=0",
    "-fno-gnu-unique",  # two builds of one source must not share their statics
    "-fno-semantic-interposition",
    "-Wno-narrowing",
    "-Wno-attributes",
)
_CLANG_FLAGS = (
    "-fsanitize=implicit-integer-truncation",  # for ir/narrowed_fields.py, which removes its checks
    "-ferror-limit=0",  # `ascsim check` lists them all
    "-Wno-c++11-narrowing",
    "-Wno-unused-command-line-argument",
    "-Wno-unknown-warning-option",
    "-Wno-parentheses-equality",  # these two arise once macros are expanded
    "-Wno-self-assign",
    "-fdebug-default-version=4",  # binutils' addr2line misreads the DWARF 5 of some versions
)


@dataclass(frozen=True)
class HostCompiler:
    command: tuple[str, ...]
    identity: tuple[object, ...]  # changes when the compiler does
    spare: Spare | None = field(default=None, compare=False, repr=False)

    @property
    def is_clang(self) -> bool:
        return _clang_version(self) > 0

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

    @contextmanager
    def kept_warm(self) -> Iterator["HostCompiler"]:
        """The same compiler, for several runs in a row. Each starts the process of the next."""
        program = Path(shutil.which(self.command[0]) or "").resolve()
        if len(self.command) > 1 or len(os.sched_getaffinity(0)) < 2 or not can_be_spare(program):
            yield self
        else:
            with closing(Spare(self._start)) as spare:
                yield replace(self, spare=spare)

    def run(self, arguments: Sequence[str | Path], *, is_last: bool = False) -> str:
        """Returns the warnings. A failure is a CompileError."""
        with self._started(arguments, is_last) as process:
            return self._warnings_of(process)

    @contextmanager
    def running(self, arguments: Sequence[str | Path]) -> Iterator[None]:
        """As run(), while the body of the `with` statement does other work."""
        with self._started(arguments, is_last=False) as process:
            yield
            self._warnings_of(process)

    def _start(self, arguments: Sequence[str | Path]) -> Process:
        return subprocess.Popen(
            [*self.command, *arguments],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env={**os.environ, "LANGUAGE": "en"},  # some diagnostics are recognised by their text
        )

    @contextmanager
    def _started(self, arguments: Sequence[str | Path], is_last: bool) -> Iterator[Process]:
        process = self.spare.run(arguments, is_last) if self.spare else self._start(arguments)
        with process:
            try:
                yield process
            finally:
                process.kill()  # unless it has ended

    def _warnings_of(self, process: Process) -> str:
        output = process.communicate()[0].decode(errors="replace")
        if process.returncode != 0:
            message = reworded(output.rstrip())
            raise CompileError(message or f"{self.command[0]} ended with {process.returncode}")
        return output

    def output_of(self, arguments: Sequence[str | Path], given: bytes = b"") -> str:
        """Returns the standard output alone. `given` is the input. A failure is a CompileError."""
        done = subprocess.run(
            [*self.command, *arguments], input=given, capture_output=True, check=False
        )
        if done.returncode != 0:
            errors = done.stderr.decode(errors="replace").rstrip()
            raise CompileError(errors or f"{self.command[0]} ended with {done.returncode}")
        return done.stdout.decode(errors="surrogateescape")


@cache
def _clang_version(compiler: HostCompiler) -> int:
    """The major version, or 0 for another compiler."""
    version = re.search(r"clang version (\d+)", compiler.run(["--version"]))
    return int(version[1]) if version else 0


def compiler_named(command: str) -> HostCompiler | None:
    words = [command] if shutil.which(command) else shlex.split(command)
    programs = [shutil.which(word) for word in words]
    if not programs or programs[0] is None:
        return None
    files = [Path(program).resolve() for program in programs if program]
    stamps = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return HostCompiler(tuple(words), (*words, *stamps))


def _usual_commands() -> Iterator[str]:
    """Debian installs each clang but its default one under a numbered name only."""
    yield "clang++"
    versions = {
        int(number)
        for folder in os.get_exec_path()
        for file in Path(folder).glob("clang++-*")
        if (number := file.name.removeprefix("clang++-")).isdecimal()
    }
    yield from (f"clang++-{version}" for version in sorted(versions, reverse=True))
    yield from ("g++", "c++")


def _is_too_old(compiler: HostCompiler) -> bool:
    return 0 < _clang_version(compiler) < OLDEST_CLANG


def find_compiler() -> HostCompiler:
    """ASCSIM_CXX, else CXX, else a clang that is recent enough, else g++ or c++."""
    for variable in ("ASCSIM_CXX", "CXX"):
        command = os.environ.get(variable)
        if command and Path(command).name != "ascsim-cc":
            compiler = compiler_named(command)
            if compiler is None:
                raise CompileError(f"{variable} names '{command}', which is not a program")
            if _is_too_old(compiler) and variable == "CXX":
                break  # it is set for other builds too
            if _is_too_old(compiler):
                raise CompileError(
                    f"{variable} names clang {_clang_version(compiler)}, but ascsim needs clang "
                    f"{OLDEST_CLANG} or later, or g++"
                )
            return compiler
    for command in _usual_commands():
        if (compiler := compiler_named(command)) and not _is_too_old(compiler):
            return compiler
    raise CompileError(_MISSING)
