"""The small pieces of LLVM's text format: names, strings and lists of operands."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ..text_files import decoded, encoded

LOCAL = r'%(?:[-\w.$]+|"[^"]*")'
GLOBAL = r'@(?:[-\w.$]+|"[^"]*")'

# A build reads most lines twice, and the next point of a sweep reads them again.
REMEMBERED_LINES = 1 << 14

_PUNCTUATION = re.compile(r'"[^"]*"|[][(){}<>,]')
_KEYWORDS = (
    "atomic|volatile|inbounds|nusw|nuw|nsw|exact|disjoint|nneg|samesign|weak"
    "|fast|nnan|ninf|nsz|arcp|contract|afn|reassoc"
)
_LEADING_KEYWORDS = re.compile(rf"(?:(?:{_KEYWORDS}) )*")
_ORDERING = re.compile(r"(?: (?:unordered|monotonic|acquire|release|acq_rel|seq_cst))+$")
_TYPE_PUNCTUATION = re.compile(r'"[^"]*"|[][(){}<>]| (?!\()')


class Operand(NamedTuple):
    text: str  # its type, any attributes, and its value

    @property
    def value(self) -> str:
        """A name or a literal. Of a constant expression, only the end."""
        return self.text.rpartition(" ")[2]

    @property
    def type(self) -> str:
        """It ends at the first space that is neither inside it nor before its parameters."""
        depth = 0
        for mark in _TYPE_PUNCTUATION.finditer(self.text):
            depth += (mark[0] in "([{<") - (mark[0] in ")]}>")
            if mark[0] == " " and depth == 0:
                return self.text[: mark.start()]
        return self.text

    @property
    def is_local(self) -> bool:
        return self.value.startswith("%") and not self.value.endswith(")")

    @property
    def integer(self) -> int | None:
        return int(self.value) if self.value.lstrip("-").isdecimal() else None


@lru_cache(maxsize=REMEMBERED_LINES)
def operands_in(text: str) -> Sequence[Operand]:
    """Splits at the commas that are outside all brackets."""
    keywords = _LEADING_KEYWORDS.match(text)
    parts, start, depth = [], keywords.end() if keywords else 0, 0
    for mark in _PUNCTUATION.finditer(text):
        depth += (mark[0] in "([{<") - (mark[0] in ")]}>")
        if mark[0] == "," and depth == 0:
            parts.append(text[start : mark.start()])
            start = mark.end()
    parts.append(text[start:])
    return tuple(Operand(_ORDERING.sub("", part.strip())) for part in parts if part)


def enclosed(text: str, opening: int) -> str:
    """What lies between the parenthesis at this index and its partner."""
    depth = 0
    for mark in _PUNCTUATION.finditer(text, opening):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if depth == 0:
            return text[opening + 1 : mark.start()]
    return text[opening + 1 :]


def quoted(data: bytes) -> str:
    return '"' + "".join(f"\\{byte:02X}" for byte in data) + '"'


def unquoted(text: str) -> str:
    """Of what stands between the quotes."""
    data = re.sub(
        rb"\\([0-9A-Fa-f]{2}|\\)",
        lambda escape: bytes.fromhex(escape[1].decode()) if len(escape[1]) == 2 else b"\\",
        encoded(text),
    )
    return decoded(data)
