"""What a launch tells its user, as plain values that can be pickled.

A field has the name of its key in the report file, which sim/report/json.cpp writes.
"""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from ascsim._reports.advice import Advice, GivenAdvice, PendingAdvice
from ascsim._reports.line_profile import Profile
from ascsim._reports.parts import (
    ChipLimits,
    CoreTiming,
    Dump,
    Finding,
    Note,
    Traffic,
    UbBuffer,
    leading_findings,
)
from ascsim._reports.report_file import write_report_file
from ascsim._reports.vector_functions import VectorFunction
from ascsim._reports.watch import WatchHistory
from ascsim._support.basics import StrPath
from ascsim._support.pipes import named_cube_times

if TYPE_CHECKING:
    from collections.abc import Iterable

    import pandas as pd
    from matplotlib.axes import Axes

    from ascsim._plots.roofline import RooflinePoint

_SHOWN_FINDINGS = 20  # in the text of a KernelError
_SHOWN_CHARACTERS = 20_000


class _Explanation(str):
    """Text that a prompt or a notebook shows as it would be printed."""

    def __repr__(self) -> str:
        return str(self)


@dataclass(frozen=True, repr=False, kw_only=True)
class Report:
    """The outcome of a launch, or the total of an op's launches. str() is a summary."""

    __module__ = "ascsim"

    kernel: str
    chip: str
    arch: str  # as Chip.arch
    clock_mhz: float
    blocks: int
    launches: int
    instructions: int  # over all blocks
    findings: list[Finding]
    stdout: str  # from the kernel's printf
    dumps: list[Dump]
    approximate_calls: list[str]  # ascsim runs its own instructions for these calls
    compiler: str  # the kernel's compiler, such as "clang 14.0.6"
    not_covered: str  # what that build could not time or check; usually empty
    ub_bytes: int  # the size of the chip's UB
    ub_buffers: list[UbBuffer]  # of the block that used the most UB
    _summary: str
    _explanation: str = field(compare=False)
    _limits: ChipLimits = field(compare=False)
    _profile: Profile = field(compare=False)
    _sources: dict[str, str] = field(default_factory=dict, compare=False)  # by the files' names
    _advice: GivenAdvice | PendingAdvice = field(default=GivenAdvice(), compare=False)
    _spread_kind: str = field(default="", compare=False)  # the `spread` key of the range
    vector_functions: list[VectorFunction] = field(default_factory=list, compare=False)
    chip_changes: dict[str, float] = field(default_factory=dict)  # the changed keys of `chip`
    watch: WatchHistory | None = None  # of the element that the launch was asked to watch

    # The rest is None or empty with timing off, and for a launch that a fault stopped.
    task_us: float | None = None  # the profiler's Task Duration, launch included
    task_us_range: tuple[float, float] | None = None  # expected in four cases out of five
    cycles: int | None = None  # of the slowest core
    core_us: float | None = None  # mean over the vector cores used, or else the cube cores
    pipe_us: dict[str, float] = field(default_factory=dict)  # busy, mean over the vector cores
    bottleneck: str | None = None  # a pipe's name, "hbm" or "launch"
    cores: list[CoreTiming] = field(default_factory=list)  # the vector cores used
    # The same for the cube cores. The times are 0 for a launch that used none.
    cube_core_us: float | None = None
    cube_pipe_us: dict[str, float] = field(default_factory=dict)
    cube_cores: list[CoreTiming] = field(default_factory=list)
    cube_utilization: float | None = None  # the share of the task for which the chip's cubes ran
    traffic: Traffic | None = None
    hbm_busy_us: float | None = None
    assumed_share: float | None = None  # the share of busy time from assumed parameters

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]

    def explain(self) -> str:
        """Explains the task time as text, with the limits, critical path, stalls and advice."""
        return _Explanation((self._explanation + self._advice.given.section).rstrip("\n"))

    def advice(self) -> list[Advice]:
        """Returns suggested changes, with the largest gain first.

        With `profile=False` there are none. The first call of advice() or explain() times the
        launch again for each change that it tries.
        """
        return list(self._advice.given.pieces)

    def profile(self) -> "pd.DataFrame":
        """A row for each source line. Times are means over the cores used, as in `pipe_us`."""
        from ascsim._reports.line_table import line_table

        return line_table(self._profile.require(), self.vector_functions, self.clock_mhz)

    def save(self, path: StrPath, *, overwrite: bool = False) -> None:
        """Writes the report file, with the profile by line. ascsim.load_report reads it back.

        An earlier report file is replaced. Any other file is kept unless `overwrite` is true.
        """
        whole = replace(self, _explanation=self._explanation + self._advice.given.section)
        write_report_file(whole, path, overwrite=overwrite)

    def save_html(self, path: StrPath, *, overwrite: bool = False) -> None:
        """Writes the report as a single HTML file, which needs no other file and no network.

        The file includes the kernel's source. An earlier HTML report is replaced. Any other file is
        kept unless `overwrite` is true.
        """
        from ascsim._reports.page.document import write_page

        write_page(self, path, overwrite=overwrite)

    def plot_timeline(
        self, cores: "Iterable[int] | None" = None, *, ax: "Axes | None" = None
    ) -> "Axes":
        """Draws when each pipe was busy. The default cores are the first, middle and last."""
        from ascsim._reports.timeline import plot_timeline

        profile = self._profile.require()
        assert self.task_us is not None  # only a timed launch has a profile
        return plot_timeline(
            profile, cores, ax, kernel=self.kernel, chip=self._chip_label, task_us=self.task_us
        )

    def plot_roofline(self, *, ax: "Axes | None" = None) -> "Axes":
        """Draws a roofline plot: the launch, and the limits of bandwidth and arithmetic."""
        from ascsim._plots.roofline import draw_roofline

        return draw_roofline({self.kernel: self._roofline_point(self.kernel)}, ax)

    def _named_files(self) -> set[str]:
        notes = [note for finding in self.findings for note in finding.notes]
        places: list[Finding | Note | UbBuffer] = [*self.findings, *notes, *self.ub_buffers]
        return {place.file for place in places} | {call[0] for call in self._profile.calls}

    @property
    def _chip_label(self) -> str:
        return self.chip + " (changed)" * bool(self.chip_changes)

    def _roofline_point(self, label: str) -> "RooflinePoint":
        from ascsim._plots.roofline import Roof, RooflinePoint

        if self.traffic is None or not self.task_us:
            raise ValueError(f"{label} was not timed")
        moved = self.traffic.read_bytes + self.traffic.written_bytes
        if moved == 0:
            raise ValueError(
                f"{label} copies nothing to or from GM, so it has no place on a roofline"
            )
        limits = self._limits
        if not limits.cores:
            raise ValueError(f"the file of {label} does not give the limits of {self.chip}")
        vector = sum(core.busy_cycles["vector"] - core.conflict_cycles for core in self.cores)
        matrix = sum(core.matrix_cycles for core in self.cube_cores)
        unit, work, cores = "vector", vector, limits.cores
        if self.cube_cores and matrix * limits.cores >= vector * limits.cube_cores:
            unit, work, cores = "matrix", matrix, limits.cube_cores
        peak = cores * self.clock_mhz / 1e3
        roof = Roof(self._chip_label, peak, limits.hbm_gb_s, limits.l2_gb_s, unit)
        return RooflinePoint(work / moved, moved / self.task_us / 1e3, roof)

    def _busy_pipes(self) -> list[tuple[str, float, float]]:
        """Each pipe of the cores used: its distinct name, its busy time and its core's time."""
        vector = self.pipe_us if self.cores or not self.cube_cores else {}
        cube = named_cube_times(self.cube_pipe_us)
        return [
            *((pipe, us, self.cube_core_us or 0) for pipe, us in cube.items()),
            *((pipe, us, self.core_us or 0) for pipe, us in vector.items()),
        ]

    def _repr_html_(self) -> str:
        from ascsim._reports.notebook import summary_html

        return summary_html(str(self), self.explain(), self._busy_pipes())

    def __str__(self) -> str:
        return (self._summary + ("" if self.watch is None else f"\n{self.watch}")).rstrip("\n")

    def __repr__(self) -> str:
        time = "not timed" if self.task_us is None else f"{self.task_us:.2f} us"
        subject = f"{self.kernel} on {self._chip_label}"
        return f"<Report of {subject}: {time}, {len(self.findings)} findings>"


class KernelError(Exception):
    """A launch had a finding of severity error. `report` holds all its findings."""

    __module__ = "ascsim"

    report: Report

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report

    def __str__(self) -> str:
        """It has the warnings too, since one of them is often the cause of the errors."""
        findings = self.report.findings
        shown = [str(finding) for finding in leading_findings(findings, _SHOWN_FINDINGS)]
        share = _SHOWN_CHARACTERS // max(len(shown), 1)
        lines = shown
        if sum(map(len, shown)) > _SHOWN_CHARACTERS:
            lines = [text if len(text) <= share else f"{text[:share]} ..." for text in shown]
        if lines != shown or len(shown) < len(findings):
            lines.append(
                f"({len(shown)} of {len(findings)} findings are shown; "
                "the exception's .report.findings has them all, in full)"
            )
        return "\n".join(lines)
