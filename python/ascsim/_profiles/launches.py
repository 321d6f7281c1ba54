"""Simulated launches, from a report or its JSON file, in the terms of a profile."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ascsim._report import Report

_REPORT_FORMAT = 1


@dataclass(frozen=True)
class Launch:
    kernel: str
    blocks: int
    instructions: int
    clock_mhz: float
    task_us: float | None
    pipe_us: dict[str, float]
    cores: list[tuple[float, dict[str, float]]]  # each one's cycles, and busy cycles by pipe
    errors: list[str]


def read_versioned(path: Path, newest: int) -> dict[str, Any]:
    """A JSON object that ascsim wrote."""
    try:
        content = json.loads(path.read_bytes())
    except ValueError as error:
        raise ValueError(f"{path} is not valid JSON: {error}") from None
    version = content.get("format") if isinstance(content, dict) else None
    if not isinstance(version, int) or version < 1:
        raise ValueError(f"{path} was not written by ascsim: it has no format number")
    if version > newest:
        raise ValueError(
            f"{path} has format {version}; this ascsim reads up to {newest}, so upgrade it"
        )
    return dict(content)


def _launch_from(fields: dict[str, Any]) -> Launch:
    return Launch(
        str(fields["kernel"]),
        int(fields["blocks"]),
        int(fields["instructions"]),
        float(fields["clock_mhz"]),
        None if fields["task_us"] is None else float(fields["task_us"]),
        {pipe: float(time) for pipe, time in (fields["pipe_us"] or {}).items()},
        [(core["cycles"], core["pipe_cycles"]) for core in fields.get("cores", [])],
        [finding["text"] for finding in fields["findings"] if finding["severity"] == "error"],
    )


def read_report_file(path: Path) -> tuple[str, list[Launch]]:
    """The chip's name, and the launches."""
    content = read_versioned(path, _REPORT_FORMAT)
    try:
        return str(content["chip"]), [_launch_from(fields) for fields in content["launches"]]
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise ValueError(f"{path} is not a whole report: {error!r}") from None


def launches_of(report: Report | str | os.PathLike[str]) -> tuple[str, list[Launch]]:
    """An op's report, which totals its launches, counts as one."""
    if not isinstance(report, Report):
        return read_report_file(Path(report))
    cores = [(core.cycles, core.busy_cycles) for core in report.cores]
    work = report.kernel, report.blocks, report.instructions, report.clock_mhz
    errors = list(map(str, report.errors))
    return report.chip, [Launch(*work, report.task_us, report.pipe_us, cores, errors)]
