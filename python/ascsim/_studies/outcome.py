"""What became of one point."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ascsim._studies.host_failure import is_host_failure
from ascsim._support.pipes import CUBE_PIPES, PIPES, named_cube_times

if TYPE_CHECKING:
    from ascsim._reports.report import Report

FIGURES = ("task_us", *(f"{pipe}_us" for pipe in PIPES), "cycles")
# A table has these only if one of its points used cube cores.
CUBE_FIGURES = tuple(f"{pipe}_us" for pipe in CUBE_PIPES.values())
COLUMNS = (*FIGURES, *CUBE_FIGURES, "bottleneck", "error")
UB_COLUMN = "ub_used_bytes"  # Only the table of a tuning has it.

_TRANSIENT_KINDS = frozenset({"timeout", "interrupted"})


@dataclass(frozen=True)
class Outcome:
    figures: dict[str, float] = field(default_factory=dict)  # each of FIGURES, unless it failed
    bottleneck: str | None = None
    error: str | None = None
    transient: bool = False  # it was stopped from outside, so another try may end otherwise
    ub_used_bytes: int | None = None
    report: "Report | None" = None  # only if it was asked for

    @classmethod
    def timed(
        cls,
        task_us: float,
        cycles: float,
        pipe_us: dict[str, float],
        cube_pipe_us: dict[str, float],
        **rest: Any,
    ) -> "Outcome":
        pipes = {f"{pipe}_us": pipe_us[pipe] for pipe in PIPES}
        pipes |= {f"{pipe}_us": us for pipe, us in named_cube_times(cube_pipe_us).items()}
        return cls({"task_us": task_us, **pipes, "cycles": cycles}, **rest)

    @classmethod
    def failed(cls, error: str, kinds: Iterable[str]) -> "Outcome":
        """For a launch whose errors were of these kinds."""
        return cls(error=error, transient=not _TRANSIENT_KINDS.isdisjoint(kinds))

    @property
    def used_cube(self) -> bool:
        return CUBE_FIGURES[0] in self.figures

    @property
    def is_result(self) -> bool:
        """Whether another try would end in the same way."""
        return not self.transient and not (self.error and is_host_failure(self.error))

    @property
    def task_us(self) -> float:
        """Infinite for a point that failed."""
        return self.figures.get("task_us", float("inf"))


def with_type_name(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"
