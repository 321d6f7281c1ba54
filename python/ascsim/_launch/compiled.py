"""A source that is built and loaded: what Program, the ops and exports are made of."""

import ctypes
import re
from collections.abc import Sequence

from ascsim._chip import Chip, ChipLike
from ascsim._launch.arguments import Argument, convert
from ascsim._launch.chips import chip_for_launch
from ascsim._launch.reflection import Entry, read_entry, read_layouts
from ascsim._launch.structs import StructType
from ascsim._toolchain.build import Built, build
from ascsim._toolchain.cpp.declarations import KernelDefinition
from ascsim._toolchain.errors import CompileError
from ascsim._toolchain.product import Product, Use
from ascsim._toolchain.rewriting.exports import plain_kernels
from ascsim._toolchain.sources import Files, Source

_TYPE_OR_INSTANCE = re.compile(r"\s*(?:::)?([\w:]+)\s*(<[^;\n]*>)?\s*")


def _load(source: Source, product: Product, inputs: Files | None) -> tuple[ctypes.CDLL, Built]:
    with build(source, product, inputs) as built:
        return ctypes.CDLL(str(built.file)), built  # never unloaded: findings point into it


class Compiled:
    """`inputs` stand in for the files on disk. It pickles with those that it read.

    With Use.HOST_CODE, the library has the source's host functions in place of kernels' entries.
    """

    def __init__(
        self, source: Source, chip: Chip, inputs: Files | None = None, use: Use = Use.KERNELS
    ) -> None:
        self.source, self.chip, self._use = source, chip, use
        self.library, self.built = _load(source, Product(use), inputs)
        self.warnings = self.built.warnings  # it grows as template kernels are built
        self._entries: dict[str, tuple[Entry, list[str]]] = {}
        self._structs: dict[str, StructType] = {}

    def __reduce__(self) -> tuple[object, ...]:
        return Compiled, (self.source, self.chip, self.built.inputs, self._use)

    @property
    def kernels(self) -> list[str]:
        return list(dict.fromkeys(kernel.name for kernel in self.built.kernels))

    def struct(self, name: str) -> StructType:
        if name not in self._structs:
            if not _TYPE_OR_INSTANCE.fullmatch(name):
                raise ValueError(f"{name!r} is not the name of a struct")
            try:
                library, _ = _load(self.source, Product(Use.STRUCT, name), self.built.inputs)
                layouts = read_layouts(library)
            except CompileError as error:
                raise ValueError(f"{self.source.path.name} defines no struct '{name}'") from error
            if not layouts:
                raise ValueError(f"'{name}' is not a struct")
            self._structs[name] = StructType(layouts)
        return self._structs[name]

    def device(self, chip: ChipLike | None) -> Chip:
        """The chip to launch on."""
        return chip_for_launch(chip, self.chip, self.source.path.name)

    def convert(self, kernel: str, values: Sequence[object]) -> list[Argument]:
        entry, names = self.entry(kernel)
        return convert(kernel, names, entry.parameters, values)

    def definition(self, name: str) -> KernelDefinition:
        kernels = self.built.kernels
        matches = [kernel for kernel in kernels if kernel.name == name] or [
            kernel for kernel in kernels if kernel.name.endswith(f"::{name}")
        ]
        if not matches:
            known = ", ".join(self.kernels) or "none, since no function is __global__"
            raise ValueError(f"{self.source.path.name} has no kernel '{name}'; it has: {known}")
        if len({kernel.name for kernel in matches}) > 1:
            raise ValueError(f"'{name}' could be {' or '.join(k.name for k in matches)}")
        if len(matches) > 1 and not any(kernel.is_template for kernel in matches):
            raise ValueError(f"'{name}' is overloaded; give each kernel a name of its own")
        return matches[0]

    def entry(self, kernel: str) -> tuple[Entry, list[str]]:
        """With the parameters' names."""
        if not isinstance(kernel, str):
            raise TypeError(f"the first argument is a kernel's name, not {type(kernel).__name__}")
        if kernel not in self._entries:
            match = _TYPE_OR_INSTANCE.fullmatch(kernel)
            name, instance = match.groups() if match else (kernel, None)
            definition = self.definition(name)
            plain = plain_kernels(self.built.kernels)
            if instance:
                product = Product(Use.KERNELS, definition.name + instance)
                library, built = _load(self.source, product, self.built.inputs)
                entry = read_entry(library, 0)
                lines = built.warnings.splitlines(keepends=True)
                self.warnings += "".join(line for line in lines if line not in self.warnings)
            elif definition in plain:
                entry = read_entry(self.library, plain.index(definition))
            else:
                raise ValueError(f"'{name}' is a template; give its arguments: '{name}<float>'")
            names = [parameter.name for parameter in definition.parameters]
            count = len(entry.parameters)
            self._entries[kernel] = entry, names if len(names) == count else [""] * count
        return self._entries[kernel]
