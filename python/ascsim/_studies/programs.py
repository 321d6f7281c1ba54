"""Runs a stand-alone program as the points of a sweep."""

import os
import signal
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ascsim._chip import Chip
from ascsim._launch.environment import program_environment
from ascsim._launch.source import describe_source
from ascsim._profiles.launches import errors_in
from ascsim._reports.report_file import open_report_file
from ascsim._studies.host_failure import shortage_in
from ascsim._studies.outcome import Outcome
from ascsim._studies.ranges import Values
from ascsim._support.json import Json
from ascsim._support.pipes import CUBE_PIPES, PIPES
from ascsim._toolchain.executable import executable
from ascsim._toolchain.sources import Source

_OUTSIDE_SIGNALS = (
    signal.SIGINT,
    signal.SIGTERM,
    signal.SIGKILL,
    signal.SIGHUP,
    signal.SIGXCPU,
    signal.SIGXFSZ,
)


def _outcome(status: int, report: Json | None, stderr: str) -> Outcome:
    for part in [*report["launches"].elements(), report] if report else []:
        if errors := errors_in(part):
            first_line = errors[0]["text"].text().partition("\n")[0]
            return Outcome.failed(first_line, {error["kind"].text() for error in errors})
    if status != 0 and (shortage := shortage_in(stderr)):
        return Outcome(error=f"the program failed: {shortage}", transient=True)
    if status < 0:
        stopped = -status in _OUTSIDE_SIGNALS
        return Outcome(error=f"the program ended: {signal.strsignal(-status)}", transient=stopped)
    if status > 0:
        # A program that could start at all has written a report.
        return Outcome(error=f"the program ended with status {status}", transient=report is None)
    if report is None or (total := report["total"]).value is None:
        return Outcome(error="the program launched no kernel")
    return Outcome.timed(
        total["task_us"].number(),
        total["cycles"].whole(),
        {pipe: total["pipe_us"][pipe].number() for pipe in PIPES},
        {pipe: total["cube_pipe_us"][pipe].number() for pipe in CUBE_PIPES},
        bottleneck=total["bottleneck"].text(),
    )


@dataclass(frozen=True)
class ProgramSweep:
    sources: list[Path]
    defines: dict[str, Values]
    constants: dict[str, Values]
    chips: list[str]
    include_dirs: list[Path]
    auto_sync: bool
    arguments: list[str]
    timeout_s: float | None

    def space(self) -> dict[str, Values]:
        """Raises for what would fail at every point."""
        given = self.chips or [os.environ.get("ASCSIM_CHIP") or "910B1"]
        chips = [c for item in given for c in ([item] if Path(item).is_file() else item.split(","))]
        space: dict[str, Values] = {"chip": list(chips), **self.defines, **self.constants}
        if len(space) < 1 + len(self.defines) + len(self.constants):
            raise ValueError("each -D and --constant needs a name of its own, other than 'chip'")
        if self.timeout_s is not None and not 0 < self.timeout_s < 1e6:
            raise ValueError(f"--timeout must be a positive number of seconds: {self.timeout_s}")
        for chip in chips:
            self._described({name: values[0] for name, values in space.items()} | {"chip": chip})
        return space

    def run(self, /, **point: Any) -> Outcome:
        with executable(self._described(point)) as program, tempfile.TemporaryDirectory() as folder:
            report = Path(folder) / "report.json"
            # Each point must be timed, and all would write the same trace.
            environment = program_environment(
                point["chip"],
                json=report,
                timing=True,
                trace="",
                waves="",
                explain=False,
                profile=False,
            )
            try:
                done = subprocess.run(
                    [self.sources[0].stem, *self.arguments],
                    executable=program,
                    env=environment,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.PIPE,
                    timeout=self.timeout_s,
                    check=False,
                )
            except subprocess.TimeoutExpired:
                return Outcome(
                    error=f"the program ran for more than {self.timeout_s:g} s", transient=True
                )
            written = open_report_file(report) if report.exists() else None
            return _outcome(done.returncode, written, done.stderr.decode(errors="replace"))

    def _described(self, point: dict[str, Any]) -> list[Source]:
        """Constants are those of the first source."""
        chip = Chip(point["chip"])
        defines = {name: point[name] for name in self.defines}
        constants = {name: point[name] for name in self.constants}
        return [
            describe_source(
                source, chip, defines, self.include_dirs, self.auto_sync, None if at else constants
            )
            for at, source in enumerate(self.sources)
        ]
