"""Times every point of a space."""

from collections.abc import Callable
from concurrent.futures import Executor
from typing import Any, Unpack

import pandas as pd

from ascsim._studies.job import StudyJob
from ascsim._studies.space import Space, SpaceLike
from ascsim._studies.study import Study, StudyKeywords


def sweep(
    run: Callable[..., object],
    space: SpaceLike,
    executor: Executor | None = None,
    *,
    where: Callable[..., object] | None = None,
    check: Callable[[Any], object] | None = None,
    **keywords: Unpack[StudyKeywords],
) -> pd.DataFrame:
    """Calls `run(**point)` for each combination of `space`, a dict of lists, and returns a table.

    `run` returns a report, an op's result or `(report, outputs)`. Each point runs in another
    process, on its own copy of the arrays that `run` uses. The rows are in the order of `space`,
    with the last parameter changing fastest. A failed point has NaN times, and its message in
    `error`.

    executor: any concurrent.futures.Executor, or a Dask client; by default, local processes.
    where: a point is skipped if `where(**point)` is false.
    check: gets the outputs or the op's result. The point fails if `check` returns false, or if an
        assertion in it fails.
    workers: how many points run at once; by default, one for each local core.
    checkpoint: a file that stores each finished row, so that a later call can continue.
    progress: whether to show progress on standard error; by default, in a terminal or notebook.
    """
    grid = Space(space, where)
    points = list(grid)
    with Study(StudyJob(run, check), grid.names, len(points), executor, **keywords) as study:
        study.run(points)
        return study.table()
