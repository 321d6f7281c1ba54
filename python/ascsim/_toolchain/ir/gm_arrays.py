"""Makes the arrays that are declared __gm__ part of GM. The rewriter has annotated them."""

import re

from ..rewriting.qualifiers import SPACE_ANNOTATIONS
from .annotations import annotated_globals, holds_pointers
from .module import Module
from .syntax import Operand


def may_have_gm_arrays(text: str) -> bool:
    return SPACE_ANNOTATIONS["__gm__"] in text and "@llvm.global.annotations" in text


def declare_gm_arrays(module: Module) -> None:
    """Each function that names such an array first tells the runtime of it."""
    for name, space, line in annotated_globals(module):
        pattern = rf"^{re.escape(name)} = [\w ]*?(global|constant) ([\[<].*)"
        definition = re.search(pattern, module.top_level, re.MULTILINE)
        if space != "__gm__" or definition is None:
            continue
        kind, pointer = Operand(definition[2]).type, module.pointer()
        if holds_pointers(kind):
            continue
        module.add(f"declare void @ascsim_gm_array({pointer}, i64, i32, i32) nounwind")
        call = (
            f"  call void @ascsim_gm_array({pointer} bitcast ({module.pointer(kind)} {name} to "
            f"{pointer}), i64 {module.size_of(kind)}, i32 {int(definition[1] == 'global')}, "
            f"i32 {line})"
        )
        for function in module.functions.values():
            if name in function.references():
                function.blocks[0].statements[0].before.append(call)
