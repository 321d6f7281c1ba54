"""Generated C++, in which each statement stands for a line of Python."""

import linecache
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ascsim._triton.ir import PythonLine

_INDENT = "  "


def string_literal(text: str | bytes) -> str:
    data = text.encode(errors="surrogateescape") if isinstance(text, str) else text
    plain = set(range(32, 127)) - set(b'"\\?')
    return '"' + "".join(chr(byte) if byte in plain else f"\\{byte:03o}" for byte in data) + '"'


class CppListing:
    def __init__(self, place: PythonLine) -> None:
        self.place = place  # of the statements that are added next
        self.headers: set[str] = set()
        self._lines: list[tuple[PythonLine, str, str]] = []
        self._depth = 0

    def add(self, statement: str) -> None:
        self._lines.append((self.place, _INDENT * self._depth, statement))

    @contextmanager
    def block(self, opening: str) -> Iterator[None]:
        place = self.place
        self.add(f"{opening} {{".lstrip())
        self._depth += 1
        yield
        self._depth -= 1
        self.place = place
        self.add("}")

    def _includes(self) -> list[str]:
        headers = ["kernel_operator.h", *sorted(self.headers)]
        return [*(f'#include "{header}"' for header in headers), ""]

    def for_compiler(self) -> str:
        """With #line directives, so that findings and profiles name the Python source."""
        lines = self._includes()
        for place, indent, statement in self._lines:
            lines += [f"#line {place.line} {string_literal(place.file)}", indent + statement]
        return "\n".join([*lines, ""])

    def for_reader(self) -> str:
        """The same program, with the Python source in comments."""
        lines, last = self._includes(), None
        for place, indent, statement in self._lines:
            if place != last and statement != "}":
                source = linecache.getline(*place).strip().rstrip("\\ ")
                lines.append(f"{indent}// {Path(place.file).name}:{place.line}: {source}".rstrip())
                last = place
            lines.append(indent + statement)
        return "\n".join([*lines, ""])
