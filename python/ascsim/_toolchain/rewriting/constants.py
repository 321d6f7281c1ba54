"""Overrides the initialisers of named constants."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ..cpp.declarations import Constant, initialiser_end
from ..cpp.tokens import Unit
from ..errors import CompileError
from ..text_files import decoded, encoded


class Override(NamedTuple):
    """A constant's new value, and where the constant is declared."""

    file: str
    line: int
    name: str  # without its scopes
    value: str


def _named(constants: Sequence[Constant], name: str) -> list[Constant]:
    exact = [one for one in constants if one.name == name.removeprefix("::")]
    return exact or [one for one in constants if one.name.endswith(f"::{name}")]


def require_constants(units: Mapping[Unit, Sequence[Constant]], names: Iterable[str]) -> None:
    """A name that fits no constant in any of the units is a ValueError."""
    for name in names:
        if not any(_named(constants, name) for constants in units.values()):
            known = {unit.words[one.token]: None for unit, found in units.items() for one in found}
            listed = ", ".join(known) or "none"
            raise ValueError(f"the source has no constant named '{name}'; it has: {listed}")


def override_constants(
    units: Mapping[Unit, Sequence[Constant]], values: Mapping[str, str]
) -> list[Override]:
    """`units` are the builds of one source, with their constants. `values` are C++ expressions.

    A name that fits several constants in one unit is a ValueError.
    """
    made = (one for unit, found in units.items() for one in _override(unit, found, values))
    return list(dict.fromkeys(made))


def _override(
    unit: Unit, constants: Sequence[Constant], values: Mapping[str, str]
) -> Iterator[Override]:
    """Of those names that the unit has."""
    done: dict[int, str] = {}
    for name, value in values.items():
        matches = _named(constants, name)
        if not matches:
            continue
        if len(matches) > 1:
            places = ", ".join(f"{full} at {unit.place(at)}" for full, at, _ in matches)
            raise ValueError(f"'{name}' could be any of these constants: {places}")
        _, index, last = matches[0]
        if done.setdefault(index, name) != name:
            raise ValueError(f"'{name}' and '{done[index]}' are the same constant")
        yield Override(*unit.location(index), unit.words[index], value)
        semicolon = next((at for at in unit.top_level(last + 1) if unit.words[at] == ";"), last)
        unit.replace(index + 1, last, f" = {value}")
        if value.removeprefix("-").isdigit():
            word = unit.words[index]
            unit.insert_after(
                semicolon,
                f" static_assert(static_cast<long double>({word}) == {value}.0L,"
                f' "{value} does not fit the type of {word}");',
            )


def _plain_initialiser(unit: Unit, text: str, override: Override) -> tuple[int, int] | None:
    """Its first and last token, unless the preprocessor has a part in the declaration."""
    found = [
        at
        for at, word in enumerate(unit.words)
        if word == override.name
        and unit.word(at + 1) in ("=", "{")
        and text.count("\n", 0, unit.tokens[at].start) + 1 == override.line
    ]
    if len(found) != 1:
        return None
    try:
        end = initialiser_end(unit, found[0])
    except CompileError:
        return None
    between = text[unit.tokens[found[0]].end : unit.tokens[end].start]
    return None if re.search(r"(?m)^[ \t]*#", between) else (found[0] + 1, end - 1)


def with_overrides(content: bytes, overrides: Iterable[Override]) -> bytes:
    """A source file as its author would have edited it. Every line stays where it was."""
    text = decoded(content)
    unit = Unit(text)
    for override in overrides:
        if (tokens := _plain_initialiser(unit, text, override)) is None:
            raise ValueError(
                f"{override.file}:{override.line}: the constant {override.name} cannot be changed "
                "in the file itself, as a macro or an #if makes it; put its value in the source"
            )
        space = "" if unit.text_before(tokens[0]) else " "
        unit.replace_keeping_lines(*tokens, f"{space}= {override.value}")
    return encoded(unit.edited())
