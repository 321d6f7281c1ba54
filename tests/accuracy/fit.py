"""Sets the fitted parameters from the fit rows, and again with each family of rows left out.

Times are close to linear in the parameters, on logarithmic scales. So the rows are simulated once
for each parameter to find their slopes, and all the fits are solved on those. record.py then
simulates each family with the values that were fitted without it.
"""

import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import typer
from ascsim._support.files import write_atomically
from ascsim._validation.predict import predict
from ascsim._validation.rows import Row, arch_of, is_cube, rows_of
from ascsim._validation.scores import scalar_metric
from numpy.typing import NDArray
from scipy.optimize import least_squares

from accuracy.chip_files import read_value, write_values
from accuracy.unknowns import UNKNOWNS, Unknown

Vector = NDArray[np.float64]

LEFT_OUT = Path(__file__).with_name("left_out.json")

_NOISE = 0.03  # of a device's time. Larger errors count linearly, so that one miss bends little.
_DOUBT_OF_PUBLISHED, _DOUBT_OF_GUESS = 0.25, 1.5  # in the logarithm of a value
_STEP = 0.12  # likewise, for slopes: wide enough to span the model's whole cycles
_LEAST_EFFECT = 0.002  # of a step in all of a part's unknowns, for a row to depend on that part


def weight_of(row: Row, metric: str) -> float:
    if metric == "scalar":
        return 0.4 if scalar_metric(row) else 0.05
    if metric in ("mte2", "mte3", "cube_mte2"):
        return 0.3 if row.fits_copies else 0
    if metric in ("cube_scalar", "mac", "mte1", "fixpipe"):
        return 0  # no fitted key is theirs alone, or they include waiting for the unit flag
    return 1 if metric in (row.whole, "vector") else 0.5


def values_at(unknowns: Sequence[Unknown], logs: Vector) -> dict[str, float]:
    return {
        key: float(round(value) if unknown.whole else f"{value:.3g}")
        for unknown, value in zip(unknowns, np.exp(logs), strict=True)
        for key in unknown.keys.split()
    }


def log_errors(row: Row, values: Mapping[str, float]) -> Vector:
    times = predict(row, values)
    return np.log([times[metric] / measured for metric, measured in row.measured_us.items()])


def change_of(row: Row, before: Mapping[str, float], after: Mapping[str, float]) -> Vector:
    """What other values do to the logarithms of a large row's times, as its sample shows it."""
    return log_errors(row.sampled(), after) - log_errors(row.sampled(), before)


def slopes_of(row: Row, unknowns: Sequence[Unknown], logs: Vector, errors: Vector) -> Vector:
    """[metric, unknown]. A part of the chip that the row hardly uses costs one simulation."""
    if row.sample:
        row = row.sampled()
        errors = log_errors(row, values_at(unknowns, logs))
    limits = np.log([unknown.most for unknown in unknowns])
    sizes = [max(_STEP, np.log1p(u.whole / np.exp(x))) for u, x in zip(unknowns, logs, strict=True)]
    steps = np.where(logs + sizes <= limits, 1, -1) * sizes
    counted = [weight_of(row, metric) > 0 for metric in row.measured_us]

    def effect(chosen: list[int], sign: int = 1) -> Vector:
        moved = logs.copy()
        moved[chosen] += sign * steps[chosen]
        return (log_errors(row, values_at(unknowns, moved)) - errors) * counted

    slopes = np.zeros((len(errors), len(unknowns)))
    free = [at for at, u in enumerate(unknowns) if row.role == "fit" or u.keys in row.fixes]
    for part in {unknowns[at].part for at in free}:
        members = [at for at in free if unknowns[at].part == part]
        together = effect(members)
        if abs(together).max() > _LEAST_EFFECT:
            for at in members:
                slopes[:, at] = (together if len(members) == 1 else effect([at])) / steps[at]
                if unknowns[at].whole:  # time is a staircase in it, so look to both sides
                    slopes[:, at] = (slopes[:, at] - effect([at], -1) / steps[at]) / 2
    return slopes


@dataclass(frozen=True)
class Linearised:
    """The rows' errors near one point."""

    unknowns: Sequence[Unknown]
    logs: Vector
    errors: Mapping[Row, Vector]
    slopes: Mapping[Row, Vector]

    def _residuals(self, without: str | None) -> Callable[[Vector], Vector]:
        """Each family counts once, and a value that no row shows returns to its published figure
        or its first guess."""
        rows = [row for row in self.errors if row.family != without]
        sizes = Counter((row.family, row.role) for row in rows)
        errors = np.concatenate([self.errors[row] for row in rows])
        slopes = np.concatenate([self.slopes[row] for row in rows])
        weights = np.array(
            [
                weight_of(row, metric) / np.sqrt(sizes[row.family, row.role])
                for row in rows
                for metric in row.measured_us
            ]
        )
        start = np.log([unknown.start for unknown in self.unknowns])
        doubt = [_DOUBT_OF_PUBLISHED if u.published else _DOUBT_OF_GUESS for u in self.unknowns]

        def residuals(logs: Vector) -> Vector:
            misses = (errors + slopes @ (logs - self.logs)) / _NOISE
            softened = misses * np.sqrt(2 / (1 + np.hypot(1, misses)))
            return np.concatenate([weights * softened, (logs - start) / doubt / 2])

        return residuals

    @property
    def cost(self) -> float:
        return float(np.sum(self._residuals(None)(self.logs) ** 2))

    def solve(self, without: str | None = None) -> Vector:
        """Robust least squares, on the rows of every family but one."""
        bounds = np.log([(unknown.least, unknown.most) for unknown in self.unknowns]).T
        found = least_squares(self._residuals(without), np.clip(self.logs, *bounds), bounds=bounds)
        return np.asarray(found.x)


def fitted_rows(suite: str) -> list[Row]:
    """A slow row of the vector cores is only a larger size of another."""
    rows = [row for row in rows_of(suite) if row.role == "fit" or row.fixes]
    return [row for row in rows if is_cube(suite) or not row.slow]


def linearise(rows: Sequence[Row], unknowns: Sequence[Unknown], logs: Vector) -> Linearised:
    errors = {row: log_errors(row, values_at(unknowns, logs)) for row in rows}
    slopes = {row: slopes_of(row, unknowns, logs, errors[row]) for row in rows}
    return Linearised(unknowns, logs, errors, slopes)


def refined(model: Linearised, passes: int) -> Linearised:
    """Steps towards the solution, keeping the slopes. A step stands only if the simulated rows
    are better for it; otherwise the next is half as long."""
    length = 1.0
    for _ in range(passes):
        logs = model.logs + length * np.clip(model.solve() - model.logs, -0.3, 0.3)
        before, after = (values_at(model.unknowns, point) for point in (model.logs, logs))
        errors = {
            row: old + change_of(row, before, after) if row.sample else log_errors(row, after)
            for row, old in model.errors.items()
        }
        moved = Linearised(model.unknowns, logs, errors, model.slopes)
        print(f"cost {model.cost:.2f}, and {moved.cost:.2f} after a step", flush=True)
        model, length = (moved, length) if moved.cost < model.cost else (model, length / 2)
    return model


def committed_logs(suite: str) -> Vector:
    return np.log(
        [read_value(arch_of(suite), unknown.keys.split()[0]) for unknown in UNKNOWNS[suite]]
    )


def main(suites: list[str], passes: int = 3) -> None:
    """Improve the fitted values of some suites, such as dav-3510-cube, in models/chips/arch."""
    left_out = json.loads(LEFT_OUT.read_text(encoding="utf-8"))
    for suite in suites:
        unknowns, before = UNKNOWNS[suite], committed_logs(suite)
        model = refined(linearise(fitted_rows(suite), unknowns, before), passes)
        old, new = values_at(unknowns, before), values_at(unknowns, model.logs)
        print(*(f"{key:36} {old[key]:8g} {new[key]:8g}" for key in new), sep="\n")
        write_values(arch_of(suite), new)
        families = dict.fromkeys(row.family for row in rows_of(suite) if row.role != "hint")
        left_out[suite] = {family: values_at(unknowns, model.solve(family)) for family in families}
    write_atomically(LEFT_OUT, (json.dumps(left_out, indent=1) + "\n").encode(), overwrite=True)
    print("Repeat until the values settle. Then rebuild, and run accuracy.record.")


if __name__ == "__main__":
    typer.run(main)
