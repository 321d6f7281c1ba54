"""Finds the fastest point of a space."""

import itertools
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import Executor
from numbers import Real
from typing import Any, Unpack, overload

import pandas as pd

from ascsim._studies.job import StudyJob
from ascsim._studies.outcome import UB_COLUMN
from ascsim._studies.space import Point, Space, SpaceLike
from ascsim._studies.study import Study, StudyKeywords
from ascsim._studies.tuning import SHAPE, Tuning, Tunings
from ascsim._support.basics import whole_number


class _TuneKeywords(StudyKeywords, total=False):
    where: Callable[..., object] | None
    check: Callable[[Any], object] | None
    tolerance: float | None
    seed: int


def _shape_keys(shapes: Iterable[object], space: Space) -> list[Hashable]:
    if SHAPE in space.names:
        raise ValueError(f"with shapes=, the space cannot have a parameter called '{SHAPE}'")
    listed = Space({"shapes": shapes}).values["shapes"]
    keys = [tuple(shape) if isinstance(shape, list) else shape for shape in listed]
    try:
        return list(dict.fromkeys(keys))
    except TypeError:
        raise TypeError("a shape must be a number, a tuple or a name: it is a key") from None


def _first_points(grid: Space, budget: int | None) -> list[Point]:
    """One more than the budget, if there are so many."""
    points = list(itertools.islice(grid, None if budget is None else budget + 1))
    if not points:
        shape = (
            f" of the shape {grid.values[SHAPE][0]}" if len(grid.values.get(SHAPE, ())) == 1 else ""
        )
        raise ValueError(f"where excludes every point{shape}")
    return points


def _best_since(study: Study, first: int, names: list[str], tolerance: float | None) -> Tuning:
    """Among the study's rows from `first` on."""
    outcomes = [outcome for _, outcome in study.rows[first:]]
    best = min(range(len(outcomes)), key=lambda row: outcomes[row].task_us)
    point, outcome = study.rows[first + best]
    if outcome.error is not None:
        raise ValueError(f"every point failed; the first, {point}, with {outcome.error}")
    report = study.report_of(first + best)
    table = study.table().iloc[first:].reset_index(drop=True)
    if UB_COLUMN not in table:
        table[UB_COLUMN] = pd.Series([one.ub_used_bytes for one in outcomes], dtype=float)
    if tolerance is None:
        assert report.task_us and report.task_us_range  # a point that was not timed has failed
        tolerance = report.task_us_range[1] / report.task_us - 1
    close = table[table["task_us"] <= outcome.task_us * (1 + tolerance)].drop(index=best)
    return Tuning(
        params={name: point[name] for name in names},
        report=report,
        runners_up=close.sort_values("task_us", kind="stable"),
        tolerance=tolerance,
        table=table,
    )


@overload
def tune(
    run: Callable[..., object],
    space: SpaceLike,
    budget: int | None = None,
    executor: Executor | None = None,
    *,
    shapes: None = None,
    **keywords: Unpack[_TuneKeywords],
) -> Tuning: ...
@overload
def tune(
    run: Callable[..., object],
    space: SpaceLike,
    budget: int | None = None,
    executor: Executor | None = None,
    *,
    shapes: Iterable[object],
    **keywords: Unpack[_TuneKeywords],
) -> Tunings: ...
def tune(
    run: Callable[..., object],
    space: SpaceLike,
    budget: int | None = None,
    executor: Executor | None = None,
    *,
    shapes: Iterable[object] | None = None,
    where: Callable[..., object] | None = None,
    check: Callable[[Any], object] | None = None,
    tolerance: float | None = None,
    seed: int = 0,
    **keywords: Unpack[StudyKeywords],
) -> Tuning | Tunings:
    """Finds the point with the shortest task time. Points that fail or are rejected do not count.

    It tries every point if there are at most `budget` of them. Otherwise Optuna chooses `budget`
    points, using `seed`. A runner-up is a point within `tolerance` of the best time (0.05 is 5%).
    Without `tolerance`, it is a point whose time lies inside the best report's `task_us_range`. The
    other arguments are those of `sweep`.

    With `shapes`, it finds the best point for each shape. `run` and `where` then also get `shape=`,
    and each shape has the whole budget.
    """
    tuned = Space(space)
    keys = None if shapes is None else _shape_keys(shapes, tuned)
    fixed = [{}] if keys is None else [{SHAPE: [key]} for key in keys]
    grids = [Space(shape | tuned.values, where) for shape in fixed]
    most = None if budget is None else whole_number(budget, "budget", 1, 2**62)
    seed = whole_number(seed, "seed", 0, 2**32 - 1)
    if tolerance is not None and not (isinstance(tolerance, Real) and float(tolerance) >= 0):
        raise ValueError(f"tolerance must be a fraction, such as 0.05, not {tolerance!r}")
    candidates = [_first_points(grid, most) for grid in grids]

    total = sum(len(points[:most]) for points in candidates)
    job, found = StudyJob(run, check, keeps_report=True), []
    with Study(job, grids[0].names, total, executor, **keywords) as study:
        for grid, points in zip(grids, candidates, strict=True):
            first = len(study.rows)
            study.forget_fastest()
            if most is None or len(points) <= most:
                study.run(points)
            else:
                from ascsim._studies.search import search

                search(study, grid, most, seed)
            found.append(_best_since(study, first, tuned.names, tolerance))
    return found[0] if keys is None else Tunings(dict(zip(keys, found, strict=True)))
