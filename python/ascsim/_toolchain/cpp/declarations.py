"""What a unit declares, and how the rewriter finds the parts of a declaration among its tokens."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from .tokens import PROLOGUE_MARK, SPACE_MARKS, Unit

CLASS_KEYS = ("struct", "class", "union")
_TAKES_PARENTHESES = {"__attribute__", "decltype", "alignas", "__launch_bounds__", PROLOGUE_MARK}
_QUALIFIERS = {
    *("const", "volatile", "__restrict", "__restrict__", "typename", "enum"),
    *CLASS_KEYS,
    *SPACE_MARKS,
}
_TYPE_WORDS = {"bool", "char", "short", "int", "long", "signed", "unsigned", "float", "double"}
_NOT_NAMES = {
    *_QUALIFIERS,
    *_TYPE_WORDS,
    *("void", "auto", "true", "false", "nullptr", "__null", "this", "default", "delete"),
    *("operator", "noexcept", "override", "final", "try", "wchar_t", "char16_t", "char32_t"),
}


@dataclass(frozen=True)
class Scope:
    kind: str  # "namespace", "class" or "block"
    name: str = ""


@dataclass(frozen=True)
class Parameter:
    name: str  # empty if it has none
    declaration: str  # without a default argument


@dataclass(frozen=True)
class KernelDefinition:
    name: str  # with its namespaces
    parameters: tuple[Parameter, ...]
    is_template: bool
    end: int | None  # the closing brace, if the parameters' types can be named right after it


class Constant(NamedTuple):
    name: str  # with its scopes
    token: int  # of its name
    last: int  # the last token of its initialiser


@dataclass(frozen=True)
class Declarations:
    kernels: Sequence[KernelDefinition]  # but for a template's specialisations
    constants: Sequence[Constant]
    types: Sequence[str]  # with their scopes
    members: Sequence[str]  # the names of all data members, and perhaps a few others

    def with_namespaces(self, type_name: str) -> str:
        """The full name of the one type that has this name; otherwise the name as it is."""
        name, angle, arguments = type_name.partition("<")
        found = {one for one in self.types if one.rpartition("::")[2] == name.strip()}
        return found.pop() + angle + arguments if len(found) == 1 else type_name


def is_name(word: str) -> bool:
    return word.isidentifier() and word not in _NOT_NAMES


def head_of(unit: Unit, index: int) -> list[str]:
    """The words of the statement before a token, without attributes and template arguments."""
    words, depth = [], 0
    for word in unit.words[unit.statement_start(index) : index]:
        depth += word in ("(", "[", "<")
        if depth == 0 and word not in _TAKES_PARENTHESES:
            words.append(word)
        depth = max(depth - (word in (")", "]", ">")), 0)
    return words


def scope_opened_at(unit: Unit, brace: int) -> Scope:
    head = head_of(unit, brace)
    if "namespace" in head:
        return Scope("namespace", "".join(head[head.index("namespace") + 1 :]))
    if head[-2:-1] == ["extern"]:
        return Scope("namespace")
    keys = [at for at, word in enumerate(head) if word in CLASS_KEYS]
    if keys and "enum" not in head and unit.word(brace - 1) not in (")", "="):
        return Scope("class", "".join(filter(is_name, head[keys[0] + 1 : keys[0] + 2])))
    return Scope("block")


def body_of(unit: Unit, start: int) -> int | None:
    """The opening brace of the function being declared at `start`, if it is defined there."""
    end = next((at for at in unit.top_level(start) if unit.words[at] in ("{", ";")), -1)
    return end if unit.word(end) == "{" else None


def parameter_spans(unit: Unit, opening: int) -> list[range]:
    """The tokens of each parameter of a function or a template, without its default argument.

    It reads from the right, since only a default argument can hold a `<` that opens nothing.
    """
    end = closing = unit.partner(opening)
    if unit.words[opening + 1 : end] in ([], ["void"]):
        return []
    outer = list(takewhile(lambda at: at < closing, unit.top_level(opening + 1)))
    defaults = sum(unit.words[at] == "=" for at in outer)  # they belong to the last parameters
    spans: list[range] = []
    depth = 0  # in template arguments, whose commas separate no parameters
    for at in reversed([opening, *outer]):
        if len(spans) < defaults and unit.words[end] != "=":
            end = at if unit.words[at] == "=" else end
            continue
        depth = max(depth + (unit.words[at] == ">") - (unit.words[at] == "<"), 0)
        if at == opening or (unit.words[at] == "," and depth == 0):
            spans.append(range(at + 1, end))
            end = at
    return spans[::-1]


def parameter_name(unit: Unit, span: range) -> str:
    """Empty if it has none."""
    words = [
        word
        for at in takewhile(span.__contains__, unit.top_level(span.start))
        if (word := unit.words[at]) not in (*_QUALIFIERS, "__attribute__", "(", "[")
    ]
    return words[-1] if len(words) > 1 and is_name(words[-1]) and words[-2] != "::" else ""


def parameter_list(unit: Unit, start: int) -> int | None:
    """The `(` after the name of the function being declared at `start`, if it is a function."""
    for at in unit.outside_templates(start):
        word = unit.words[at]
        if word == "operator":  # its symbol may be an angle bracket, or an equals sign
            return next((one for one in unit.top_level(at) if unit.words[one] == "("), None)
        if word in ("{", "="):
            break
        if word == "(" and unit.word(at - 1) not in _TAKES_PARENTHESES:
            return at
    return None


def initialiser_end(unit: Unit, name: int) -> int:
    """The `,` or `;` that ends the initialiser, as far as tokens can tell."""
    end = None
    for at in unit.top_level(name + 1):
        # A comma in template arguments is not followed by another initialised name.
        if unit.words[at] == "," and unit.word(at + 2) in ("=", "{") and end is None:
            end = at
        if unit.words[at] == ";":
            return end or at
    raise unit.error(name, "expected ';' after this constant")
