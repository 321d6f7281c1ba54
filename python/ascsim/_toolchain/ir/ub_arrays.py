"""Moves the arrays that are declared __ubuf__ into UB. The rewriter has annotated them."""

import re

from ..rewriting.qualifiers import SPACE_ANNOTATIONS
from .annotations import annotated_globals, holds_pointers, space_strings
from .device_code import device_functions
from .module import Function, Module, Statement
from .places import Places, SourceLine, site_arguments
from .syntax import GLOBAL

_DYNAMIC_ARRAY = re.compile(rf"^({GLOBAL}) = external global (\[0 x .*\]),", re.MULTILINE)
_CONSTANT_EXPRESSION = re.compile(
    r"\b(getelementptr(?: \w+)*|bitcast|ptrtoint) \(((?:[^()\"]|\"[^\"]*\")*)\)"
)


def place_ub_arrays(module: Module, places: Places) -> None:
    mark = next((name for name, of in space_strings(module).items() if of == "__ubuf__"), None)
    if mark is None:
        return
    global_arrays = _global_arrays(module)
    for function in module.functions.values():
        named = function.references()
        if mark in named:
            _place_local_arrays(module, places, function, mark)
        for name in global_arrays.keys() & named:
            _place_global_array(module, places, function, name, global_arrays[name])


def has_ub_arrays(text: str) -> bool:
    return SPACE_ANNOTATIONS["__ubuf__"] in text or "= external global [0 x " in text


def place_dynamic_arrays(module: Module, places: Places) -> None:
    """clang annotates no `extern __ubuf__ T x[]`, but device code can use no other such array."""
    arrays = dict(_DYNAMIC_ARRAY.findall(module.top_level))
    for function in device_functions(module) if arrays else []:
        for name in arrays.keys() & function.references():
            # It follows the function's own arrays, which come first in the function.
            entry = function.blocks[0].statements
            start = next(one for one in entry if one.opcode != "alloca")
            frame = places.of_function(function)
            local = module.new_name()
            key, place = f"{module.pointer()} null", frame.place if frame else None
            start.before.append(_address(module, key, arrays[name], place, local))
            _use_local(module, function, name, local, start.before)


def _address(module: Module, key: str, kind: str, place: SourceLine | None, result: str) -> str:
    """Instructions that give `result` an array's address. `key` points to what stands for it."""
    pointer, address = module.pointer(), module.new_name()
    module.add(f"declare {pointer} @ascsim_ub_array({pointer}, i64, {pointer}, i32) nounwind")
    arguments = f"{key}, i64 {module.size_of(kind)}, {site_arguments(module, place)}"
    return (
        f"  {address} = call {pointer} @ascsim_ub_array({arguments})\n"
        f"  {result} = bitcast {pointer} {address} to {module.pointer(kind)}"
    )


def _place_local_arrays(module: Module, places: Places, function: Function, mark: str) -> None:
    for call in function.statements():
        if not call.callee.startswith("@llvm.var.annotation"):
            continue
        variable = call.inputs[0].without_bitcasts()
        is_array = variable.opcode == "alloca" and variable.body.startswith("[")
        if not is_array or mark not in re.findall(GLOBAL, call.operands[1].text):
            continue
        kind = variable.operands[0].text
        if holds_pointers(kind):
            continue
        key, place = module.new_name("@"), places.nearest_line(call.location)
        module.add(f"{key} = private global i8 0")
        variable.text = _address(module, f"{module.pointer()} {key}", kind, place, variable.result)
        _drop_lifetime_markers(function, variable)


def _drop_lifetime_markers(function: Function, variable: Statement) -> None:
    """They are valid only for the stack."""
    for marker in function.statements():
        if marker.callee.startswith("@llvm.lifetime.") and marker.inputs:
            pointer = marker.inputs[0]
            if variable in (pointer, *pointer.inputs):
                marker.text = ""


def _global_arrays(module: Module) -> dict[str, tuple[str, int]]:
    """The type of each, and the line of its declaration."""
    arrays = {}
    for name, space, line in annotated_globals(module):
        definition = re.search(
            rf"^{re.escape(name)} = [\w ]*global (\[.*\]) zeroinitializer",
            module.top_level,
            re.MULTILINE,
        )
        if space == "__ubuf__" and definition and not holds_pointers(definition[1]):
            arrays[name] = definition[1], line
    return arrays


def _place_global_array(
    module: Module, places: Places, function: Function, name: str, array: tuple[str, int]
) -> None:
    kind, line = array
    local, pointer, frame = module.new_name(), module.pointer(), places.of_function(function)
    key = f"{pointer} bitcast ({module.pointer(kind)} {name} to {pointer})"
    place = SourceLine(frame.place.file, line) if frame else None
    entry = function.blocks[0].statements[0].before
    entry.append(_address(module, key, kind, place, local))
    _use_local(module, function, name, local, entry)


def _use_local(module: Module, function: Function, name: str, local: str, entry: list[str]) -> None:
    """Replaces a global with a local value. Further instructions that it needs go to `entry`."""
    use = re.compile(rf"{re.escape(name)}(?![-\w.$])")

    def as_instruction(expression: re.Match[str]) -> str:
        """A constant expression cannot hold a local value."""
        if "%ascsim_" not in expression[2]:
            return expression[0]
        result = module.new_name()
        entry.append(f"  {result} = {expression[1]} {expression[2]}")
        return result

    for statement in function.statements():
        text = use.sub(local, statement.text)
        while text != statement.text:
            statement.text = text
            text = _CONSTANT_EXPRESSION.sub(as_instruction, text)
