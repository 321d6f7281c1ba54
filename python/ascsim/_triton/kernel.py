"""What takes the place of Triton's CompiledKernel, and what a launch returns."""

import math
import sys
import threading
from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any

from triton.compiler import ASTSource

from ascsim._reports.report import KernelError, Report
from ascsim._triton.arrays import for_triton
from ascsim._triton.builds import KernelBuild
from ascsim._triton.driver import current_chip, loops_over_programs, vendor_name
from ascsim._triton.launch import grid_sizes, launch

_latest = threading.local()  # Triton's own code stands between a launch and its caller.


class SimulatedKernel:
    """One specialisation of a @triton.jit function. It is built anew for each kind of chip."""

    function = packed_metadata = None  # Triton passes these back to run().
    n_regs = n_spills = 0

    def __init__(self, source: ASTSource, target: object = None, options: Any = None) -> None:
        """The arguments are those of triton.compile."""
        if not isinstance(source, ASTSource):
            raise TypeError("ascsim compiles @triton.jit functions, and no files of IR")
        self.src, self.name, self._options = source, source.name, dict(options or {})
        self.metadata = SimpleNamespace(**self._options, name=self.name, shared=0)
        self._builds: dict[tuple[str, bool], KernelBuild] = {}
        self._build()

    def _build(self) -> KernelBuild:
        chip, looped = current_chip(), loops_over_programs()
        key = vendor_name(chip), looped
        if key not in self._builds:
            self._builds[key] = KernelBuild(self.src, self._options, chip, looped)
        return self._builds[key]

    @property
    def asm(self) -> dict[str, str]:
        """The kernel after each step, for the current chip."""
        return self._build().stages

    @property
    def notes(self) -> tuple[str, ...]:
        """What the vendor's compiler said of its own decisions, for the current chip."""
        return self._build().notes

    def _init_handles(self) -> None:
        pass

    def launch_metadata(self, *arguments: object) -> None:
        pass

    def run(self, x: int, y: int, z: int, *arguments: object) -> None:
        """As Triton calls it, with a stream and five things for its launcher before the rest."""
        self._launch((x, y, z), arguments[6:])

    def __getitem__(self, grid: Sequence[int]) -> Callable[..., "TritonLaunch"]:
        """A launcher that takes the arguments that are not constexpr."""

        def launcher(*arguments: object, stream: object = None) -> TritonLaunch:
            self._launch((*grid, 1, 1)[:3], [for_triton(one) for one in arguments])
            return TritonLaunch(self)

        return launcher

    def _launch(self, grid: Sequence[object], arguments: Sequence[object]) -> None:
        _latest.report, sizes = None, grid_sizes(grid)
        if len(arguments) != len(self.src.signature):
            wanted = ", ".join(self.src.signature)
            raise TypeError(f"{self.name} takes {wanted}, not {len(arguments)} arguments")
        if math.prod(sizes) == 0:
            return
        build, looped = self._build(), loops_over_programs()
        name = self.name + " [all blocks parallel]" * looped
        named = dict(zip(self.src.signature, arguments, strict=True))
        try:
            _latest.report = launch(
                name, build.translation, build.compiled, current_chip(), sizes, named, looped=looped
            )
        except KernelError as error:
            sys.stdout.write(error.report.stdout)
            raise
        sys.stdout.write(_latest.report.stdout)


class TritonLaunch:
    """What `kernel[grid](...)` returns: Triton's compiled kernel, with the launch's report."""

    def __init__(self, kernel: SimulatedKernel) -> None:
        self._kernel = kernel
        self.report: Report | None = _latest.report  # None for an empty grid
        # These stay those of the launch's chip when its Session has ended.
        self.asm, self.notes = kernel.asm, kernel.notes

    def __getattr__(self, name: str) -> Any:
        if name == "_kernel":
            raise AttributeError(name)
        return getattr(self._kernel, name)

    def __getitem__(self, grid: Sequence[int]) -> Callable[..., "TritonLaunch"]:
        return self._kernel[grid]

    def __repr__(self) -> str:
        return f"<Launch of {self._kernel.name}: {self.report!r}>"


def launcher_for(function: Any, grid: object) -> Callable[..., TritonLaunch | None]:
    """In place of KernelInterface.__getitem__, of a @triton.jit function and of its wrappers."""

    def launcher(*args: object, **kwargs: object) -> TritonLaunch | None:
        _latest.report = None
        named = {name: for_triton(value) for name, value in kwargs.items()}
        kernel = function.run(*map(for_triton, args), grid=grid, warmup=False, **named)
        return TritonLaunch(kernel) if isinstance(kernel, SimulatedKernel) else kernel

    return launcher
