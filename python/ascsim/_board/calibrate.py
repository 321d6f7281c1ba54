"""`ascsim.calibrate`"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from numpy.typing import NDArray

from ascsim._board.board import measurements_for, open_results
from ascsim._board.comparison import SIMULATED
from ascsim._board.suite import GROUPS, SOURCE, Benchmark
from ascsim._board.times import rows_of
from ascsim._chip import Chip, ChipLike
from ascsim._launch.program import compile
from ascsim._profiles.record import ProfileRecord
from ascsim._support.basics import StrPath
from ascsim._toolchain.target import DEFAULT_CHIPS

Vector = NDArray[np.float64]

_SUFFIX = " (calibrated)"
_WHOLE_NUMBERS = ("queue_depth", "requests")
_STEP = 0.1  # in the logarithm of a value; smaller ones vanish in the model's whole cycles
_PULL = 0.005  # towards the starting value: far weaker than any measurement
_POOR_FIT_PERCENT = 10
_LEAST_EFFECT = 0.1  # on the logarithms of the times, for a value to count as measured


@dataclass(frozen=True, kw_only=True)
class Calibration:
    """A chip fitted to one board. str() gives the changes and the errors."""

    __module__ = "ascsim"

    chip: Chip
    changes: dict[str, tuple[float, float]]  # before and after, for each key that was fitted
    # The mean error in percent, before and after, for each group and for "all".
    errors: dict[str, tuple[float, float]]
    simulated: bool  # whether the "board" was ascsim too
    notes: list[str]

    def __str__(self) -> str:
        return "\n".join(
            [
                *([SIMULATED] * self.simulated + self.notes),
                f"\n{'Parameter':36} {'before':>9} {'after':>9}",
                *(f"{key:36} {a:9.4g} {b:9.4g}" for key, (a, b) in self.changes.items()),
                f"\n{'Mean error of task time':36} {'before':>9} {'after':>9}",
                *(f"{group:36} {a:8.1f}% {b:8.1f}%" for group, (a, b) in self.errors.items()),
            ]
        )


def _measured_us(benchmarks: Sequence[Benchmark], records: Sequence[ProfileRecord]) -> Vector:
    """The median over the repeats. Each kernel's rows are in the order of its launches."""
    times = np.zeros(len(benchmarks))
    for kernel in dict.fromkeys(one.kernel for one in benchmarks):
        places = [at for at, one in enumerate(benchmarks) if one.kernel == kernel]
        rows = rows_of(kernel, records)
        if not rows or len(rows) % len(places):
            raise ValueError(
                f"each round of the suite launches {kernel} {len(places)} times, but the profile "
                f"has {len(rows)} rows of it"
            )
        for offset, at in enumerate(places):
            repeats = rows[offset :: len(places)]
            if any(not r.task_us or r.blocks not in (None, benchmarks[at].blocks) for r in repeats):
                raise ValueError(f"the profile's rows of {kernel} lack a time, or are out of order")
            times[at] = median(row.task_us or 0 for row in repeats)
    return times


def _fit_group(chip: Chip, keys: list[str], ratios: Callable[[Chip], Vector]) -> dict[str, float]:
    """Least squares on the logarithms of times and values. It omits what the times do not show."""
    from scipy.optimize import least_squares

    start = np.array([max(chip[key], 0.5) for key in keys])
    upper = np.array(
        [-np.log(v) if "efficiency" in k else 2.5 for k, v in zip(keys, start, strict=True)]
    )
    known: dict[tuple[float, ...], Vector] = {}

    def values_at(logs: Vector) -> dict[str, float]:
        pairs = zip(keys, start * np.exp(np.minimum(logs, upper)), strict=True)
        return {
            k: max(round(v), 1) if k.endswith(_WHOLE_NUMBERS) else float(f"{v:.4g}")
            for k, v in pairs
        }

    def residuals(logs: Vector) -> Vector:
        values = values_at(logs)
        if (point := tuple(values.values())) not in known:
            known[point] = np.log(ratios(chip.replace(values)))
        return np.concatenate([known[point], _PULL * logs])

    def slopes(logs: Vector) -> Vector:
        steps = _STEP * np.eye(len(keys))
        return np.transpose([residuals(logs) - residuals(logs - step) for step in steps]) / _STEP

    fit = least_squares(residuals, np.zeros(len(keys)), slopes, xtol=3e-3, ftol=1e-3, max_nfev=12)
    effects = np.linalg.norm(slopes(fit.x), axis=0)
    found = zip(values_at(fit.x).items(), effects, fit.x, strict=True)
    return {
        key: value
        for (key, value), effect, moved in found
        if effect > _LEAST_EFFECT or abs(moved) > _STEP
    }


def _with_every_key(chip: Chip) -> Chip:
    """A chip file of an earlier release lacks some keys, and runs with the architecture's."""
    usual = Chip(DEFAULT_CHIPS[chip.arch])
    lacking = {key for keys in GROUPS.values() for key in keys} - set(chip.values)
    return chip.replace({key: usual[key] for key in lacking})


def _marked_as_fitted(chip: Chip, keys: Sequence[str], source: str) -> Chip:
    name = chip.name.removesuffix(_SUFFIX) + _SUFFIX
    lines = ["format = 1", f"name = {json.dumps(name)}", f'arch = "{chip.arch}"']
    for key, row in chip.values.items():
        evidence, origin = ("fitted", source) if key in keys else (row.evidence, row.source)
        quoted = json.dumps(origin, ensure_ascii=False)
        lines.append(
            f'{key} = {{ value = {row.value}, evidence = "{evidence}", source = {quoted} }}'
        )
    return Chip.from_toml("\n".join(lines))


def calibrate(
    folder: StrPath, profile: StrPath | None = None, *, chip: ChipLike | None = None
) -> Calibration:
    """Fits a chip to the profile of a folder that `export_calibration` wrote and a board ran.

    The fit starts from `chip`, or else from the board's SKU, at the board's clock.
    """
    suite, results = open_results(Path(folder))
    if "benchmarks" not in suite.manifest:
        raise ValueError(f"{folder} is an export, but not the calibration suite")
    benchmarks = [
        Benchmark(
            one["group"].text(),
            one["kernel"].text(),
            one["blocks"].whole(1),
            tuple(argument.whole() for argument in one["arguments"].elements()),
        )
        for one in suite.manifest["benchmarks"].elements()
    ]
    data = np.zeros(suite.manifest["data_bytes"].whole(), np.uint8)
    notes: list[str] = []
    board = measurements_for(
        suite, results, None if profile is None else Path(profile), chip, notes
    )
    if not board.records:
        raise ValueError(f"{folder} has results but no profile; calibration needs msprof")
    measured = _measured_us(benchmarks, board.records)
    start = _with_every_key(board.chip)
    program = compile(suite.path / "src" / SOURCE, start)
    groups = {g: [at for at, one in enumerate(benchmarks) if one.group == g] for g in GROUPS}
    groups = {group: places for group, places in groups.items() if places}

    def ratios(places: list[int], device: Chip) -> Vector:
        reports = [
            program.launch(
                b.kernel,
                data,
                *b.arguments,
                blocks=b.blocks,
                chip=device,
                checks=False,
                profile=False,
            )
            for b in (benchmarks[at] for at in places)
        ]
        return np.array([report.task_us for report in reports], np.float64) / measured[places]

    fitted: dict[str, float] = {}
    for group, places in groups.items():
        fitted |= _fit_group(start.replace(fitted), GROUPS[group], partial(ratios, places))
    if unseen := [key for group in groups for key in GROUPS[group] if key not in fitted]:
        notes.append(f"The times hardly depend on these, so they are kept: {', '.join(unseen)}.")
    source = "ascsim calibrate, on " + ("simulated times" if board.simulated else "one board")
    result = _marked_as_fitted(start.replace(fitted), list(fitted), source)

    everything = list(range(len(benchmarks)))
    before, after = (100 * abs(ratios(everything, device) - 1) for device in (board.chip, result))
    errors = {
        group: (float(before[places].mean()), float(after[places].mean()))
        for group, places in (groups | {"all": everything}).items()
    }
    if poor := [group for group in groups if errors[group][1] > _POOR_FIT_PERCENT]:
        notes.append(
            f"Do not trust the values for {', '.join(poor)}: the fit is off by over "
            f"{_POOR_FIT_PERCENT}% there. It needs L2 cleared before each launch, as by msprof op."
        )
    changes = {key: (start[key], value) for key, value in fitted.items()}
    return Calibration(
        chip=result, changes=changes, errors=errors, simulated=board.simulated, notes=notes
    )
