"""Hands __aicore__, __gm__ and __ubuf__ to clang as attributes, which its IR then carries.

sim/ascendc/prelude.h lets the three survive preprocessing. They become macros again only for the
compile itself, so that clang's diagnostics quote the source as it was written.
"""

from collections.abc import Container

from ..cpp.tokens import DEVICE_MARK, KERNEL_MARK, PROLOGUE_MARK, SPACE_MARKS, Unit

SPACE_ANNOTATIONS = {mark: f"ascsim.{mark.strip('_')}" for mark in SPACE_MARKS}
# An annotation would not do for functions: clang before 18 drops it from constructors and from
# prototypes. This attribute is on every host, and changes nothing that a kernel can see.
DEVICE_ATTRIBUTE = '"disable-tail-calls"="true"'

_MARKS = (DEVICE_MARK, *SPACE_MARKS)
_PREAMBLE = "".join(
    [
        # An annotation means nothing in a cast or in a template's argument.
        '#pragma clang diagnostic ignored "-Wignored-attributes"\n',
        f"#define {DEVICE_MARK} __attribute__((disable_tail_calls))\n",
        *(
            f'#define {mark} __attribute__((annotate("{text}")))\n'
            for mark, text in SPACE_ANNOTATIONS.items()
        ),
    ]
)


def _last_of_prefix(unit: Unit, mark: int) -> int:
    """Of what follows the mark but must precede an attribute. The mark itself, if nothing does."""
    last, at = mark, mark + 1
    while True:
        word, following = unit.word(at), unit.word(at + 1)
        if word in (KERNEL_MARK, *_MARKS):
            at += 1
        elif word == PROLOGUE_MARK:
            at = unit.partner(at + 1) + 1
        elif (word, following) == ("[", "["):
            at = (last := unit.partner(at)) + 1
        elif (word, following) == ("template", "<"):
            at = (last := unit.partner(at + 1)) + 1
        elif word == "extern" and following.startswith('"'):
            at = (last := at + 1) + 1
        else:
            return last


def _has_no_place(unit: Unit, mark: int) -> bool:
    """Whether it stands where no attribute may, as in a lambda, which needs no mark."""
    before, after = unit.word(mark - 1), unit.word(mark + 1)
    if before == "]":
        return after in ("(", "{")
    if before in ("mutable", "noexcept"):
        return after in ("{", "->")
    return after in ("noexcept", "using", "namespace")


def _qualifies_inner_pointer(unit: Unit, mark: int) -> bool:
    """As in `__gm__ T** p`, `__gm__ T*& p` and `__gm__ T* p[]`, where `p` does not point to GM."""
    levels = 0
    for at in unit.outside_templates(mark):
        if (word := unit.words[at]) in (",", "=", "(", "{"):
            break
        levels += word in ("*", "&") or (word == "[" and levels > 0)
    return levels > 1


def pass_on(unit: Unit, dropped: Container[int]) -> None:
    """Removes the marks that are `dropped`, and moves those that stand where no attribute may."""
    marks = [index for index, word in enumerate(unit.words) if word in _MARKS]
    if marks or unit.mentions(_MARKS):
        unit.prepend(_PREAMBLE)
    for mark in marks:
        is_inner = unit.words[mark] != DEVICE_MARK and _qualifies_inner_pointer(unit, mark)
        if _has_no_place(unit, mark) or is_inner or mark in dropped:
            unit.replace(mark, mark, "")
        elif (last := _last_of_prefix(unit, mark)) != mark:
            unit.replace(mark, mark, "")
            unit.insert_after(last, f" {unit.words[mark]} ")
