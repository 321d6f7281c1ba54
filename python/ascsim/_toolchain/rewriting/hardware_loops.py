"""Marks the loops of the 950's vector functions, since setting each one up takes time.

The simulator sees only the instructions that ran. Those do not tell a loop from a helper that is
called twice, nor from a loop that the device's compiler unrolls.
"""

import re

from ..cpp.declarations import body_of
from ..cpp.tokens import PROLOGUE_MARK, Unit

_SCOPE_VARIABLE = "ascsim_function"  # of ASCSIM_VECTOR_FUNCTION in sim/ascendc/reg/function.h
_REGISTER_WORDS = {"Reg", "MicroAPI", "RegTensor", "MaskReg"}
_UNROLL = re.compile(
    r"^[ \t]*#[ \t]*pragma[ \t]+(?:clang[ \t]+loop[ \t]+|GCC[ \t]+)?"
    r"unroll(?:_count)?\b[ \t(]*(\w*)",
    re.MULTILINE,
)


def mark_hardware_loops(unit: Unit) -> None:
    """A mark does nothing when it runs outside a vector function."""
    function_end = -1
    for index, word in enumerate(unit.words):
        if index > function_end and _opens_vector_function(unit, index):
            function_end = _function_end(unit, index)
        elif (word, unit.word(index + 1)) == ("for", "(") and (
            index < function_end or _names_registers(unit, index)
        ):
            _mark(unit, index)


def _opens_vector_function(unit: Unit, index: int) -> bool:
    if unit.words[index] == PROLOGUE_MARK:  # a kernel's type is declared by a prologue too
        return _SCOPE_VARIABLE in unit.words[index : unit.partner(index + 1)]
    return unit.words[index] == _SCOPE_VARIABLE


def _function_end(unit: Unit, index: int) -> int:
    if unit.words[index] == PROLOGUE_MARK:
        body = body_of(unit, unit.partner(index + 1) + 1)
    else:  # __VEC_SCOPE__ ends with `; true)`
        body = unit.partner(index + 1) + 4
    return unit.partner(body) if body is not None and unit.word(body) == "{" else -1


def _names_registers(unit: Unit, loop: int) -> bool:
    """This finds the loops of a function's helpers."""
    start = unit.partner(loop + 1) + 1
    if unit.word(start) == "{":
        end = unit.partner(start)
    else:
        end = next((at for at in unit.top_level(start) if unit.words[at] == ";"), start)
    return not _REGISTER_WORDS.isdisjoint(unit.words[start:end])


def _mark(unit: Unit, loop: int) -> None:
    closing = unit.partner(loop + 1)
    ends = []
    for at in unit.top_level(loop + 2):
        if at >= closing:
            break
        ends += [at] * (unit.words[at] == ";")
    condition = unit.words[ends[0] + 1 : ends[1]] if len(ends) == 2 else []
    # A condition that declares a variable cannot stand in brackets.
    if condition and not {"=", "{"} & set(condition) and not _is_unrolled(unit, loop, condition):
        unit.insert_after(ends[0], " (")
        unit.insert_after(ends[1] - 1, ") || ::ascsim::reg::loop_ends()")


def _is_unrolled(unit: Unit, loop: int, condition: list[str]) -> bool:
    """A pragma with a count unrolls all of a loop only if the loop's bound is no larger."""
    pragma = _UNROLL.search(unit.text_before(loop))
    if pragma is None:
        return False
    count, bound = pragma[1], condition[-1]
    if count.isdigit() and bound.isdigit():
        return int(bound) <= int(count)
    return count in ("", "full", "enable", bound)
