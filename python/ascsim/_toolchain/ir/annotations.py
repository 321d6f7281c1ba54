"""Reads and removes what __attribute__((annotate)) leaves in unoptimised IR.

The rewriter annotates each declaration that has __gm__ or __ubuf__.
"""

import re

from ..rewriting.qualifiers import SPACE_ANNOTATIONS
from .module import Module
from .syntax import GLOBAL, operands_in

_STRING = re.compile(rf'\n({GLOBAL}) = .* c"(ascsim\.\w+)\\00"')
_GLOBAL_ANNOTATIONS = re.compile(r"\n@llvm\.global\.annotations = (.*)")
_ANNOTATED_GLOBAL = re.compile(
    rf"({GLOBAL})[^@]*({GLOBAL})[^@]*{GLOBAL}[^@]*?, i32 (\d+), \S+ null"
)
_LOCAL_ANNOTATION = re.compile(r"\n  call void @llvm\.var\.annotation.*")
_MEMBER_ANNOTATION = re.compile(r" = call [^@\n]*@llvm\.ptr\.annotation[\w.]*\((.*)")


def space_strings(module: Module) -> dict[str, str]:
    """The names of the strings that annotations refer to, each with its "__gm__" or "__ubuf__"."""
    spaces = {text: space for space, text in SPACE_ANNOTATIONS.items()}
    found = _STRING.findall(module.top_level)
    return {name: spaces[text] for name, text in found if text in spaces}


def annotated_globals(module: Module) -> list[tuple[str, str, int]]:
    """The name, the space and the line of each annotated variable or function."""
    spaces = space_strings(module)
    found = _ANNOTATED_GLOBAL.findall("".join(_GLOBAL_ANNOTATIONS.findall(module.top_level)))
    return [(name, spaces[text], int(line)) for name, text, line in found if text in spaces]


def holds_pointers(array_type: str) -> bool:
    """Then its annotation says where they point, and not where the array is."""
    return re.search(r"(\*|\bptr)\]+$", array_type) is not None


def without_annotations(text: str) -> str:
    """They would keep the optimiser from moving variables into registers."""

    def as_copy(call: re.Match[str]) -> str:
        pointer = operands_in(call[1])[0]
        return f" = bitcast {pointer.text} to {pointer.type}"

    text = _GLOBAL_ANNOTATIONS.sub("", _LOCAL_ANNOTATION.sub("", text))
    return _MEMBER_ANNOTATION.sub(as_copy, text)
