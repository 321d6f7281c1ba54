"""Compiles a kernel file and launches its kernels."""

import ctypes
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from ascsim._arguments import Argument, Workspace, convert
from ascsim._basics import StrPath, block_count
from ascsim._chip import Chip, ChipLike
from ascsim._parcels import parcel_for
from ascsim._reflection import Entry, read_entry, read_layouts
from ascsim._report import Report
from ascsim._session import Options, Session
from ascsim._source import describe_source
from ascsim._structs import StructType
from ascsim._toolchain.build import Built, Product, build
from ascsim._toolchain.declarations import KernelDefinition
from ascsim._toolchain.errors import CompileError
from ascsim._toolchain.exports import plain_kernels
from ascsim._toolchain.sources import Files, Source

_TYPE_OR_INSTANCE = re.compile(r"\s*(?:::)?([\w:]+)\s*(<[^;\n]*>)?\s*")


def compile(
    source: StrPath,
    chip: ChipLike = "910B1",
    *,
    defines: Mapping[str, object] | None = None,
    include_dirs: Iterable[StrPath] = (),
    auto_sync: bool = True,
    constants: Mapping[str, object] | None = None,
) -> "Program":
    """Compiles an Ascend C file for the chip's architecture, or finds it in the cache.

    `defines` are macros. `constants` override the initialisers of constexpr variables, by name.
    `auto_sync=False` is the device compiler's --cce-auto-sync=off.
    Raises CompileError for source that does not build.
    """
    chip = Chip(chip)
    if parcel := parcel_for(source, include_dirs):
        source, include_dirs = parcel.source, parcel.include_dirs
    described = describe_source(
        source, chip, defines, include_dirs, auto_sync, constants, on_disk=parcel is None
    )
    program = Program(described, chip, parcel.files if parcel else None)
    for name in defines or ():
        if re.search(rf"warning: .{re.escape(name)}. (macro )?redefined", program.warnings):
            warnings.warn(
                f"{program.path.name} defines {name} itself, which overrides defines=; put its "
                f"#define under #ifndef {name}",
                stacklevel=2,
            )
    return program


def _load(source: Source, product: Product, inputs: Files | None) -> tuple[ctypes.CDLL, Built]:
    with build(source, product, inputs) as built:
        return ctypes.CDLL(str(built.file)), built  # never unloaded: findings point into it


class Program:
    """A compiled source file, made by `compile`. Later changes to the file do not reach it.

    It pickles with its sources, so another machine can run it.
    """

    __module__ = "ascsim"

    def __init__(self, source: Source, chip: Chip, inputs: Files | None = None) -> None:
        self._source, self._chip = source, chip
        self._library, self._built = _load(source, Product(), inputs)
        self._entries: dict[str, tuple[Entry, list[str]]] = {}
        self._structs: dict[str, StructType] = {}

    def __reduce__(self) -> tuple[object, ...]:
        return Program, (self._source, self._chip, self._built.inputs)

    def __repr__(self) -> str:
        return f"<Program {self.path.name} for {self.chip}: {', '.join(self.kernels)}>"

    @property
    def path(self) -> Path:
        return self._source.path

    @property
    def chip(self) -> Chip:
        return self._chip

    @property
    def kernels(self) -> list[str]:
        """The names of the __global__ functions, templates included."""
        return list(dict.fromkeys(kernel.name for kernel in self._built.kernels))

    @property
    def warnings(self) -> str:
        """The host compiler's."""
        return self._built.warnings

    def struct(self, name: str) -> StructType:
        """A struct of the source, as in `program.struct("Tiling")(rows=8)`."""
        if name not in self._structs:
            if not _TYPE_OR_INSTANCE.fullmatch(name):
                raise ValueError(f"{name!r} is not the name of a struct")
            try:
                library, _ = _load(self._source, Product(struct=name), self._built.inputs)
                layouts = read_layouts(library)
            except CompileError as error:
                raise ValueError(f"{self.path.name} defines no struct '{name}'") from error
            if not layouts:
                raise ValueError(f"'{name}' is not a struct")
            self._structs[name] = StructType(layouts)
        return self._structs[name]

    def launch(
        self,
        kernel: str,
        /,
        *arguments: object,
        blocks: int = 1,
        chip: ChipLike | None = None,
        timing: bool = True,
        checks: bool = True,
        l2: str = "cold",
        timeout_s: float | None = None,
        tiling_key: int = 0,
        raise_on_error: bool = True,
        ignore: str | Iterable[str] = (),
        fatal: str | Iterable[str] = (),
        profile: bool = True,
        watch: tuple[object, object] | None = None,
    ) -> Report:
        """Runs a kernel, such as "add" or "add<half>", on a device of its own.

        Arrays and CPU tensors are GM, and are changed in place. `chip` is another chip of the
        same architecture. `l2="warm"` times a second, identical launch. `timeout_s` is host time.
        `ignore` and `fatal` name kinds of finding to drop, or to count as errors. An error raises
        KernelError, unless `raise_on_error` is false. `profile=False` skips the per-line profile.
        `watch=(array, index)` puts the instructions that produced that element in `report.watch`.
        """
        device = self._device(chip)
        blocks = block_count(blocks)
        converted = self._convert(kernel, arguments)
        options = Options(
            timing,
            checks,
            l2,
            timeout_s,
            tiling_key,
            raise_on_error,
            ignore,
            fatal,
            profile=profile,
            watch=watch,
        )
        target = self._source.target
        with Session(device, options) as session:
            slots = [ctypes.create_string_buffer(data) for data in _place(session, converted)]
            table = (ctypes.c_void_p * len(slots))(*map(ctypes.addressof, slots))
            call = self._entry(kernel)[0].call
            session.launch(
                kernel, target.arch, target.auto_sync, call, ctypes.addressof(table), blocks
            )
            return session.finish()

    def _device(self, chip: ChipLike | None) -> Chip:
        device = self._chip if chip is None else Chip(chip)
        if device.arch != self._chip.arch:
            raise ValueError(
                f"{self.path.name} was compiled for {self._chip.arch}, but {device} is "
                f"{device.arch}; compile it for that chip"
            )
        return device

    def _convert(self, kernel: str, values: Sequence[object]) -> list[Argument]:
        entry, names = self._entry(kernel)
        return convert(kernel, names, entry.parameters, values)

    def _definition(self, name: str) -> KernelDefinition:
        kernels = self._built.kernels
        matches = [kernel for kernel in kernels if kernel.name == name] or [
            kernel for kernel in kernels if kernel.name.endswith(f"::{name}")
        ]
        if not matches:
            known = ", ".join(self.kernels) or "none, since no function is __global__"
            raise ValueError(f"{self.path.name} has no kernel '{name}'; it has: {known}")
        if len({kernel.name for kernel in matches}) > 1:
            raise ValueError(f"'{name}' could be {' or '.join(k.name for k in matches)}")
        if len(matches) > 1 and not any(kernel.is_template for kernel in matches):
            raise ValueError(f"'{name}' is overloaded; give each kernel a name of its own")
        return matches[0]

    def _entry(self, kernel: str) -> tuple[Entry, list[str]]:
        """With the parameters' names."""
        if not isinstance(kernel, str):
            raise TypeError(f"the first argument is a kernel's name, not {type(kernel).__name__}")
        if kernel not in self._entries:
            match = _TYPE_OR_INSTANCE.fullmatch(kernel)
            name, instance = match.groups() if match else (kernel, None)
            definition = self._definition(name)
            plain = plain_kernels(self._built.kernels)
            if instance:
                product = Product(instance=definition.name + instance)
                entry = read_entry(_load(self._source, product, self._built.inputs)[0], 0)
            elif definition in plain:
                entry = read_entry(self._library, plain.index(definition))
            else:
                raise ValueError(f"'{name}' is a template; give its arguments: '{name}<float>'")
            names = [parameter.name for parameter in definition.parameters]
            count = len(entry.parameters)
            self._entries[kernel] = entry, names if len(names) == count else [""] * count
        return self._entries[kernel]


def _place(session: Session, arguments: Sequence[Argument]) -> list[bytes]:
    """Puts the buffers in GM, and returns the bytes that each parameter gets."""
    arrays = [(a.name, a.value) for a in arguments if isinstance(a.value, np.ndarray)]
    addresses = iter(session.attach(arrays))
    workspaces: dict[Workspace, int] = {}

    def address(argument: Argument) -> int:
        value = argument.value
        if not isinstance(value, Workspace):
            return 0 if value is None else next(addresses)
        if value not in workspaces:
            workspaces[value] = session.workspace(value.size, argument.name)
        return workspaces[value]

    return [
        a.value if isinstance(a.value, bytes) else address(a).to_bytes(a.type.size, "little")
        for a in arguments
    ]
