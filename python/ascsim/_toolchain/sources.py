"""A source with everything that decides what it compiles to."""

import codecs
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from .target import Target

Files = Mapping[str, bytes | None]  # by absolute path; None for a file that must not exist

_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*["<]([^">\r\n]+)[">]', re.MULTILINE)
_COMMENT_OR_STRING = re.compile(r'//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"')


@dataclass(frozen=True)
class Source:
    path: Path  # absolute, as are the include folders
    target: Target
    defines: tuple[tuple[str, str], ...] = ()
    include_dirs: tuple[Path, ...] = ()
    constants: tuple[tuple[str, str], ...] = ()


def _read(path: str) -> bytes | None:
    try:
        return Path(path).read_bytes()
    except OSError:
        return None


def read_files(paths: Iterable[str]) -> dict[str, bytes | None]:
    return {path: _read(path) for path in paths}


def included_names(content: bytes) -> list[str]:
    """What a file names in its #include lines, whichever #if they are under."""
    return [os.fsdecode(name) for name in _INCLUDE.findall(content.removeprefix(codecs.BOM_UTF8))]


def restore(files: Files, root: Path) -> None:
    """Writes the files under another root."""
    for path, content in files.items():
        if content is not None:
            copy = moved(Path(path), root)
            if not Path(os.path.normpath(copy)).is_relative_to(root):
                raise ValueError(f"{path} climbs above the root of the file system")
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(content)


def moved(path: Path, root: Path) -> Path:
    return root / path.relative_to(path.anchor)


def code_in(content: bytes | None) -> str:
    """Without comments and strings, and with every line where it was."""
    text = (content or b"").decode(errors="replace")
    return _COMMENT_OR_STRING.sub(lambda match: " " + "\n" * match[0].count("\n"), text)
