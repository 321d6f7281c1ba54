"""Runs points on workers, with a checkpoint and progress, and keeps their table."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack
from dataclasses import replace
from numbers import Real
from typing import Any, Self, TypedDict

import cloudpickle
import numpy as np
import pandas as pd

from ascsim._reports.report import Report
from ascsim._studies.checkpoint import Checkpoint
from ascsim._studies.job import StudyJob, pack
from ascsim._studies.outcome import CUBE_FIGURES, FIGURES, Outcome
from ascsim._studies.progress import Progress
from ascsim._studies.space import Point, check_accepts
from ascsim._studies.workers import ExecutorWorkers, LocalWorkers
from ascsim._support.basics import StrPath, whole_number

_MOST_WORKERS = 65536


class StudyKeywords(TypedDict, total=False):
    """What `sweep`, `tune` and `sensitivity` share; `sweep` documents them."""

    workers: int | None
    checkpoint: StrPath | None
    progress: bool | None


def _as_executor(executor: Any) -> Executor:
    if hasattr(executor, "get_executor"):  # a Dask client
        executor = executor.get_executor()
    if not isinstance(executor, Executor):
        raise TypeError(
            f"executor must be a concurrent.futures.Executor or a Dask client, not {executor!r}"
        )
    return executor


def column_of(values: Sequence[object]) -> "pd.Series[Any]":
    cells = np.empty(len(values), object)
    for row, value in enumerate(values):
        cells[row] = value
    # Beside None, pandas would turn whole numbers into floats.
    has_default = any(value is None for value in values)
    if has_default and any(isinstance(value, Real) for value in values):
        return pd.Series(cells)
    return pd.Series(cells).infer_objects()


class Study:
    """A context, whose workers and files last until it ends."""

    def __init__(
        self,
        job: StudyJob,
        names: list[str],
        total: int,
        executor: Executor | None,
        *,
        wrapped: Iterable[object] = (),
        workers: int | None = None,
        checkpoint: StrPath | None = None,
        progress: bool | None = None,
    ) -> None:
        check_accepts(job.run, "run", names)
        if job.check is not None and not callable(job.check):
            raise TypeError(f"check must be a function, not {type(job.check).__name__}")
        count = None if workers is None else whole_number(workers, "workers", 1, _MOST_WORKERS)
        packed = pack(job, wrapped)
        self._names = names
        self.rows: list[tuple[Point, Outcome]] = []
        self._fastest: tuple[float, int, Report] | None = None
        self.workers = (
            LocalWorkers(packed, count)
            if executor is None
            else ExecutorWorkers(packed, _as_executor(executor), count)
        )
        self._checkpoint = None if checkpoint is None else Checkpoint(checkpoint, names)
        self._progress = Progress(total, progress)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if error is not None and self.rows:
            vars(error)["table"] = self.table()
            error.add_note(f"The exception's .table has the {len(self.rows)} finished points.")
        with ExitStack() as stack:
            for part in (self._checkpoint, self._progress, self.workers):
                if part is not None:
                    stack.callback(part.close)

    def run(self, points: Sequence[Point]) -> list[Outcome]:
        """Adds them to `rows`, in their order."""
        outcomes: dict[int, Outcome] = {}
        for number, point in enumerate(points):
            if self._checkpoint and (known := self._checkpoint.get(point)):
                outcomes[number] = known
                self._progress.count(failed=known.error is not None, resumed=True)
        tasks = [
            (n, cloudpickle.dumps(point)) for n, point in enumerate(points) if n not in outcomes
        ]
        try:
            for number, outcome in self.workers.run(tasks):
                outcomes[number] = replace(outcome, report=None)
                self._note(points[number], len(self.rows) + number, outcome)
        finally:
            self.rows += [(points[number], outcomes[number]) for number in sorted(outcomes)]
        return [outcomes[number] for number in range(len(points))]

    def _note(self, point: Point, row: int, outcome: Outcome) -> None:
        if self._checkpoint and outcome.is_result:
            self._checkpoint.add(point, outcome)
        self._progress.count(failed=outcome.error is not None, resumed=False)
        rank = outcome.task_us, row
        if outcome.report is not None and (not self._fastest or rank < self._fastest[:2]):
            self._fastest = *rank, outcome.report

    def report_of(self, row: int) -> Report:
        """Only the fastest report is kept, and none in a checkpoint: another is made again."""
        if self._fastest and self._fastest[1] == row:
            return self._fastest[2]
        point = self.rows[row][0]
        [(_, outcome)] = self.workers.run([(0, cloudpickle.dumps(point))])
        if outcome.report is None:
            raise ValueError(f"the checkpoint's best point, {point}, now fails: {outcome.error}")
        return outcome.report

    def forget_fastest(self) -> None:
        """The report that is kept from now on is the fastest of the later rows."""
        self._fastest = None

    def table(self) -> pd.DataFrame:
        columns = {name: column_of([point[name] for point, _ in self.rows]) for name in self._names}
        used_cube = any(outcome.used_cube for _, outcome in self.rows)
        for name in (*FIGURES, *(CUBE_FIGURES if used_cube else ())):
            figures = [o.figures.get(name, 0) if o.figures else np.nan for _, o in self.rows]
            columns[name] = pd.Series(figures, dtype=float)
        for name in ("bottleneck", "error"):
            columns[name] = pd.Series([getattr(o, name) for _, o in self.rows], dtype=object)
        return pd.DataFrame(columns)
