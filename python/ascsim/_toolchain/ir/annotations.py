"""Removes what __attribute__((annotate)) leaves in unoptimised IR."""

import re

from .syntax import LOCAL, operands_in

GLOBAL_ANNOTATIONS = re.compile(r"^@llvm\.global\.annotations = .*", re.MULTILINE)
_LOCAL_ANNOTATION = re.compile(r"^  call void @llvm\.var\.annotation.*\n", re.MULTILINE)
_MEMBER_ANNOTATION = re.compile(
    rf"^  ({LOCAL}) = call .*@llvm\.ptr\.annotation[\w.]*\((.*)", re.MULTILINE
)


def without_annotations(text: str) -> str:
    """They would keep the optimiser from moving variables into registers."""

    def as_copy(call: re.Match[str]) -> str:
        pointer = operands_in(call[2])[0]
        return f"  {call[1]} = bitcast {pointer.text} to {pointer.type}"

    text = GLOBAL_ANNOTATIONS.sub("", _LOCAL_ANNOTATION.sub("", text))
    return _MEMBER_ANNOTATION.sub(as_copy, text)
