"""Reads MLIR in its generic form. xDSL parses it, with no dialect but the built-in one."""

import re
from collections.abc import Iterator
from typing import Any

from xdsl.context import Context
from xdsl.dialects import builtin
from xdsl.ir import Attribute, Operation, Region, SSAValue, TypeAttribute
from xdsl.parser import Parser
from xdsl.utils.exceptions import ParseError, VerifyException

from ascsim._toolchain.errors import CompileError
from ascsim._triton.ir import (
    DYNAMIC,
    IrOperation,
    IrRegion,
    IrType,
    IrValue,
    MemRef,
    PythonLine,
    is_users_file,
)

_ESCAPED = re.compile(r"\\\\|((?:\\[89A-F][0-9A-F])+)")


def _unescaped(found: re.Match[str]) -> str:
    """xDSL takes a string with escaped UTF-8 for bytes, which a file's name may not be."""
    return (
        bytes.fromhex(found[1].replace("\\", "")).decode(errors="replace") if found[1] else found[0]
    )


def read_ir(text: str) -> IrOperation:
    """The module. Raises CompileError for text that is not such IR."""
    context = Context(allow_unregistered=True)
    context.load_dialect(builtin.Builtin)
    try:
        return _IrReader().operation(
            Parser(context, _ESCAPED.sub(_unescaped, text)).parse_module(
                allow_implicit_module=False
            )
        )
    except (ParseError, VerifyException) as error:
        reason = str(error).strip().splitlines()[-1].strip()
        raise CompileError(f"error: ascsim cannot read the vendor's IR: {reason}") from None


def _places(location: Attribute) -> Iterator[PythonLine]:
    """The innermost comes first."""
    if isinstance(location, builtin.FileLineColLoc):
        yield PythonLine(location.filename.data, location.line.data)
    elif isinstance(location, builtin.ArrayAttr):
        for part in location.data:
            yield from _places(part)
    elif isinstance(location, builtin.CallSiteLoc | builtin.FusedLoc | builtin.NameLoc):
        for part in location.parameters:
            yield from _places(part)


def _type(given: Attribute) -> IrType:
    if not isinstance(given, builtin.MemRefType):
        return str(given)
    sizes = tuple(None if size == DYNAMIC else size for size in given.get_shape())
    offset: int | None = 0
    strides: list[int | None] = []
    if isinstance(given.layout, builtin.StridedLayoutAttr):
        offset, strides = given.layout.get_offset(), list(given.layout.get_strides())
    else:
        stride: int | None = 1
        for size in reversed(sizes):
            strides.insert(0, stride)
            stride = None if stride is None or size is None else stride * size
    space = _attribute(given.memory_space) or "gm"
    return MemRef(str(given.element_type), space, offset, sizes, tuple(strides))


def _attribute(given: Attribute) -> Any:
    match given:
        case builtin.IntegerAttr() | builtin.FloatAttr():
            return given.value.data
        case builtin.StringAttr() | builtin.BytesAttr():
            return given.data
        case builtin.SymbolRefAttr():
            return given.root_reference.data
        case builtin.UnregisteredAttr() if not isinstance(given, TypeAttribute):
            return given.value.data
        case builtin.DenseArrayBase() | builtin.DenseIntOrFPElementsAttr():
            return list(given.get_values())
        case builtin.ArrayAttr():
            return [_attribute(one) for one in given.data]
        case builtin.DictionaryAttr():
            return {name: _attribute(one) for name, one in given.data.items()}
        case builtin.UnitAttr() | builtin.NoneAttr():
            return isinstance(given, builtin.UnitAttr) or None
    return str(given)


class _IrReader:
    def __init__(self) -> None:
        self._values: dict[SSAValue, IrValue] = {}

    def operation(self, given: Operation) -> IrOperation:
        attributes = {n: _attribute(v) for n, v in {**given.attributes, **given.properties}.items()}
        places = (one for one in _places(given.location) if is_users_file(one.file))
        return IrOperation(
            attributes.pop("op_name__", given.name),
            [self._value(one) for one in given.operands],
            [self._value(one) for one in given.results],
            attributes,
            [self._region(one) for one in given.regions],
            next((place for place in places if place.line), None),
        )

    def _value(self, given: SSAValue) -> IrValue:
        if given not in self._values:
            self._values[given] = IrValue(_type(given.type))
        return self._values[given]

    def _region(self, given: Region) -> IrRegion:
        if len(given.blocks) > 1:
            raise CompileError("error: ascsim cannot read IR that has branches between blocks")
        if (block := given.first_block) is None:
            return IrRegion()
        arguments = [self._value(one) for one in block.args]
        return IrRegion(arguments, [self.operation(one) for one in block.ops])
