"""Rewrites what a stock compiler cannot parse. Every line stays where it was."""

from ..c_library import is_in_c_library
from ..cpp.declarations import body_of, parameter_list
from ..cpp.tokens import DEVICE_MARK, KERNEL_MARK, PROLOGUE_MARK, Unit
from ..target import Target
from . import buffer_names, builtin_names, qualifiers, space_overloads
from .hardware_loops import mark_hardware_loops

_BEFORE_EXPRESSIONS = {"return", "else", "do", "template"}


def rewrite(unit: Unit, target: Target) -> None:
    builtin_names.adapt(unit)
    has_marks = DEVICE_MARK in unit.words  # only clang's units have them
    qualifiers.pass_on(unit, dropped=space_overloads.separate(unit))
    if target.arch == 3510:
        mark_hardware_loops(unit)
    for index, word in enumerate(unit.words):
        if word == KERNEL_MARK:
            unit.replace(index, index, "")
            _avoid_c_library(unit, index)
        elif word == PROLOGUE_MARK:
            _move_prologue(unit, index)
        elif word == "aicore" and _is_old_qualifier(unit, index):
            unit.replace(index - 1, index + 1, f" {DEVICE_MARK} " if has_marks else " ")
        elif word == "<<" and unit.word(index + 1) == "<" and unit.word(index - 1) != "operator":
            _rewrite_launch(unit, index, target)
    unit.append(buffer_names.table(unit))


def _avoid_c_library(unit: Unit, mark: int) -> None:
    """A device has no C library, so a kernel may be `extern "C" hypot`. Here it is an overload."""
    opening = parameter_list(unit, mark)
    if opening is None or not is_in_c_library(unit.words[opening - 1]):
        return
    start = unit.statement_start(mark)
    head = unit.words[start:opening]
    if '"C"' in head:
        unit.replace(start + head.index('"C"'), start + head.index('"C"'), '"C++"')
    elif not {"extern", "static", "template"} & set(head):  # it may be in an extern "C" block
        unit.insert_before(start, 'extern "C++" ')


def _is_old_qualifier(unit: Unit, index: int) -> bool:
    """`[aicore]` is what __aicore__ once stood for. Unlike a subscript, a name follows it."""
    bracketed = unit.word(index - 1) == "[" and unit.word(index + 1) == "]"
    return bracketed and unit.word(index + 2).isidentifier()


def _move_prologue(unit: Unit, mark: int) -> None:
    closing = unit.partner(mark + 1)
    body = body_of(unit, closing + 1)
    if body is not None:
        unit.insert_after(body, f" {unit.spelling(mark + 2, closing - 1)};")
    unit.replace(mark, closing, "")


def _callee(unit: Unit, last: int) -> tuple[int, str]:
    """The first token of the kernel expression that ends at `last`, and its name for reports."""
    first, name = last, ""
    while True:
        if unit.word(first) == ")":  # as in (kernel)<<<…>>>
            opening = unit.partner(first)
            return opening, unit.spelling(opening + 1, first - 1)
        while unit.word(first) in (">", "]"):
            first = unit.partner(first) - 1
        if not unit.word(first).isidentifier():
            raise unit.error(last + 1, "expected a kernel's name before '<<<'")
        name = unit.words[first] + name
        first -= unit.word(first - 1) == "template"
        joint, before = unit.word(first - 1), unit.word(first - 2)
        if joint not in ("::", ".", "->"):
            return first, name
        if before != ">" and (not before.isidentifier() or before in _BEFORE_EXPRESSIONS):
            return first - 1, name
        first, name = first - 2, joint + name


def _configuration_end(unit: Unit, start: int) -> int:
    """The closing `>>>`: the last that a `(` follows, since template arguments end alike."""
    end = None
    for at in unit.top_level(start):
        if unit.words[at] in (";", ")", "]", "}") or unit.words[at : at + 2] == ["<<", "<"]:
            break
        if unit.words[at : at + 4] == [">", ">", ">", "("]:
            end = at
    if end is None or end == start:
        raise unit.error(start - 1, "expected a launch, as in kernel<<<blocks, 0, stream>>>(x, y)")
    return end


def _rewrite_launch(unit: Unit, opening: int, target: Target) -> None:
    """sim/ascendc/launch.h explains the result."""
    first, name = _callee(unit, opening - 1)
    end = _configuration_end(unit, opening + 2)
    kernel = unit.spelling(first, opening - 1)
    unit.replace(
        first,
        opening + 1,
        f" ::ascsim::launch({target.kernel_name(name)}, "
        f"[&](auto ascsim_probe) -> decltype(ascsim_probe({kernel})) {{ return {{}}; }}, "
        f"[&](auto&... ascsim_arguments) -> decltype(void({kernel}(ascsim_arguments...))) {{}}, "
        f"[=](auto&... ascsim_arguments) {{ {kernel}(ascsim_arguments...); }}, ",
    )
    unit.replace(end, end + 2, ")")
