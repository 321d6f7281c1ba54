"""Warns of host code that a device's compiler would read differently.

That compiler reads a source once for the device and once for the host, and defines the macros of
the architecture only for the device. ascsim builds both from the device's reading. To find where
it matters, the source is preprocessed again without those macros, and the two are compared.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise, takewhile
from pathlib import Path

from ..cpp.outline import Declaration, outline
from ..cpp.tokens import DEVICE_MARK, KERNEL_MARK, Unit
from ..errors import CompileError
from ..frontend import Frontend
from ..sources import read_files

_DEVICE_MACRO = re.compile(rb"\b(?:__NPU_ARCH__|__CCE_AICORE__|__DAV_\w+)\b")
_FIRST_ERROR = re.compile(r"^(.*?:\d+):\d+: (?:fatal )?error: ", re.MULTILINE)


@dataclass(frozen=True)
class _Text:
    """A declaration in one of the two readings."""

    unit: Unit
    declaration: Declaration
    words: tuple[str, ...]
    name: str  # of a function

    @property
    def defines_unmarked_function(self) -> bool:
        is_defined = self.declaration.body is not None
        return is_defined and not {DEVICE_MARK, "constexpr"} & set(self.words[: self._head_length])

    @property
    def _head_length(self) -> int:
        return (self.declaration.body or self.declaration.last) - self.declaration.first

    def place(self, offset: int = 0) -> str:
        return self.unit.place(self.declaration.first + min(offset, len(self.words) - 1))

    def declared_names(self) -> set[str]:
        """Those that host code could use."""
        if self.name:
            return (
                set() if DEVICE_MARK in self.words or self.name == "static_assert" else {self.name}
            )
        outer = self.unit.outside_templates(self.declaration.first)
        ends = [at for at in outer if self.unit.words[at] in ("=", "{", "[", ";")]
        names = {
            self.unit.word(at - 1) for at in ends if at == ends[0] or self.unit.words[at] == "="
        }
        if "enum" in self.words[:2]:
            starts = ("enum", "class", "{", ",")
            pairs = pairwise(self.words)
            names = {word for before, word in pairs if before in starts and word != "class"}
        return set(filter(str.isidentifier, names))

    def first_use(self, names: set[str], members: set[str]) -> int | None:
        """The offset of the first word that is one of these."""
        for offset, word in enumerate(self.words):
            before = self.words[offset - 1]
            is_member = word in members and before in (".", "->", "::")
            if is_member or (word in names and before not in (".", "->")):
                return offset
        return None


def _texts(unit: Unit) -> list[_Text]:
    return [
        _Text(
            unit,
            one,
            tuple(unit.words[one.first : one.last + 1]),
            unit.word(one.parameters - 1) if one.parameters else "",
        )
        for one in outline(unit)
    ]


def _host_functions(texts: Sequence[_Text]) -> list[_Text]:
    """A definition need not repeat the mark that its declaration has."""
    marked = {
        text.name for text in texts if DEVICE_MARK in text.words and not text.declaration.body
    }
    return [text for text in texts if text.defines_unmarked_function and text.name not in marked]


def _differing_names(device: Sequence[_Text], host: Sequence[_Text]) -> tuple[set[str], set[str]]:
    """The names in namespaces, and the members of classes, that mean something else on the host."""
    shared = {text.words for text in device} & {text.words for text in host}
    kernels = {text.name for text in device if KERNEL_MARK in text.words}
    names, members = kernels - {text.name for text in host}, set[str]()
    # A host function that differs gets a warning of its own, unless one reading lacks it.
    in_both = {text.name for text in device} & {text.name for text in host}
    for text in (*device, *host):
        if text.defines_unmarked_function and text.name in in_both:
            continue
        if text.words not in shared or text.first_use(names, members) is not None:
            in_class = any(scope.kind == "class" for scope in text.declaration.scopes)
            (members if in_class else names).update(text.declared_names())
    return names, members


def _differing_places(device: Sequence[_Text], host: Sequence[_Text]) -> Iterator[str]:
    names, members = _differing_names(device, host)
    shared = {text.words for text in host}
    for function in _host_functions(device):
        others = [text for text in host if text.name == function.name and text.declaration.body]
        if function.words in shared:
            if (offset := function.first_use(names, members)) is not None:
                yield function.place(offset)
        elif others:
            yield function.place(max(_common_length(function, other) for other in others))
        elif function.name == "main":
            yield function.place()


def _common_length(one: _Text, other: _Text) -> int:
    pairs = zip(one.words, other.words, strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def _warnings(
    front: Frontend, unit: Unit, source: Path, flags: Sequence[str], scratch: Path
) -> list[str]:
    contents = filter(None, read_files(front.users_files(unit)).values())
    macros = sorted({name.decode() for text in contents for name in _DEVICE_MACRO.findall(text)})
    if not macros or not _host_functions(device := _texts(unit)):
        return []
    cause = f"{' or '.join(macros)}, which a device's compiler does not define for host code"
    header = scratch / "host_pass.h"
    header.write_text("".join(f"#undef {macro}\n" for macro in macros))
    try:
        host, _ = front.preprocess(source, ["-include", str(header), *flags], scratch)
    except CompileError as error:
        stops = _FIRST_ERROR.findall(str(error))[:1]
        return [f"{place}: warning: this line is an error without {cause}\n" for place in stops]
    places = dict.fromkeys(_differing_places(device, _texts(host)))
    return [f"{place}: warning: this host code depends on {cause}\n" for place in places]


def preprocess(
    front: Frontend, source: Path, flags: Sequence[str], scratch: Path
) -> tuple[Unit, str]:
    """As Frontend.preprocess, with these warnings after the preprocessor's own."""
    unit, warnings = front.preprocess(source, flags, scratch)
    # Only clang's units say which functions are the device's.
    if front.compiler.is_clang and "-w" not in flags:
        with suppress(CompileError):  # the compiler describes unbalanced brackets better
            warnings += "".join(_warnings(front, unit, source, flags, scratch))
    return unit, warnings
