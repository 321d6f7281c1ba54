"""Compiles a kernel file and launches its kernels."""

import ctypes
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Unpack

import numpy as np

from ascsim._check.search import blockers_at_launch
from ascsim._chip import Chip, ChipLike
from ascsim._launch.arguments import Argument, Workspace
from ascsim._launch.chips import chip_for_build
from ascsim._launch.compiled import Compiled
from ascsim._launch.options import KernelKeywords, check_keywords, lists_kernel_keywords
from ascsim._launch.remote_sources import archive_for
from ascsim._launch.session import DeviceCall
from ascsim._launch.source import describe_source, folder_list, is_source_text, stored_source
from ascsim._launch.structs import StructType
from ascsim._reports.report import Report
from ascsim._support.basics import StrPath, block_count
from ascsim._toolchain.product import Product


def compile(
    source: StrPath,
    chip: ChipLike | None = None,
    *,
    defines: Mapping[str, object] | None = None,
    include_dirs: Iterable[StrPath] = (),
    auto_sync: bool = True,
    constants: Mapping[str, object] | None = None,
    vf_fusion: bool = True,
) -> "Program":
    """Compiles an Ascend C file for the chip's architecture, or finds the build in the cache.

    `source` is a path or the source text. For a text, headers are searched in the working
    directory. `defines` are macros. `constants` gives new initial values to constexpr variables, by
    name. `auto_sync=False` is the device compiler's --cce-auto-sync=off, and `vf_fusion=False` is
    its --cce-simd-vf-fusion=false. Raises CompileError if the source does not build.
    """
    chip = chip_for_build(chip)
    if is_source_text(source):
        source = stored_source(str(source), "kernel.asc")
        include_dirs = [*folder_list(include_dirs), Path.cwd()]
    if archive := archive_for(source, include_dirs):
        source, include_dirs = archive.source, archive.include_dirs
    described = describe_source(
        source,
        chip,
        defines,
        include_dirs,
        auto_sync,
        constants,
        vf_fusion=vf_fusion,
        on_disk=archive is None,
    )
    compiled = Compiled(described, chip, archive.files if archive else None)
    program = Program(compiled)
    for name in defines or ():
        if re.search(rf"warning: .{re.escape(name)}. (macro )?redefined", compiled.built.warnings):
            warnings.warn(
                f"{program.path.name} defines {name} itself, which overrides defines=; put its "
                f"#define under #ifndef {name}",
                stacklevel=2,
            )
    return program


class Program:
    """A compiled source file, made by `compile`. Later edits of the file do not change it.

    A pickled program includes its sources, so another machine can run it.
    """

    __module__ = "ascsim"

    def __init__(self, compiled: Compiled, /) -> None:
        self._compiled = compiled

    def __repr__(self) -> str:
        return f"<Program {self.path.name} for {self.chip}: {', '.join(self.kernels)}>"

    @property
    def path(self) -> Path:
        return self._compiled.source.path

    @property
    def chip(self) -> Chip:
        return self._compiled.chip

    @property
    def kernels(self) -> list[str]:
        """The names of the __global__ functions, templates included."""
        return self._compiled.kernels

    @property
    def warnings(self) -> str:
        """The compiler's warnings, and a line for each call that would stop a launch if it ran."""
        return self._compiled.warnings + self._blocker_warnings

    @cached_property
    def _blocker_warnings(self) -> str:
        blockers = blockers_at_launch(self._compiled.source, Product(), self._compiled.built.inputs)
        return "".join(f"{one.diagnostic('warning')}\n" for one in blockers)

    def struct(self, name: str) -> StructType:
        """Returns a struct type of the source. For example: `program.struct("Tiling")(rows=8)`."""
        return self._compiled.struct(name)

    @lists_kernel_keywords
    def launch(
        self,
        kernel: str,
        /,
        *arguments: object,
        blocks: int = 1,
        chip: ChipLike | None = None,
        **options: Unpack[KernelKeywords],
    ) -> Report:
        """Runs a kernel, such as "add" or "add<half>", and returns its report.

        Outside a Session, each launch gets a new device. Arrays and CPU tensors serve as GM, and
        the kernel changes them in place.

        chip: another chip of the same architecture.
        timing: if false, only the values and the findings are computed.
        checks: if false, only the faults that stop the kernel are reported.
        values: if false, the cube's arithmetic is skipped.
        l2: "warm" gives the time of a second, identical launch.
        timeout_s: stops the kernel after this many seconds of real time.
        ignore: the kinds of finding to hide.
        fatal: the kinds of finding to treat as errors, or "all".
        enable: the optional kinds of finding to turn on, or "all".
        raise_on_error: if false, a launch with an error returns instead of raising KernelError.
        profile: if false, the report has no profile by line.
        watch: `(array, index)` puts the instructions that produced that element in `report.watch`.
        """
        check_keywords(options, KernelKeywords, "a launch")
        device = self._compiled.device(chip)
        blocks = block_count(blocks)
        converted = self._compiled.convert(kernel, arguments)
        target = self._compiled.source.target
        with DeviceCall(device, options) as session:
            slots = [ctypes.create_string_buffer(data) for data in _place(session, converted)]
            table = (ctypes.c_void_p * len(slots))(*map(ctypes.addressof, slots))
            call = self._compiled.entry(kernel)[0].call
            session.launch(kernel, target, call, ctypes.addressof(table), blocks)
            return session.finish(self._compiled.built.inputs)


def _place(session: DeviceCall, arguments: Sequence[Argument]) -> list[bytes]:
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
