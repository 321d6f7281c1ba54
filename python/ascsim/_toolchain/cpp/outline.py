"""Splits a unit into the declarations of its namespaces and classes."""

from collections.abc import Iterator
from dataclasses import dataclass

from .declarations import Scope, parameter_list, scope_opened_at
from .tokens import Unit


@dataclass(frozen=True)
class Declaration:
    scopes: tuple[Scope, ...]
    class_body: int | None  # the `{` of the class that it stands in
    first: int
    last: int  # its semicolon, or the closing brace of a function's body
    parameters: int | None  # the `(` of a function
    body: int | None = None  # the `{` of a function that it defines


def _initialises_member(unit: Unit, parameters: int, brace: int) -> bool:
    """As the first brace of `S() : member{1} {}` does."""
    in_initialisers = ":" in unit.words[unit.partner(parameters) : brace]
    return in_initialisers and unit.word(brace - 1) not in (")", "}")


def outline(unit: Unit) -> Iterator[Declaration]:
    scopes: tuple[Scope, ...] = ()
    class_bodies: list[int | None] = [None]  # for each scope
    first = at = 0
    while word := unit.word(at):
        ends_statement = True
        if word == ";":
            yield Declaration(scopes, class_bodies[-1], first, at, parameter_list(unit, first))
        elif word == "}":
            scopes = scopes[:-1]
            del class_bodies[len(scopes) + 1 :]
        elif word == "{" and (scope := scope_opened_at(unit, at)).kind != "block":
            scopes = (*scopes, scope)
            class_bodies.append(at if scope.kind == "class" else None)
        elif word == "{":
            brace, at = at, unit.partner(at)
            parameters = parameter_list(unit, first)
            if parameters is None or _initialises_member(unit, parameters, brace):
                ends_statement = False
            else:
                yield Declaration(scopes, class_bodies[-1], first, at, parameters, brace)
        else:
            ends_statement = word == ":" and unit.word(at - 1) in ("public", "protected", "private")
            at = unit.partner(at) if word in ("(", "[") else at
        at += 1
        first = at if ends_statement else first
