"""Finds the fastest point of a space."""

import itertools
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from numbers import Real
from typing import Any, Unpack

import pandas as pd

from ascsim._reports.report import Report
from ascsim._studies.job import StudyJob
from ascsim._studies.space import Space, SpaceLike
from ascsim._studies.study import Study, StudyKeywords
from ascsim._support.basics import whole_number

_RUNNERS_UP_SHOWN = 5


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Tuning:
    """What `tune` found."""

    __module__ = "ascsim"

    params: dict[str, Any]
    report: Report
    runners_up: pd.DataFrame  # the other rows within `tolerance`, fastest first
    tolerance: float  # as a fraction of the best time
    table: pd.DataFrame  # every point tried, as `sweep` gives them

    def __repr__(self) -> str:
        def line(row: dict[Any, Any], task_us: float | None) -> str:
            return f"{task_us:.2f} us with " + ", ".join(f"{n}={row[n]}" for n in self.params)

        lines = [f"best of {len(self.table)} points: {line(self.params, self.report.task_us)}"]
        if close := self.runners_up.to_dict("records"):
            lines.append(f"{len(close)} more within {self.tolerance:.1%}, too close to call:")
            lines += [f"  {line(row, row['task_us'])}" for row in close[:_RUNNERS_UP_SHOWN]]
        return "\n".join(lines)


def tune(
    run: Callable[..., object],
    space: SpaceLike,
    budget: int | None = None,
    executor: Executor | None = None,
    *,
    where: Callable[..., object] | None = None,
    check: Callable[[Any], object] | None = None,
    tolerance: float | None = None,
    seed: int = 0,
    **keywords: Unpack[StudyKeywords],
) -> Tuning:
    """The point with the least task time, among those that neither fail nor are rejected.

    It tries every point, unless there are more than `budget`: then Optuna chooses that many, from
    `seed`. Runners-up are those within `tolerance` (0.05 is 5%); by default, those whose time lies
    inside the best report's `task_us_range`. The other arguments are those of `sweep`.
    """
    grid = Space(space, where)
    most = None if budget is None else whole_number(budget, "budget", 1, 2**62)
    seed = whole_number(seed, "seed", 0, 2**32 - 1)
    if tolerance is not None and not (isinstance(tolerance, Real) and float(tolerance) >= 0):
        raise ValueError(f"tolerance must be a fraction, such as 0.05, not {tolerance!r}")
    points = list(itertools.islice(grid, None if most is None else most + 1))
    if not points:
        raise ValueError("where excludes every point")

    total = min(len(points), most or len(points))
    job = StudyJob(run, check, keeps_report=True)
    with Study(job, grid.names, total, executor, **keywords) as study:
        if total == len(points):
            study.run(points)
        else:
            from ascsim._studies.search import search

            search(study, grid, total, seed)
        best = min(range(len(study.rows)), key=lambda row: study.rows[row][1].task_us)
        params, outcome = study.rows[best]
        if outcome.error is not None:
            raise ValueError(f"every point failed; the first, {params}, with {outcome.error}")
        report, table = study.report_of(best), study.table()

    if tolerance is None:
        assert report.task_us and report.task_us_range  # a point that was not timed has failed
        tolerance = report.task_us_range[1] / report.task_us - 1
    close = table[table["task_us"] <= outcome.task_us * (1 + tolerance)].drop(index=best)
    return Tuning(
        params=params,
        report=report,
        runners_up=close.sort_values("task_us", kind="stable"),
        tolerance=tolerance,
        table=table,
    )
