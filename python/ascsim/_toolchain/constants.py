"""Overrides the initialisers of named constants."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from .declarations import Constant
from .errors import CompileError
from .tokens import Unit


class Override(NamedTuple):
    """A constant's new value, and where the constant is declared."""

    file: str
    line: int
    name: str  # without its scopes
    value: str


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


def override_constants(
    units: Mapping[Unit, Sequence[Constant]], values: Mapping[str, str]
) -> list[Override]:
    """`units` are the builds of one source, with their constants. `values` are C++ expressions.

    A name that fits no constant in any of them, or several in one, is a ValueError.
    """
    made = [
        pair for unit, found in units.items() for pair in _override(unit, found, values).items()
    ]
    used = {name for name, _ in made}
    for name in (name for name in values if name not in used):
        known = {unit.words[one.token]: None for unit, found in units.items() for one in found}
        listed = ", ".join(known) or "none"
        raise ValueError(f"the source has no constant named '{name}'; it has: {listed}")
    return list(dict.fromkeys(override for _, override in made))


def _override(
    unit: Unit, constants: Sequence[Constant], values: Mapping[str, str]
) -> dict[str, Override]:
    """Returns those of the names that the unit has."""
    overrides = {}
    done: dict[int, str] = {}
    for name, value in values.items():
        exact = [one for one in constants if one.name == name.removeprefix("::")]
        matches = exact or [one for one in constants if one.name.endswith(f"::{name}")]
        if not matches:
            continue
        if len(matches) > 1:
            places = ", ".join(f"{full} at {unit.place(at)}" for full, at, _ in matches)
            raise ValueError(f"'{name}' could be any of these constants: {places}")
        _, index, last = matches[0]
        if done.setdefault(index, name) != name:
            raise ValueError(f"'{name}' and '{done[index]}' are the same constant")
        overrides[name] = Override(*unit.location(index), unit.words[index], value)
        semicolon = next((at for at in unit.top_level(last + 1) if unit.words[at] == ";"), last)
        unit.replace(index + 1, last, f" = {value}")
        if value.removeprefix("-").isdigit():
            word = unit.words[index]
            unit.insert_after(
                semicolon,
                f" static_assert(static_cast<long double>({word}) == {value}.0L,"
                f' "{value} does not fit the type of {word}");',
            )
    return overrides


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
    text = content.decode(errors="surrogateescape")
    unit = Unit(text)
    for override in overrides:
        if (tokens := _plain_initialiser(unit, text, override)) is None:
            raise ValueError(
                f"{override.file}:{override.line}: the constant {override.name} cannot be changed "
                "in the file itself, as a macro or an #if makes it; put its value in the source"
            )
        space = "" if unit.text_before(tokens[0]) else " "
        unit.replace_keeping_lines(*tokens, f"{space}= {override.value}")
    return unit.edited().encode(errors="surrogateescape")
