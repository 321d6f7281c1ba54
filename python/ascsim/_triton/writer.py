"""What the handler of an operation writes C++ with: the listing, and what each IR value became."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count
from typing import NamedTuple, NoReturn

from ascsim._toolchain.errors import CompileError
from ascsim._triton.ir import IrOperation, IrRegion, IrType, IrValue, MemRef, PythonLine
from ascsim._triton.listing import CppListing

CPP_TYPES = {
    **{f"i{bits}": f"int{bits}_t" for bits in (8, 16, 32, 64)},
    **{f"ui{bits}": f"uint{bits}_t" for bits in (8, 16, 32, 64)},
    "i1": "bool",
    "index": "int64_t",
    "f16": "half",
    "bf16": "bfloat16_t",
    "f32": "float",
}


class View(NamedTuple):
    """A memref as C++ expressions. Its parts stay apart, so that those that are constant fold."""

    base: str  # a GM_ADDR, or a byte address in one of the core's memories
    offset: str
    sizes: tuple[str, ...]
    strides: tuple[str, ...]

    def parts(self) -> list[str]:
        return [self.base, self.offset, *self.sizes, *self.strides]

    @staticmethod
    def of_parts(parts: Sequence[str]) -> "View":
        rank = len(parts) // 2 - 1
        return View(parts[0], parts[1], tuple(parts[2 : 2 + rank]), tuple(parts[2 + rank :]))


Handler = Callable[["KernelWriter", IrOperation], None]


class KernelWriter:
    def __init__(self, listing: CppListing, handlers: Mapping[str, Handler], module: IrOperation):
        self.listing, self._handlers = listing, handlers
        # The module's functions and constants, by name.
        self.symbols = {one.attributes.get("sym_name"): one for one in module.regions[0].operations}
        self.values: dict[IrValue, str | View] = {}
        self.reads_addresses = False  # whether the kernel makes a pointer into GM from a number
        self.provenance: str | None = None  # the variable of the enclosing loop over elements
        self.unmasked_lines: set[PythonLine | None] = set()  # see dropped_masks.py
        self._numbers = count()

    def refuse(self, what: str) -> NoReturn:
        raise CompileError(f"{self.listing.place}: error: ascsim cannot run {what}")

    def write(self, region: IrRegion) -> list[IrValue]:
        """Writes all but the last operation, and returns that one's operands."""
        for operation in region.operations[:-1]:
            self.listing.place = operation.place or self.listing.place
            if operation.name not in self._handlers:
                self.refuse(f"the operation {operation.name}, which this line compiles to")
            self._handlers[operation.name](self, operation)
        return region.operations[-1].operands if region.operations else []

    def cpp_type(self, given: IrType) -> str:
        """Of a number, or of a view's elements."""
        name = given.element if isinstance(given, MemRef) else given
        return CPP_TYPES.get(name) or self.refuse(f"scalar code on the type {name}")

    def scalar(self, value: IrValue) -> str:
        written = self.values[value]
        assert isinstance(written, str)
        return written

    def view(self, value: IrValue) -> View:
        written = self.values[value]
        assert isinstance(written, View)
        return written

    def new_name(self) -> str:
        return f"v{next(self._numbers)}"

    def constant(self, cpp_type: str, expression: str) -> str:
        """Gives the expression a name, so that it is computed once, and on this line."""
        name = self.new_name()
        self.listing.add(f"{cpp_type} const {name} = {expression};")
        return name

    def define(self, result: IrValue, expression: str) -> None:
        self.values[result] = self.constant(self.cpp_type(result.type), expression)

    def parts(self, values: Iterable[IrValue]) -> list[tuple[str, str]]:
        """The C++ type and the expression of each part that a value's type leaves open."""
        found = []
        for value in values:
            written = self.values[value]
            parts = written.parts() if isinstance(written, View) else [written]
            slots = zip(self._slots(value.type), parts, strict=True)
            found += [(cpp_type, part) for (cpp_type, fixed), part in slots if fixed is None]
        return found

    def bind(self, values: Iterable[IrValue], name_part: Callable[[str], str]) -> None:
        """The reverse of parts(): name_part(cpp_type) gives the expression of each in turn."""
        for value in values:
            slots = self._slots(value.type)
            parts = [
                name_part(cpp_type) if fixed is None else str(fixed) for cpp_type, fixed in slots
            ]
            self.values[value] = View.of_parts(parts) if len(parts) > 1 else parts[0]

    def _slots(self, given: IrType) -> list[tuple[str, int | None]]:
        if not isinstance(given, MemRef):
            return [(self.cpp_type(given), None)]
        numbers = [("int64_t", one) for one in (given.offset, *given.sizes, *given.strides)]
        return [("GM_ADDR" if given.space == "gm" else "int64_t", None), *numbers]
