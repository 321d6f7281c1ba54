"""Splits preprocessed C++ into tokens, and edits it without moving a line."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from ..errors import CompileError
from ..text_files import encoded

_TOKEN = re.compile(
    r"""
      ^[ \t]*\#.* | //.* | /\*[\s\S]*?\*/       # skipped: directives and comments
    | (?P<token>
        (?:u8|[uUL])?R"(?P<fence>[^\s()\\]{0,16})\([\s\S]*?\)(?P=fence)"
      | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*'
      | \.?\d(?:[eEpP][+-]|'\w|[\w.])*
      | (?:[\w$]|\\[uU])+ | :: | -> | << | [<>=!]= | \S
    )""",
    re.VERBOSE | re.MULTILINE,
)
_LINE_MARKER = re.compile(r'^# (\d+) "((?:\\.|[^"\\\n])*)"((?: \d)*)$', re.MULTILINE)
_UNIVERSAL_NAME = re.compile(r"\\u(\w{4})|\\U(\w{8})")  # how g++ writes a letter beyond ASCII
_GENERATED = '# 1 "<ascsim>" 3\n'
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_OPENERS = {closer: opener for opener, closer in _CLOSERS.items()}

KERNEL_MARK = "__ascsim_kernel__"
PROLOGUE_MARK = "__ascsim_prologue__"
DEVICE_MARK = "__aicore__"
SPACE_MARKS = ("__gm__", "__ubuf__")
_NEEDS_REWRITING = re.compile(f"<<<|{KERNEL_MARK}|{PROLOGUE_MARK}")


class Token(NamedTuple):
    text: str
    start: int
    end: int


class EditedPlaces(NamedTuple):
    """In bytes."""

    starts: list[int]  # of each token
    spans: list[int]  # the start and the end of each stretch of text that has tokens, in turn


def unescape(name: str) -> str:
    def replace(match: re.Match[bytes]) -> bytes:
        escape = match[1]
        return bytes([int(escape, 8)]) if escape.isdigit() else escape.replace(b"n", b"\n")

    return os.fsdecode(re.sub(rb"\\([0-7]{3}|.)", replace, encoded(name)))


def _word(text: str) -> str:
    if "\\" not in text or text[-1] in "\"'":
        return text
    with suppress(ValueError, OverflowError):
        return _UNIVERSAL_NAME.sub(lambda match: chr(int(match[1] or match[2], 16)), text)
    return text


def string_literal(text: str) -> str:
    """As C++."""
    plain = range(ord(" "), ord("~") + 1)
    escaped = (
        chr(byte) if byte in plain and byte not in b'"\\?' else f"\\{byte:03o}"
        for byte in encoded(text)
    )
    return f'"{"".join(escaped)}"'


class Unit:
    """A preprocessed translation unit. `tokens` leaves out system headers, which are long."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._markers = list(_LINE_MARKER.finditer(text))
        self._system = {m[2] for m in self._markers if m[3].startswith(" 1 3")}
        self._edits: list[tuple[int, int, str]] = []
        self._prepended = self._appended = ""
        self.tokens = [
            Token(match["token"], *match.span())
            for start, end in self._spans_to_read()
            for match in _TOKEN.finditer(text, start, end)
            if match["token"]
        ]
        self.words = [_word(token.text) for token in self.tokens]

    def _spans_to_read(self) -> Iterator[tuple[int, int]]:
        starts = [0, *(marker.start() for marker in self._markers)]
        files = ["", *(marker[2] for marker in self._markers)]
        spans = list(zip(files, starts, [*starts[1:], len(self._text)], strict=True))
        wanted = {file for file, *span in spans if _NEEDS_REWRITING.search(self._text, *span)}
        for file, start, end in spans:
            if file in wanted or file not in self._system:
                yield start, end

    def without_prefix(self, root: str) -> "Unit":
        """The unit as if the files under `root` had been read from under `/`."""

        def shorten(marker: re.Match[str]) -> str:
            name = unescape(marker[2])
            if not name.startswith(root):
                return marker[0]
            return f"# {marker[1]} {string_literal(name.removeprefix(root))}{marker[3]}"

        return Unit(_LINE_MARKER.sub(shorten, self._text))

    def files(self) -> list[str]:
        """The source and the headers that it read, but for the system's."""
        entered = [m[2] for m in self._markers if m is self._markers[0] or m[3].startswith(" 1")]
        names = [name for name in dict.fromkeys(entered) if name not in self._system]
        return [unescape(name) for name in names if not name.startswith("<")]

    def system_files(self) -> list[str]:
        return sorted(unescape(name) for name in self._system if not name.startswith("<"))

    def mentions(self, words: Sequence[str]) -> bool:
        """Whether any of them is a token, even in a system header."""
        lines = re.finditer(f"^.*(?:{'|'.join(words)}).*", self._text, re.MULTILINE)
        return any(found["token"] in words for line in lines for found in _TOKEN.finditer(line[0]))

    def word(self, index: int) -> str:
        """The text of a token, or "" beyond either end."""
        return self.words[index] if 0 <= index < len(self.words) else ""

    def text_before(self, index: int) -> str:
        """The directives and white space between a token and the one before it."""
        return self._text[self.tokens[index - 1].end : self.tokens[index].start]

    def spelling(self, first: int, last: int) -> str:
        """Tokens first to last, inclusive, on one line."""
        parts = []
        for index in range(first, last + 1):
            apart = index > first and self.tokens[index - 1].end != self.tokens[index].start
            parts.append(" " * apart + self.words[index])
        return "".join(parts)

    def partner(self, index: int) -> int:
        """The index of the bracket that matches this one, which may also be `<` or `>`."""
        word = self.words[index]
        step = 1 if word in "([{<" else -1
        nested = _CLOSERS if step == 1 else _OPENERS
        other = nested.get(word, ">" if step == 1 else "<")
        at = index + step
        while (found := self.word(at)) != other:
            if not found or (found == ";" and word in "<>"):
                raise self.error(index, f"this '{word}' has no matching '{other}'")
            if found == word or (found in nested and word in "<>"):
                at = self.partner(at)
            at += step
        return at

    def top_level(self, start: int) -> Iterator[int]:
        """Indices from `start` on, skipping from each opening bracket to after its partner."""
        index = start
        while index < len(self.words):
            yield index
            index = (self.partner(index) if self.words[index] in _CLOSERS else index) + 1

    def outside_templates(self, start: int) -> Iterator[int]:
        """As top_level, but also skipping template arguments, up to a `;` or a closing bracket."""
        depth = 0
        for at in self.top_level(start):
            word = self.words[at]
            is_end = word == ";" or word in _OPENERS
            if depth == 0 or is_end:
                yield at
            if is_end:
                return
            depth = max(depth + (word == "<") - (word == ">"), 0)

    def statement_start(self, index: int) -> int:
        """The first token after the semicolon or the brace that comes before this one."""
        while self.word(index - 1) not in ("", ";", "{", "}"):
            index -= 1
        return index

    def location(self, index: int) -> tuple[str, int]:
        """The file and the line."""
        offset = self.tokens[index].start
        count = bisect_right(self._markers, offset, key=lambda marker: marker.start())
        marker = self._markers[count - 1] if count else None
        line = self._text.count("\n", marker.end() + 1 if marker else 0, offset)
        return (unescape(marker[2]), int(marker[1]) + line) if marker else ("", line + 1)

    def place(self, index: int) -> str:
        """As file:line."""
        return "{}:{}".format(*self.location(index))

    def error(self, index: int, message: str) -> CompileError:
        return CompileError(f"{self.place(index)}: error: {message}")

    def replace(self, first: int, last: int, text: str) -> None:
        """Puts `text` where token `first` is and removes the rest up to `last`, inclusive."""
        for token in self.tokens[first : last + 1]:
            self._edits.append((token.start, token.end, text))
            text = ""

    def replace_keeping_lines(self, first: int, last: int, text: str) -> None:
        """As replace, but of what lies between the tokens only the line breaks stay."""
        start, end = self.tokens[first].start, self.tokens[last].end
        breaks = re.findall(r"\r?\n", self._text[start:end])
        self._edits.append((start, end, text + "".join(breaks)))

    def insert_before(self, index: int, text: str) -> None:
        self._edits.append((self.tokens[index].start, self.tokens[index].start, text))

    def insert_after(self, index: int, text: str) -> None:
        self._edits.append((self.tokens[index].end, self.tokens[index].end, text))

    def prepend(self, code: str) -> None:
        self._prepended += code

    def append(self, code: str) -> None:
        self._appended += code

    def edited_places(self) -> EditedPlaces:
        """Where the tokens are in the text that edited() gives."""
        head = len(encoded(self._prepended and f"{_GENERATED}{self._prepended}"))
        edits = sorted(self._edits, key=lambda edit: edit[:2])

        def moved(offsets: Iterable[int]) -> list[int]:
            """They ascend. What is inserted at an offset comes before it."""
            results, done, written, pending = [], 0, head, edits[::-1]
            for offset in offsets:
                while pending and pending[-1][1] <= offset:
                    start, end, text = pending.pop()
                    written, done = written + len(encoded(self._text[done:start] + text)), end
                if offset > done and not (pending and pending[-1][0] < offset):
                    written, done = written + len(encoded(self._text[done:offset])), offset
                results.append(written)
            return results

        ends = (offset for span in self._spans_to_read() for offset in span)
        return EditedPlaces(moved(token.start for token in self.tokens), moved(ends))

    def edited(self, suffix: str = "") -> str:
        """The text after the edits, between generated code."""
        suffix = self._appended + suffix
        parts, done = [self._prepended and f"{_GENERATED}{self._prepended}"], 0
        for start, end, text in sorted(self._edits, key=lambda edit: edit[:2]):
            parts += [self._text[done:start], text]
            done = end
        return "".join([*parts, self._text[done:], suffix and f"\n{_GENERATED}{suffix}"])
