"""The prelude in the forms in which a build need not read it again."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .cpp.tokens import unescape
from .host_compiler import HostCompiler
from .text_files import encoded, read_text, write_text

_DIRECTIVE = re.compile(r"^#(?:define|undef) .*\n", re.MULTILINE)
_ENTERED_FILE = re.compile(r'^# 1 "([^<].*)" 1', re.MULTILINE)
_PREDEFINED = re.compile(r'\A(?s:.*?)(?=^# 1 "[^<].*" 1)', re.MULTILINE)


def without_macros(flags: Sequence[str]) -> list[str]:
    """For text that has been through the preprocessor already."""
    return [flag for flag in flags if not flag.startswith(("-D", "-U"))]


@dataclass(frozen=True)
class ClangPrelude:
    """Its declarations are a precompiled header, and its macros a plain one.

    The precompiled header holds no macro, which would expand a unit's text a second time.
    """

    folder: Path

    @property
    def declarations(self) -> Path:
        return self.folder / "prelude.h.gch"

    @property
    def macros(self) -> Path:
        return self.folder / "prelude_macros.h"

    def preprocessor_flags(self) -> list[str]:
        """With these, the prelude's macros are defined, and its files count as read."""
        empty = self.folder / "empty.h"
        files = read_text(self.folder / "files.txt")
        remaps = (("-remap-file", f"{file};{empty}") for file in files.splitlines())
        words = (word for remap in remaps for word in remap)
        return ["-include", str(self.macros), *(one for word in words for one in ("-Xclang", word))]

    def write(
        self, compiler: HostCompiler, flags: Sequence[str], prelude: Path, root: Path
    ) -> None:
        """`root` holds ascsim's headers. They have no guards, unlike those of the system."""
        text = compiler.output_of([*flags, "-E", "-dD", "-x", "c++-header", prelude])
        directives = _DIRECTIVE.findall(_PREDEFINED.sub("", text, count=1))
        write_text(self.macros, "".join(["#pragma GCC system_header\n", *directives]))
        write_text(self.folder / "empty.h", "")
        entered = (Path(unescape(name)) for name in dict.fromkeys(_ENTERED_FILE.findall(text)))
        write_text(
            self.folder / "files.txt",
            "".join(f"{file}\n" for file in entered if file.is_relative_to(root)),
        )
        # Read from standard input, it depends on no file.
        code = encoded(_DIRECTIVE.sub("\n", text))
        arguments = ["-fpch-instantiate-templates", "-x", "c++-header", "-", "-o"]
        compiler.output_of([*without_macros(flags), *arguments, self.declarations], code)
