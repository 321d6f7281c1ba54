"""Runs a stand-alone program as the points of a sweep."""

import json
import os
import signal
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ascsim._basics import PIPES
from ascsim._chip import Chip
from ascsim._source import describe_source
from ascsim._studies.outcome import Outcome
from ascsim._studies.ranges import Values
from ascsim._toolchain.executable import executable
from ascsim._toolchain.sources import Source

# Each point would write the same file, or could not be timed.
_SETTINGS_DROPPED = ("ASCSIM_TRACE", "ASCSIM_EXPLAIN", "ASCSIM_TIMING")


def _total(launches: list[dict[str, Any]]) -> Outcome:
    """Each figure is the sum of the launches'; the bottleneck is that of the most time."""
    bottlenecks: Counter[str] = Counter()
    for launch in launches:
        bottlenecks[launch["bottleneck"]] += launch["task_us"]
    return Outcome.timed(
        sum(launch["task_us"] for launch in launches),
        sum(launch["cycles"] for launch in launches),
        {pipe: sum(launch["pipe_us"][pipe] for launch in launches) for pipe in PIPES},
        bottleneck=bottlenecks.most_common(1)[0][0],
    )


def _outcome(status: int, launches: list[dict[str, Any]]) -> Outcome:
    findings = (finding for launch in launches for finding in launch["findings"])
    if errors := [finding["text"] for finding in findings if finding["severity"] == "error"]:
        return Outcome(error=errors[0].partition("\n")[0])
    if status < 0:
        stopped = -status in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL, signal.SIGHUP)
        return Outcome(error=f"the program ended: {signal.strsignal(-status)}", lost=stopped)
    if status > 0:
        return Outcome(error=f"the program ended with status {status}")
    return _total(launches) if launches else Outcome(error="the program launched no kernel")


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
        chip = point["chip"]
        with executable(self._described(point)) as program, tempfile.TemporaryDirectory() as folder:
            report = Path(folder) / "report.json"
            environment = {n: v for n, v in os.environ.items() if n not in _SETTINGS_DROPPED}
            environment["ASCSIM_JSON"] = str(report)
            environment["ASCSIM_CHIP"] = (
                str(Path(chip).absolute()) if Path(chip).is_file() else chip
            )
            try:
                status = subprocess.run(
                    [self.sources[0].stem, *self.arguments],
                    executable=program,
                    env=environment,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    timeout=self.timeout_s,
                    check=False,
                ).returncode
            except subprocess.TimeoutExpired:
                return Outcome(error=f"the program ran for more than {self.timeout_s:g} s")
            launches = json.loads(report.read_bytes())["launches"] if report.exists() else []
        return _outcome(status, launches)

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
