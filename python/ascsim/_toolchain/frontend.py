"""Compiles one Ascend C source: the precompiled prelude, the preprocessor and the rewriter."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from . import clang, gcc, installation
from .cache import Cache, digest
from .cpp.tokens import Unit
from .host_compiler import HostCompiler
from .precompiled import ClangPrelude, without_macros
from .product import Use
from .target import Target
from .text_files import read_text, write_text

DEFAULT_FLAGS = ("-std=c++17", "-O1", "-g1")  # -g1 gives findings their lines

# These configure ascsim's headers or the system's. Other macros are defined after the prelude, so
# that a name like T or N cannot break it and one precompiled header serves them all.
EARLY_MACRO = re.compile(r"_|ASCENDC_|ASCSIM_|NDEBUG\b|K_MAX_SHAPE_DIM\b")


@dataclass(frozen=True)
class Frontend:
    compiler: HostCompiler
    flags: tuple[str, ...]  # for every step
    prelude: Path
    macros: Path | None = None  # a header that follows the prelude
    precompiled: ClangPrelude | None = None  # a unit then leaves the prelude out

    def preprocess(self, source: Path, flags: Sequence[str], scratch: Path) -> tuple[Unit, str]:
        """The unit, and the preprocessor's warnings."""
        output = scratch / "preprocessed.ii"
        for_gcc = (
            [] if self.compiler.is_clang else ["-fpch-preprocess", "-ftrack-macro-expansion=0"]
        )
        includes = ["-include", str(self.prelude)]
        if self.precompiled:
            includes = self.precompiled.preprocessor_flags()
        if self.macros:
            includes += ["-include", str(self.macros)]
        warnings = self.compiler.run(
            [*self.flags, *for_gcc, *includes, *flags, "-E", "-x", "c++", source, "-o", output]
        )
        return Unit(read_text(output)), warnings

    def users_files(self, unit: Unit) -> list[str]:
        """The source, then its headers but for the system's and ascsim's own."""
        ours: tuple[str, ...] = (
            str(self.prelude),
            str(self.macros),
            str(installation.include_root()),
        )
        ours += (str(self.precompiled.folder),) if self.precompiled else ()
        source, *headers = unit.files()
        return [source, *(header for header in headers if not header.startswith(ours))]

    def compile(
        self, text: str, flags: Sequence[str], use: Use, output: Path, scratch: Path
    ) -> str:
        """Makes an object file of a rewritten unit, and returns the warnings."""
        if not self.compiler.is_clang:
            arguments = [*self.flags, *flags, "-c", "-o", str(output)]
            expand = [*self.flags, "-E", "-x", "c++", str(self.prelude)]
            return gcc.compile_unit(
                self.compiler,
                text,
                scratch / "rewritten.ii",
                arguments,
                lambda: self.compiler.output_of(expand),
            )
        compilation = self.with_clang(text, flags, scratch)
        code, warnings = compilation.read()
        return warnings + compilation.finish(code, use, output)

    def reading(self, text: str, flags: Sequence[str], scratch: Path) -> list[str]:
        """Writes a rewritten unit to a file. Returns the arguments with which clang reads it."""
        rewritten = scratch / "rewritten.ii"
        write_text(rewritten, text)
        prelude = ["-include-pch", str(self.precompiled.declarations)] if self.precompiled else []
        return [*without_macros(self.flags), *flags, *prelude, "-x", "c++", str(rewritten)]

    def with_clang(self, text: str, flags: Sequence[str], scratch: Path) -> clang.Compilation:
        reading = self.reading(text, flags, scratch)
        return clang.Compilation(self.compiler, text, reading, self.flags)


def _directive(option: str) -> str:
    name, assigned, value = option[2:].partition("=")
    undefine = f"#undef {name.partition('(')[0]}\n"
    return undefine + (f"#define {name} {value if assigned else 1}\n" if option[1] == "D" else "")


@contextmanager
def frontend(
    compiler: HostCompiler,
    target: Target,
    flags: Sequence[str],
    macros: Sequence[str],
    *,
    host_only: bool = False,
) -> Iterator[Frontend]:
    """`flags` affect the generated code, as -O does. `macros` are -D and -U options.

    `host_only` leaves out the kernels' declarations, whose names host code may use otherwise.
    """
    root = installation.include_root()
    early = [option for option in macros if EARLY_MACRO.match(option, 2)]
    late = "".join(_directive(option) for option in macros if option not in early)
    common = (
        *compiler.kernel_flags(),
        *installation.include_flags(root),
        *target.macros(),
        *early,
        *flags,
        *(clang.optimisations(flags) if compiler.is_clang else ()),
    )
    prelude = installation.prelude(root)
    if host_only:
        prelude = prelude.with_name("launch.h")

    def precompile(folder: Path) -> None:
        header = folder / prelude.name
        write_text(header, f"#include <{prelude.relative_to(root)}>\n")
        if compiler.is_clang:
            ClangPrelude(folder).write(compiler, common, header, root)
        else:
            compiler.run([*common, "-x", "c++-header", header, "-o", f"{header}.gch"])

    def write_macros(folder: Path) -> None:
        write_text(folder / "macros.h", f'#line 1 "<command-line>"\n{late}')

    # Both headers stay in the cache, since dependency files name them.
    with ExitStack() as stack:
        cache, header, macros_header, precompiled = Cache(), prelude, None, None
        if not host_only:
            key = digest(
                "prelude, with its macros",
                compiler.identity,
                common,
                installation.headers_identity(),
            )
            folder = stack.enter_context(cache.result(key, precompile))
            if compiler.is_clang:
                precompiled = ClangPrelude(folder)
            else:
                header = folder / prelude.name
        if late:
            folder = stack.enter_context(cache.result(digest("macros", late), write_macros))
            macros_header = folder / "macros.h"
        yield Frontend(compiler, common, header, macros_header, precompiled)
