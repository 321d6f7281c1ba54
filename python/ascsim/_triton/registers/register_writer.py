"""What the handlers of a vector function's operations write C++ with."""

import re
from collections.abc import Callable, Mapping

from ascsim._triton.ir import IrOperation, IrRegion, IrType, IrValue, MemRef
from ascsim._triton.registers.access_numbers import REGISTER_PAIR, AccessNumbers
from ascsim._triton.writer import CPP_TYPES, Handler, KernelWriter

_ELEMENT_TYPES = CPP_TYPES | {"f8E4M3FN": "fp8_e4m3fn_t", "f8E5M2": "fp8_e5m2_t"}
_VECTOR = re.compile(r"vector<(?:\d+x)*(\w+)>")


def short_name(operation: IrOperation) -> str:
    return operation.name.removeprefix("ave.hir.")


def element_of(given: IrType) -> str:
    """The IR's name for what a register, a view or a scalar holds."""
    if isinstance(given, MemRef):
        return given.element
    found = _VECTOR.fullmatch(given)
    return found[1] if found else "i64" if given == REGISTER_PAIR else given


def bits_of(value: IrValue) -> int:
    found = re.search(r"\d+", element_of(value.type))
    return int(found[0]) if found else 64


class RegisterWriter(KernelWriter):
    def __init__(
        self,
        kernel: KernelWriter,
        handlers: Mapping[str, Handler],
        module: IrOperation,
        body: IrRegion,
    ):
        super().__init__(kernel.listing, handlers, module)
        self.accesses = AccessNumbers(body)
        self.extents: dict[str, str] = {}  # in elements, by the base of each view that is passed in
        self.lane_counts: dict[str, str] = {}  # of the masks that are known to select a prefix
        self.halves: dict[IrValue, str] = {}  # pointers to one register of a pair
        self._passing_as_scalars: set[IrValue] = set()

    def element_type(self, value: IrValue, *, unsigned: bool = False) -> str:
        """With `unsigned`, it is the unsigned integer of that width."""
        if unsigned:
            return f"uint{bits_of(value)}_t"
        name = element_of(value.type)
        return _ELEMENT_TYPES.get(name) or self.refuse(f"a vector of {name}")

    def cpp_type(self, given: IrType) -> str:
        if given == REGISTER_PAIR:
            return "triton::RegisterPair"
        if isinstance(given, MemRef) or not _VECTOR.fullmatch(given):
            return super().cpp_type(given)
        element = self.element_type(IrValue(given))
        return "Reg::MaskReg" if element == "bool" else f"Reg::RegTensor<{element}>"

    def is_register(self, value: IrValue) -> bool:
        is_vector = isinstance(value.type, str) and value.type.startswith("vector<")
        return is_vector or value in self._passing_as_scalars

    def alias(self, value: IrValue, register: IrValue) -> None:
        """The IR calls a register's first lane a scalar on its way to another vector type."""
        self._passing_as_scalars.add(value)
        self.values[value] = self.values[register]

    def register(self, value: IrValue, element: str | None = None) -> str:
        """A result is declared here. `element` is the type that a call is to see its lanes as."""
        if value not in self.values:
            self.values[value] = self.new_name()
            self.listing.add(f"{self.cpp_type(value.type)} {self.scalar(value)};")
        name = self.scalar(value)
        is_own = element is None or element == self.element_type(value)
        return name if is_own else f"triton::lanes_as<{element}>({name})"

    def registers(self, values: list[IrValue], *, unsigned: bool = False) -> list[str]:
        """Masks and scalars pass as they are."""
        return [
            self.register(one, self.element_type(one, unsigned=unsigned and bits_of(one) > 1))
            if one not in self.values or self.is_register(one) or one.type == REGISTER_PAIR
            else self.scalar(one)
            for one in values
        ]

    def call(self, function: str, *arguments: str) -> None:
        self.listing.add(f"{function}({', '.join(arguments)});")


RegisterHandler = Callable[[RegisterWriter, IrOperation], None]
