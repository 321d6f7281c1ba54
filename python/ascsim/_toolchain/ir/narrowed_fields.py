"""Shows a parameter struct the values that were assigned to its fields, before they narrowed.

With -fsanitize=implicit-integer-truncation, clang marks each implicit conversion to a narrower
integer with a check. This pass learns from those checks which stores narrow, and removes them.
sim/abi/given.h and sim/abi/assigned.h hold the other half.
"""

import re
from collections.abc import Iterator
from itertools import count

from .module import Function, Module, Statement
from .places import Places
from .syntax import GLOBAL, LOCAL, Operand, operands_in

_HANDLER = "@__ubsan_handle_implicit_conversion"
_NOTE = "@ascsim_note_assignment"
_RECORD = '%"struct.ascsim::abi::Assignment"'
_INDIRECT = re.compile(r"\n(@\w*last_indirect_assignment\w*) = ")
_STRUCT = re.compile(rf'\n({LOCAL}) = type <?\{{ (.*"struct\.ascsim::abi::Given.*) \}}>?(?=\n)')
_CHECK = re.compile(
    rf"\n  br i1 \S+, (label {LOCAL}), label {LOCAL},.*!nosanitize.*\n"
    rf"(\n?.+(?:\n.*!nosanitize.*){{0,3}}?)\n  call void {_HANDLER}\(.*"
)


def without_checks(text: str) -> str:
    """Each handler's block stays, out of reach, since its values are numbered."""
    return _CHECK.sub(r"\n  br \1\n\2", text)


def _source_type(module: Module, handler: Statement) -> tuple[int, bool]:
    """The bits and the signedness, from the descriptor that the handler's first argument names."""

    def initialiser(name: str) -> str:
        start = module.top_level.index(f"\n{name} = ") + len(name) + 1
        return module.top_level[start : module.top_level.index("\n", start)]

    data = initialiser(re.findall(GLOBAL, handler.operands[0].text)[0])
    descriptor = initialiser(re.findall(GLOBAL, data)[1])  # the file's name comes first
    info = int(re.findall(r"i16 (\d+)", descriptor)[1])
    return 1 << (info >> 1), bool(info & 1)


def _unextended(handler: Statement, index: int) -> Operand:
    """The handler takes each value as an i64."""
    extension = handler.block.function.definitions.get(handler.operands[index].value)
    is_own = extension is not None and extension.block is handler.block
    return extension.operands[0] if extension and is_own else handler.operands[index]


def _integer_stores(function: Function) -> Iterator[tuple[Statement, Statement | None]]:
    """Each with the handler of the conversion that made its value, if one did."""
    handlers: dict[str, Statement] = {}
    of_constant = None  # it belongs to the next store, if to any
    for statement in function.statements():
        if statement.callee == _HANDLER and _unextended(statement, 2).is_local:
            handlers[_unextended(statement, 2).value] = statement
        elif statement.callee == _HANDLER:
            of_constant = statement
        elif statement.opcode == "store":
            handler, of_constant = of_constant, None
            if not statement.body.startswith(("i8 ", "i16 ", "i32 ")):
                continue
            value = statement.operands[0]
            if value.integer is None:
                handler = handlers.get(value.value)
            elif handler:
                kept = value.integer % 2 ** int(value.type.removeprefix("i"))
                handler = handler if handler.operands[2].integer == kept else None
            yield statement, handler


class _Pass:
    def __init__(self, module: Module) -> None:
        self._module, self._names = module, count()
        self._given_at = {
            name: next(at for at, one in enumerate(operands_in(members)) if "Given" in one.text)
            for name, members in _STRUCT.findall(module.top_level)
        }

    def field_at(self, address: Statement | None) -> Statement | None:
        """The instruction that picks a parameter struct's field, if the address is one's."""
        address = address.without_bitcasts() if address else None  # a member of a union has one
        if address is None or address.opcode != "getelementptr":
            return None
        if not any(struct in address.body for struct in self._given_at):  # quicker than parsing it
            return None
        struct, _, *indices = address.operands
        given_at = self._given_at.get(struct.text)
        is_field = given_at is not None and len(indices) == 2 and indices[1].integer != given_at
        return address if is_field else None

    def exposes_fields(self, function: Function) -> bool:
        """Whether it makes a reference or a pointer to a field."""
        fields = set(filter(self.field_at, function.definitions.values()))
        return bool(fields) and any(
            function.definitions.get(operand.value) in fields
            for one in function.statements()
            if one.opcode in ("store", "ret", "select", "phi") or one.is_call
            if not one.callee.startswith("@llvm.") and not fields.isdisjoint(one.inputs)
            for operand in (one.operands[:1] if one.opcode == "store" else one.operands)
        )

    def record_of(self, store: Statement, field: Statement) -> str:
        struct, pointer = field.operands[:2]
        path = f"i32 0, i32 {self._given_at[struct.text]}, i32 1"
        return self._add(store, f"getelementptr {struct.text}, {pointer.text}, {path}")

    def note(self, store: Statement, handler: Statement | None, record: str) -> None:
        """`record` is the name of a pointer to an abi::Assignment."""
        value, address = store.operands[:2]
        meant = kept = self._add(store, f"zext {value.text} to i64")
        if handler is not None:
            bits, is_signed = _source_type(self._module, handler)
            wide = _unextended(handler, 1).value
            if bits == 64:
                meant = wide
            elif bits < 64:
                meant = self._add(store, f"{'sext' if is_signed else 'zext'} i{bits} {wide} to i64")
        untyped = self._module.pointer()
        record = self._add(store, f"bitcast {self._module.pointer(_RECORD)} {record} to {untyped}")
        field = self._add(store, f"bitcast {address.text} to {untyped}")
        arguments = f"{untyped} {record}, {untyped} {field}, i64 {meant}, i64 {kept}"
        store.before.append(f"  call void {_NOTE}({arguments})")

    def _add(self, store: Statement, instruction: str) -> str:
        name = f"%ascsim_field{next(self._names)}"
        store.before.append(f"  {name} = {instruction}")
        return name


def note_assignments(module: Module, places: Places) -> None:
    indirect = _INDIRECT.search(module.top_level)
    if indirect is None:  # no call in the unit takes a parameter struct
        return
    edit = _Pass(module)
    functions = list(filter(places.is_users, module.functions.values()))
    is_exposed = any(map(edit.exposes_fields, functions))
    for function in functions:
        for store, handler in _integer_stores(function):
            address = function.definitions.get(store.operands[1].value)
            if field := edit.field_at(address):
                edit.note(store, handler, edit.record_of(store, field))
            elif (
                is_exposed and handler and address and (address.opcode == "load" or address.is_call)
            ):
                edit.note(store, handler, indirect[1])
