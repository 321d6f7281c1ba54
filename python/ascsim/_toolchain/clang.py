"""Compiles with clang in three runs, between which ascsim edits the IR."""

from collections.abc import Sequence
from pathlib import Path

from . import installation
from .host_compiler import HostCompiler
from .ir import passes
from .ir.module import Module
from .ir.places import Places
from .language.examine import examine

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


def compile_unit(
    compiler: HostCompiler, text: str, reading: Sequence[str], flags: Sequence[str], output: Path
) -> str:
    """Returns the warnings. `reading` are the arguments with which clang reads the unit `text`."""

    def places_of(module: Module) -> Places:
        return Places(module, str(installation.include_root()), lambda name: f'"{name}"' in text)

    def run(arguments: Sequence[str | Path], code: str) -> str:
        given = code.encode(errors="surrogateescape")
        return compiler.output_of([*flags, *arguments, "-x", "ir", "-"], given)

    unoptimised = Path(reading[-1]).with_suffix(".ll")
    warnings = compiler.run([*reading, "-S", "-emit-llvm", *_NO_PASSES, "-o", unoptimised])
    code = unoptimised.read_bytes().decode(errors="surrogateescape")
    code, language_warnings = examine(code, text, places_of)
    warnings += "" if "-w" in reading else language_warnings
    code = run(["-S", "-emit-llvm", "-o", "-"], passes.prepare(code, places_of))
    code = passes.instrument(code, places_of, counts_work=_FOR_DEBUGGER not in flags)
    run(["-c", *_NO_PASSES, "-o", output], code)
    return warnings
