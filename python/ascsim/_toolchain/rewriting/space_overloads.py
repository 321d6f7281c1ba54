"""Builds overloads that differ only in __gm__ and __ubuf__, which are no part of a type here.

Each overload but the last gets an extra parameter, so that they differ, and every call goes to the
last. Its first statement looks at where its pointers point. If that is not where it declares them
to, it calls the overload before it, and so on. sim/abi/space_overloads.h holds the other half.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import takewhile

from ..cpp.declarations import parameter_name, parameter_spans
from ..cpp.outline import Declaration, outline
from ..cpp.tokens import DEVICE_MARK, SPACE_MARKS, Unit
from ..errors import CompileError

_MEMORIES = {"__gm__": "gm", "__ubuf__": "ub"}
_NOT_IN_SIGNATURE = (*SPACE_MARKS, DEVICE_MARK, "inline", "static")


@dataclass(frozen=True)
class _Overload:
    """One declaration or definition of an overload."""

    signature: Hashable  # equal for those that would collide
    # Specialisations of a class share its name. This is the `{` of the one that it stands in, or
    # else its qualifier as written.
    owner: int | str
    memories: tuple[str, ...]  # one for each parameter, as abi::Memory names them
    opening: int
    end: int  # the `{` of its body, or its `;`
    parameters: Sequence[range]
    template_head: int | None  # the `<` of its own, which is not its class's


def _read(unit: Unit, declaration: Declaration, opening: int) -> _Overload:
    words = unit.words
    start, classes, class_heads = opening - 1, list[str](), 0
    while unit.word(start - 1) == "::":
        start -= 2
        if words[start] == ">":
            start, class_heads = unit.partner(start) - 1, class_heads + 1
        classes.insert(0, words[start])
    heads = [at + 1 for at in range(declaration.first, start) if words[at] == "template"]
    head = heads[-1] if len(heads) > class_heads else None
    # Two templates may also differ in their heads and their results.
    end = declaration.body or declaration.last
    outer = [*words[head or start : start], *words[unit.partner(opening) : end]]

    spans = parameter_spans(unit, opening)
    types = tuple(
        tuple(
            words[at] for at in span if words[at] not in (parameter_name(unit, span), *SPACE_MARKS)
        )
        for span in spans
    )
    memories = tuple(
        next((_MEMORIES[words[at]] for at in span if words[at] in _MEMORIES), "stack")
        for span in spans
    )
    name = (
        *(scope.name for scope in declaration.scopes if scope.name),
        *classes,
        words[opening - 1],
    )
    signature = name, types, tuple(word for word in outer if word not in _NOT_IN_SIGNATURE)
    owner = declaration.class_body or unit.spelling(start, opening - 1)
    return _Overload(signature, owner, memories, opening, end, spans, head)


def _can_forward(unit: Unit, declaration: Declaration, opening: int) -> bool:
    """A constructor cannot hand its work to another, and a pack can have nothing after it."""
    name, scopes = unit.word(opening - 1), declaration.scopes
    before = unit.words[declaration.first : opening - 1]
    is_constructor = name in before or bool(scopes and scopes[-1].name == name)
    has_pack = "." in unit.words[declaration.first : unit.partner(opening)]
    is_special = is_constructor or has_pack or "operator" in (*before, name)
    return name.isidentifier() and not is_special


def _colliding(unit: Unit) -> Iterator[list[_Overload]]:
    by_name = defaultdict(list)
    for one in outline(unit):
        if one.parameters is not None:
            by_name[unit.word(one.parameters - 1)].append((one, one.parameters))
    groups = defaultdict(list)
    for namesakes in by_name.values():
        for declaration, opening in namesakes if len(namesakes) > 1 else ():
            if _can_forward(unit, declaration, opening):
                function = _read(unit, declaration, opening)
                groups[function.signature].append(function)
    for group in groups.values():
        bodies = {function.owner for function in group if isinstance(function.owner, int)}
        classes = [[one for one in group if one.owner == body] for body in bodies]
        yield from filter(partial(_has_collision, unit), classes if len(bodies) > 1 else [group])


def _has_collision(unit: Unit, group: Sequence[_Overload]) -> bool:
    """Whether two definitions would be one. Other code must be left as it is."""
    defined = {one.memories for one in group if unit.words[one.end] == "{"}
    qualifiers = {one.owner for one in group if isinstance(one.owner, str)}
    return len(defined) > 1 and len(qualifiers) <= 1


def _template_arguments(unit: Unit, head: int | None) -> str:
    """Up to the first that has no name, as that of an enable_if."""
    if head is None:
        return ""
    names = (unit.words[span[-1]] if len(span) > 1 else "" for span in parameter_spans(unit, head))
    return f"<{', '.join(takewhile(str.isidentifier, names))}>"


def _forward(unit: Unit, function: _Overload, rank: int, deciding: Sequence[int]) -> str:
    """The first statement of a definition. It names any parameter that has no name."""
    names: list[str] = []
    for span in function.parameters:
        names.append(parameter_name(unit, span) or f"ascsim_parameter_{len(names)}")
        if names[-1] != parameter_name(unit, span):
            unit.insert_after(span[-1], f" {names[-1]}")
    tests = []
    for at in deciding:
        words = {unit.words[one] for one in function.parameters[at]}
        is_reference = "&" in words and "*" not in words
        memory = f"::ascsim::abi::Memory::{function.memories[at]}"
        tests.append(f"::ascsim::abi::points_into({'&' * is_reference}{names[at]}, {memory})")
    callee = unit.words[function.opening - 1] + _template_arguments(unit, function.template_head)
    arguments = [f"static_cast<decltype({name})&&>({name})" for name in names]
    arguments.append(f"::ascsim::abi::Overload<{rank - 1}>{{}}")
    return f" if (!({' && '.join(tests)})) return {callee}({', '.join(arguments)});"


def _separate(unit: Unit, group: Sequence[_Overload]) -> None:
    overloads = list(dict.fromkeys(function.memories for function in group))
    deciding = [
        at for at, column in enumerate(zip(*overloads, strict=True)) if len(set(column)) > 1
    ]
    declared = set()
    for function in group:
        rank, closing = overloads.index(function.memories), unit.partner(function.opening)
        if rank < len(overloads) - 1:
            default = "" if rank in declared else " = {}"
            unit.insert_before(closing, f", ::ascsim::abi::Overload<{rank}>{default}")
        declared.add(rank)
        # Of overloads that fit equally, clang takes the one with the most of these.
        preference = ' __attribute__((enable_if(true, "")))' * rank
        unit.insert_before(function.end, f"{preference} ")
        if unit.words[function.end] == "{" and rank > 0:
            unit.insert_after(function.end, _forward(unit, function, rank, deciding))


def separate(unit: Unit) -> set[int]:
    """Returns the tokens of the overloads' parameters, whose marks no longer hold."""
    if not set(SPACE_MARKS) & set(unit.words):
        return set()
    try:
        groups = list(_colliding(unit))
    except CompileError:  # the compiler describes unbalanced brackets better
        return set()
    for group in groups:
        _separate(unit, group)
    functions = [function for group in groups for function in group]
    return {at for one in functions for at in range(one.opening, unit.partner(one.opening))}
