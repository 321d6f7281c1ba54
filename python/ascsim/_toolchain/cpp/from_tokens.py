"""Tells from its tokens what a unit declares, on a machine where clang cannot be asked."""

from collections.abc import Iterator

from .declarations import (
    CLASS_KEYS,
    Constant,
    Declarations,
    KernelDefinition,
    Parameter,
    Scope,
    body_of,
    head_of,
    initialiser_end,
    is_name,
    parameter_list,
    parameter_name,
    parameter_spans,
    scope_opened_at,
)
from .tokens import KERNEL_MARK, Unit


def from_tokens(unit: Unit, with_constants: bool = True) -> Declarations:
    constants = list(_constants(unit)) if with_constants else []
    return Declarations(_kernels(unit), constants, _types(unit), _member_names(unit))


def _scoped_tokens(unit: Unit) -> Iterator[tuple[int, list[Scope]]]:
    """Each token's index, with the scopes around it, outermost first."""
    scopes: list[Scope] = []
    for index, word in enumerate(unit.words):
        yield index, scopes
        if word == "{":
            scopes = [*scopes, scope_opened_at(unit, index)]
        elif word == "}":
            scopes = scopes[:-1]


def _qualified(scopes: list[Scope], name: str) -> str:
    return "::".join([*(scope.name for scope in scopes if scope.name), name])


def _kernels(unit: Unit) -> list[KernelDefinition]:
    """Every __global__ function that the unit defines, but for a template's specialisations."""
    found = []
    for mark, scopes in _scoped_tokens(unit):
        if unit.words[mark] != KERNEL_MARK or (body := body_of(unit, mark)) is None:
            continue
        opening = parameter_list(unit, mark)
        if opening is None or not is_name(unit.word(opening - 1)):
            continue
        first = opening - 1
        while unit.word(first - 1) == "::":
            first -= 2
        in_namespace = all(scope.kind == "namespace" for scope in scopes)
        found.append(
            KernelDefinition(
                _qualified(scopes, "".join(unit.words[first:opening])),
                tuple(
                    Parameter(parameter_name(unit, span), unit.spelling(span.start, span.stop - 1))
                    for span in parameter_spans(unit, opening)
                ),
                "template" in head_of(unit, mark),
                unit.partner(body) if in_namespace and first == opening - 1 else None,
            )
        )
    return found


def _member_names(unit: Unit) -> list[str]:
    """The names of all data members of the unit's classes, and perhaps a few others."""
    names = {
        unit.words[index]: None
        for index, scopes in _scoped_tokens(unit)
        if scopes
        and scopes[-1].kind == "class"
        and is_name(unit.words[index])
        and unit.word(index + 1) in (";", ",", "=", "[", "{", "__attribute__", "alignas")
    }
    return list(names)


def _is_constant(unit: Unit, name: int) -> bool:
    """Whether the token is a name being declared constexpr, or const."""
    specifiers = []
    at = name - 1
    while (word := unit.word(at)) not in ("", ";", "{") and (
        word != "}" or unit.word(at + 1) == ","
    ):
        if word == "(":  # a parameter, or a condition's variable
            return False
        specifiers.append(word)
        at = (unit.partner(at) if word in (")", "}") else at) - 1
    if not specifiers or not (specifiers[0].isidentifier() or specifiers[0] in (">", "*", ",")):
        return False
    if specifiers[0] != "," and specifiers.count("<") != specifiers.count(">"):
        return False  # a template's parameter
    outermost = [
        word
        for at, word in enumerate(specifiers)
        if specifiers[at:].count("<") == specifiers[at:].count(">")
    ]
    if {"if", "struct", "class", "enum"} & set(outermost):
        return False
    return "constexpr" in outermost or ("const" in outermost and specifiers[0] != "*")


def _constants(unit: Unit) -> Iterator[Constant]:
    for index, scopes in _scoped_tokens(unit):
        word = unit.words[index]
        initialised = word.isidentifier() and unit.word(index + 1) in ("=", "{")
        if initialised and word not in ("const", "noexcept") and _is_constant(unit, index):
            is_local = any(scope.kind == "block" for scope in scopes)
            name = _qualified(scopes, f"(local)::{word}" if is_local else word)
            yield Constant(name, index, initialiser_end(unit, index) - 1)


def _types(unit: Unit) -> list[str]:
    return [
        _qualified(scopes, unit.words[index])
        for index, scopes in _scoped_tokens(unit)
        if all(scope.kind != "block" for scope in scopes)
        and unit.word(index - 1) in (*CLASS_KEYS, "using", "}", ")")
        and unit.word(index + 1) in ("{", ":", "final", "=", ";")
    ]
