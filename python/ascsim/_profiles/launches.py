"""Simulated launches, from a report or its JSON file, in the terms of a profile."""

import dataclasses
import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ascsim._reports.report import Report
from ascsim._reports.report_file import as_json, open_report_file
from ascsim._support.basics import StrPath
from ascsim._support.json import Json
from ascsim._support.pipes import CUBE_PIPES, PIPES

_MOVED = ("read_bytes", "written_bytes")


class LaunchCore(NamedTuple):
    blocks: int
    cycles: float
    busy_cycles: dict[str, float]  # by pipe


@dataclasses.dataclass(frozen=True)
class Launch:
    kernel: str
    blocks: int
    instructions: int
    moved_bytes: int
    clock_mhz: float
    task_us: float | None
    pipe_us: dict[str, float]
    cores: list[LaunchCore]  # the vector cores
    errors: list[str]
    cube_pipe_us: dict[str, float]  # empty if no cube core ran
    cube_cores: list[LaunchCore]
    cube_utilization: float


def _by_pipe(fields: Json, pipes: Iterable[str] = PIPES) -> dict[str, float]:
    return {pipe: fields[pipe].number() for pipe in pipes}


def _cores(fields: Json, key: str, pipes: Iterable[str]) -> list[LaunchCore]:
    return [
        LaunchCore(
            core["blocks"].whole(), core["cycles"].number(), _by_pipe(core["busy_cycles"], pipes)
        )
        for core in (fields[key].elements() if key in fields else [])
    ]


def _launch_from(fields: Json) -> Launch:
    timed = fields["task_us"].value is not None
    cube_cores = _cores(fields, "cube_cores", [*CUBE_PIPES, "mte3"])
    return Launch(
        fields["kernel"].text(),
        fields["blocks"].whole(),
        fields["instructions"].whole(),
        sum(fields["traffic"][key].whole() for key in _MOVED)
        if timed and "traffic" in fields
        else 0,
        fields["clock_mhz"].number(1 if timed else 0),
        fields["task_us"].number() if timed else None,
        _by_pipe(fields["pipe_us"]) if timed else {},
        _cores(fields, "cores", PIPES),
        [error["text"].text() for error in errors_in(fields)],
        _by_pipe(fields["cube_pipe_us"], CUBE_PIPES) if cube_cores else {},
        cube_cores,
        fields["cube_utilization"].number() if cube_cores else 0,
    )


def errors_in(fields: Json) -> list[Json]:
    """Of a launch, or of the file itself."""
    return [one for one in fields["findings"].elements() if one["severity"].text() == "error"]


def read_report_file(path: Path) -> tuple[str, list[Launch]]:
    """The chip's name, and the launches."""
    content = open_report_file(path)
    return content["chip"].text(), list(map(_launch_from, content["launches"].elements()))


def check_report_or_path(report: object) -> None:
    if not isinstance(report, Report | str | os.PathLike):
        advice = "; pass its .report" * hasattr(report, "report")
        raise TypeError(f"a report is a Report or a path, not {type(report).__name__}{advice}")


def launches_of(report: Report | StrPath) -> tuple[str, list[Launch]]:
    """An op's report, which totals its launches, counts as one."""
    check_report_or_path(report)
    if not isinstance(report, Report):
        return read_report_file(Path(report))
    return report.chip, [_launch_from(Json(as_json(report), Path("the report")))]
