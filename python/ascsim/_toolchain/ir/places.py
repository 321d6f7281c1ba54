"""Tells from debug information whose code an instruction is, and which line it stands for."""

import os
import re
from collections.abc import Callable, Mapping
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from .module import Function, Module
from .syntax import REMEMBERED_LINES, unquoted

_NODE = re.compile(r"\n!(\d+) = (?:distinct )?!(DI(?:Location|Subprogram|Lexical|File).*)")
_FIELD = re.compile(r'(\w+): !?("[^"]*"|\d+)')
_SYSTEM_FOLDERS = re.compile(r"^/usr/include/|/include/c\+\+/|/lib(64)?/clang/")
# These hold arithmetic that a device's scalar unit does in the same way.
_ARITHMETIC_HEADERS = ("/base/std.h", "/base/scalar.h", "/base/types.h", "/triton/arith.h")


class Author(Enum):
    USER = auto()
    LIBRARY = auto()  # its work counts as that of the line that calls it
    ASCSIM = auto()


class SourceLine(NamedTuple):
    file: str
    line: int  # 0 where the optimiser has merged several


class Frame(NamedTuple):
    """A place in a function, which may have been inlined."""

    place: SourceLine
    author: Author
    function: str
    function_place: SourceLine


@lru_cache(maxsize=REMEMBERED_LINES)
def _fields_in(node: str) -> Mapping[str, str]:
    return {name: value.strip('"') for name, value in _FIELD.findall(node)}


class Places:
    def __init__(self, module: Module, ours: str, is_spelled: Callable[[str], bool]) -> None:
        """`ours` is the folder of ascsim's headers.

        is_spelled(path) tells whether the preprocessor called a file by this relative path.
        """
        self._nodes: dict[str, str] = dict(_NODE.findall(module.top_level))
        self._ours, self._is_spelled = ours, is_spelled
        self._files: dict[str, tuple[str, Author]] = {}
        self._scopes: dict[str, Frame] = {}
        self._frames: dict[int, tuple[Frame, ...]] = {}

    def frames(self, location: int | None) -> tuple[Frame, ...]:
        """The instruction's own place, and then those of the calls that it was inlined through."""
        if location is None:
            return ()
        if location not in self._frames:
            fields = self._fields(str(location))
            scope = self._scope(fields["scope"])
            frame = scope._replace(place=SourceLine(scope.place.file, int(fields.get("line", 0))))
            outer = self.frames(int(fields["inlinedAt"])) if "inlinedAt" in fields else ()
            self._frames[location] = (frame, *outer)
        return self._frames[location]

    def of_function(self, function: Function) -> Frame | None:
        return None if function.subprogram is None else self._scope(str(function.subprogram))

    def is_users(self, function: Function) -> bool:
        frame = self.of_function(function)
        return frame is not None and frame.author is Author.USER

    def own_line(self, location: int | None) -> SourceLine | None:
        """The user's line that an instruction does the work of. None for ascsim's own work."""
        frames = (frame for frame in self.frames(location) if frame.author is not Author.LIBRARY)
        frame = next(frames, None)
        return frame.place if frame and frame.author is Author.USER else None

    def nearest_line(self, location: int | None) -> SourceLine | None:
        """The user's innermost line, even where the instruction is ascsim's."""
        frames = (frame for frame in self.frames(location) if frame.author is Author.USER)
        return next((frame.place for frame in frames if frame.place.line), None)

    def _fields(self, node: str) -> Mapping[str, str]:
        return _fields_in(self._nodes[node])

    def _scope(self, node: str) -> Frame:
        if node not in self._scopes:
            fields = self._fields(node)
            file, author = self._file(fields["file"]) if "file" in fields else ("", Author.ASCSIM)
            place = SourceLine(file, int(fields.get("line", 0)))
            if self._nodes[node].startswith("DISubprogram"):
                frame = Frame(place, author, unquoted(fields.get("name", "")), place)
            else:
                frame = self._scope(fields["scope"])._replace(place=place, author=author)
            self._scopes[node] = frame
        return self._scopes[node]

    def _file(self, node: str) -> tuple[str, Author]:
        if node not in self._files:
            fields = self._fields(node)
            name = unquoted(fields["filename"])
            path = os.path.join(unquoted(fields["directory"]), name)  # noqa: PTH118
            if path.startswith(self._ours) or name.startswith("<"):
                author = Author.LIBRARY if path.endswith(_ARITHMETIC_HEADERS) else Author.ASCSIM
            else:
                author = Author.LIBRARY if _SYSTEM_FOLDERS.search(path) else Author.USER
            is_relative = author is Author.USER and name != path and self._is_spelled(name)
            self._files[node] = name if is_relative else path, author
        return self._files[node]


def site_arguments(module: Module, place: SourceLine | None) -> str:
    """A file and a line as two operands. The line is 0 for no place."""
    file, line = place or ("", 0)
    return f"{module.string(file)}, i32 {line}"
