"""What the page needs of a report."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from ascsim._reports.advice import Advice
from ascsim._reports.line_profile import Profile
from ascsim._reports.parts import Finding, Traffic, UbBuffer
from ascsim._reports.vector_functions import VectorFunction

if TYPE_CHECKING:
    from ascsim._plots.roofline import RooflinePoint


@dataclass(frozen=True, kw_only=True)  # which makes the members read-only
class ShownReport(Protocol):
    """Report documents these members. It writes the page, so the page cannot import it."""

    kernel: str
    chip: str
    chip_changes: dict[str, float]
    arch: str
    clock_mhz: float
    blocks: int
    launches: int
    instructions: int
    findings: list[Finding]
    stdout: str
    approximate_calls: list[str]
    compiler: str
    not_covered: str
    ub_bytes: int
    ub_buffers: list[UbBuffer]
    task_us: float | None
    task_us_range: tuple[float, float] | None
    core_us: float | None
    pipe_us: dict[str, float]
    cube_core_us: float | None
    cube_pipe_us: dict[str, float]
    bottleneck: str | None
    traffic: Traffic | None
    assumed_share: float | None
    vector_functions: list[VectorFunction]
    _profile: Profile
    _sources: dict[str, str]

    def advice(self) -> list[Advice]: ...

    def explain(self) -> str: ...

    def _roofline_point(self, label: str) -> "RooflinePoint": ...
