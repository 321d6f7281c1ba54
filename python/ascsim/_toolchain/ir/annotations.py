"""Removes what __attribute__((annotate)) leaves in unoptimised IR."""

import re

from .syntax import GLOBAL, operands_in

GLOBAL_ANNOTATIONS = re.compile(r"\n@llvm\.global\.annotations = .*")
_LOCAL_ANNOTATION = re.compile(r"\n  call void @llvm\.var\.annotation.*")
_MEMBER_ANNOTATION = re.compile(r" = call [^@\n]*@llvm\.ptr\.annotation[\w.]*\((.*)")


def annotated_globals(top_level: str, mark: str) -> list[tuple[str, int]]:
    """The name and the line of each variable whose annotation is the string `mark`."""
    annotations = GLOBAL_ANNOTATIONS.search(top_level)
    pattern = rf"({GLOBAL})[^@]*({GLOBAL})[^@]*{GLOBAL}[^@]*?, i32 (\d+), \S+ null"
    found = re.findall(pattern, annotations[0].partition("=")[2] if annotations else "")
    return [(name, int(line)) for name, text, line in found if text == mark]


def without_annotations(text: str) -> str:
    """They would keep the optimiser from moving variables into registers."""

    def as_copy(call: re.Match[str]) -> str:
        pointer = operands_in(call[1])[0]
        return f" = bitcast {pointer.text} to {pointer.type}"

    text = GLOBAL_ANNOTATIONS.sub("", _LOCAL_ANNOTATION.sub("", text))
    return _MEMBER_ANNOTATION.sub(as_copy, text)
