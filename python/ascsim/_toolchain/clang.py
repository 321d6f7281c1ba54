"""Compiles with clang in three runs, between which ascsim edits the IR."""

from collections.abc import Sequence
from pathlib import Path

from . import installation
from .host_compiler import HostCompiler
from .ir import passes
from .ir.arm_host import optimiser_arguments, with_target_of
from .ir.module import Module
from .ir.places import Places
from .language.examine import examine
from .product import Use
from .text_files import read_text, write_text

# Scalar time is counted on the result, so these are the same for every build and every host.
# What is left out would shape the code for the host's CPU, and not for a device's scalar unit.
_OPTIMISATIONS = (
    "-O2",
    *("-fno-vectorize", "-fno-slp-vectorize", "-fno-unroll-loops", "-fno-jump-tables"),
    *("-mllvm", "-disable-loop-idiom-all"),  # or a loop of stores becomes a memset
    # Alike code in two branches stays apart, and so keeps its lines and its callers.
    *("-mllvm", "-sink-common-insts=false", "-mllvm", "-hoist-common-insts=false"),
    # Or the loads that ascsim's calls force are moved about, and differently by each version.
    *("-mllvm", "-enable-pre=false", "-mllvm", "-enable-load-pre=false"),
    "-fno-math-errno",
    "-Wno-pass-failed",
    "-DASCSIM_INSTRUMENTATION=all",  # sim/abi/compiler.h reads it
)
_FOR_DEBUGGER = "-DASCSIM_INSTRUMENTATION=accesses"
_NO_PASSES = ("-Xclang", "-disable-llvm-passes")


def optimisations(flags: Sequence[str]) -> Sequence[str]:
    """To follow `flags`. Only a build for a debugger stays unoptimised, and so untimed."""
    return [_FOR_DEBUGGER] if "-O0" in flags and "-g" in flags else _OPTIMISATIONS


class Compilation:
    """Of one unit. `reading` are the arguments with which clang reads `text`."""

    def __init__(
        self, compiler: HostCompiler, text: str, reading: Sequence[str], flags: Sequence[str]
    ) -> None:
        self._compiler, self._text, self._reading, self._flags = compiler, text, reading, flags

    def read(self) -> tuple[str, str]:
        """Returns the unoptimised IR, and the warnings."""
        file = self._file("written.ll")
        warnings = self._compiler.run([*self._reading, "-S", "-emit-llvm", *_NO_PASSES, "-o", file])
        return read_text(file), warnings

    def finish(self, code: str, use: Use, output: Path) -> str:
        """Makes an object file of unoptimised IR, and returns further warnings."""
        written, places = self._parsed(code)
        optimised = self._file("optimised.ll")
        prepared = self._input("prepared.ll", passes.prepare(written, places, use))
        arguments = [*optimiser_arguments(written, prepared), "-S", "-emit-llvm", "-o", optimised]
        with self._compiler.running(arguments):
            warnings = "" if "-w" in self._reading else examine(written, places, self._text)

        counts_work = _FOR_DEBUGGER not in self._flags
        code = with_target_of(written, read_text(optimised))
        code = passes.instrument(*self._parsed(code), counts_work=counts_work)
        self._compiler.run([*self._input("instrumented.ll", code), "-c", *_NO_PASSES, "-o", output])
        return warnings

    def _file(self, name: str) -> Path:
        return Path(self._reading[-1]).with_name(name)

    def _parsed(self, code: str) -> tuple[Module, Places]:
        module, root = Module(code), str(installation.include_root())
        return module, Places(module, root, lambda name: f'"{name}"' in self._text)

    def _input(self, name: str, code: str) -> list[str | Path]:
        """Writes IR to a file. Returns the arguments with which clang reads it."""
        write_text(self._file(name), code)
        return [*self._flags, self._file(name)]
