"""Compiles one Ascend C source: the precompiled prelude, the preprocessor and the rewriter."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from . import installation
from .cache import Cache, digest
from .errors import CompileError
from .host_compiler import HostCompiler
from .target import Target
from .tokens import Unit

DEFAULT_FLAGS = ("-std=c++17", "-O1", "-g1")  # -g1 gives findings their lines

# These configure ascsim's headers or the system's. Other macros are defined after the prelude, so
# that a name like T or N cannot break it and one precompiled header serves them all.
EARLY_MACRO = re.compile(r"_|ASCENDC_|ASCSIM_|NDEBUG\b|K_MAX_SHAPE_DIM\b")
_UNDECLARED = re.compile(r"error: \W([A-Z]\w*)\W was not declared in this scope")


def read_text(file: Path) -> str:
    return file.read_bytes().decode(errors="surrogateescape")


def write_text(file: Path, text: str) -> None:
    file.write_bytes(text.encode(errors="surrogateescape"))


@dataclass(frozen=True)
class Frontend:
    compiler: HostCompiler
    flags: tuple[str, ...]  # for every step
    prelude: Path
    macros: Path | None = None  # a header that follows the prelude

    def preprocess(self, source: Path, flags: Sequence[str], scratch: Path) -> tuple[Unit, str]:
        """The unit, and the preprocessor's warnings."""
        output = scratch / "preprocessed.ii"
        gcc = [] if self.compiler.is_clang else ["-fpch-preprocess", "-ftrack-macro-expansion=0"]
        includes = ["-include", str(self.prelude)]
        if self.macros:
            includes += ["-include", str(self.macros)]
        warnings = self.compiler.run(
            [*self.flags, *gcc, *includes, *flags, "-E", "-x", "c++", source, "-o", output]
        )
        return Unit(read_text(output)), warnings

    def users_files(self, unit: Unit) -> list[str]:
        """The source, then its headers but for the system's and ascsim's own."""
        ours = (str(self.prelude), str(self.macros), str(installation.include_root()))
        source, *headers = unit.files()
        return [source, *(header for header in headers if not header.startswith(ours))]

    def compile(self, text: str, flags: Sequence[str], output: Path, scratch: Path) -> str:
        """Makes an object file of a rewritten unit, and returns the warnings."""
        rewritten = scratch / "rewritten.ii"
        arguments = [*self.flags, *flags, "-c", str(rewritten), "-o", str(output)]
        hinted: set[str] = set()
        while True:
            write_text(rewritten, _with_template_hints(text, hinted))
            try:
                return self.compiler.run(arguments)
            except CompileError as error:
                # The device's compiler is a clang, which accepts two things that g++ does not.
                names = set(_UNDECLARED.findall(str(error))) - hinted
                if calls := {name for name in names if re.search(rf"(?<!::)\b{name} *<", text)}:
                    hinted |= calls
                    continue
                # It lets a member hide the type that it has.
                errors = re.findall(r"\berror: (.*)", str(error))
                if not errors or not all("changes meaning" in message for message in errors):
                    raise
                return self.compiler.run([*arguments, "-fpermissive", "-w"])


def _with_template_hints(text: str, names: set[str]) -> str:
    """Lets `ReduceSum<float>(tensor)` find AscendC's by its argument, as C++20 and clang do.

    That takes a template of the name in sight. These come after the precompiled header.
    """
    hints = "".join(f"template <decltype(nullptr)> void {name}(); " for name in sorted(names))
    start = text.find("\n", text.find("#pragma GCC pch_preprocess")) + 1
    return f"{text[:start]}{hints}\n{text[start:]}" if hints else text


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
    )
    prelude = installation.prelude(root)
    if host_only:
        prelude = prelude.with_name("launch.h")

    def precompile(folder: Path) -> None:
        write_text(folder / prelude.name, f"#include <{prelude.relative_to(root)}>\n")
        header = ["-x", "c++-header", str(folder / prelude.name)]
        compiler.run([*common, *header, "-o", folder / f"{prelude.name}.gch"])

    def write_macros(folder: Path) -> None:
        write_text(folder / "macros.h", f'#line 1 "<command-line>"\n{late}')

    # Both headers stay in the cache, since dependency files name them.
    with ExitStack() as stack:
        cache, header, macros_header = Cache(), prelude, None
        if not (
            host_only or compiler.is_clang
        ):  # clang cannot carry a precompiled header through -E
            key = digest("prelude", compiler.identity, common, installation.headers_identity())
            header = stack.enter_context(cache.result(key, precompile)) / prelude.name
        if late:
            folder = stack.enter_context(cache.result(digest("macros", late), write_macros))
            macros_header = folder / "macros.h"
        yield Frontend(compiler, common, header, macros_header)
