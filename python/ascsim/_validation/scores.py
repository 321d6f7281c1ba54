"""How far predictions are from measurements. Each family of kernels counts once."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from ascsim._validation.rows import Row, Times, is_cube

Predictions = Mapping[Row, Times]

# Variants whose measured times differ by less are within the devices' own noise.
CLEAR_DIFFERENCE = 0.05
# Below this share of the task, scalar time hides behind the other pipes.
NOTABLE_SCALAR_SHARE = 0.1


@dataclass(frozen=True)
class Score:
    """Absolute relative errors in one suite. A family's error is the mean of its rows'."""

    title: str
    families: int
    mean: float
    worst: float  # of the families
    worst_row: float
    mean_target: float
    worst_target: float | None

    @property
    def met(self) -> bool:
        return self.mean <= self.mean_target and self.worst <= (self.worst_target or self.worst)


@dataclass(frozen=True)
class Pair:
    """Two variants of a kernel that clearly differ on the device."""

    faster: Row
    slower: Row
    metric: str
    kept: bool  # the model puts them in the same order


def error_of(row: Row, times: Times, metric: str) -> float:
    return times[metric] / row.measured_us[metric] - 1


def task_metric(row: Row) -> str | None:
    return row.whole


def vector_metric(row: Row) -> str | None:
    return "vector" if "vector" in row.measured_us else None


def matrix_metric(row: Row) -> str | None:
    return "mac" if "mac" in row.measured_us else None


def scalar_metric(row: Row) -> str | None:
    least = NOTABLE_SCALAR_SHARE * row.measured_us[row.whole] if row.whole else 0
    return "scalar" if row.measured_us.get("scalar", 0) > least else None


def family_errors(
    predictions: Predictions, suite: str, metric_of: Callable[[Row], str | None]
) -> dict[str, list[float]]:
    """The absolute errors of each family's rows, without hints."""
    errors = defaultdict(list)
    for row, times in predictions.items():
        if row.suite == suite and row.role != "hint" and (metric := metric_of(row)):
            errors[row.family].append(abs(error_of(row, times, metric)))
    return errors


def scores_of(
    predictions: Predictions, suite: str, left_out: Predictions | None = None
) -> Iterator[Score]:
    """`left_out` predicts each row from a fit that did not see its family."""
    unseen = "task time, family left out", left_out or {}, task_metric
    final = "task time, final fit", predictions, task_metric
    of_vector_cores = [
        (*unseen, 0.08, 0.20),
        (*final, 0.04, 0.12),
        ("vector time", predictions, vector_metric, 0.04, None),
        ("scalar time", predictions, scalar_metric, 0.15, None),
    ]
    of_cube_cores = [
        (*unseen, 0.10, 0.25),
        (*final, 0.04, None),
        ("matrix time", predictions, matrix_metric, 0.04, None),
    ]
    chosen = of_cube_cores if is_cube(suite) else of_vector_cores
    for title, times, metric_of, mean_target, worst_target in chosen:
        if families := family_errors(times, suite, metric_of).values():
            means = [fmean(errors) for errors in families]
            figures = fmean(means), max(means), max(map(max, families))
            yield Score(title, len(means), *figures, mean_target, worst_target)


def pairs_of(predictions: Predictions, suite: str) -> Iterator[Pair]:
    """By task time, and by vector time."""
    scored = [row for row in predictions if row.suite == suite and row.role != "hint"]
    for metric in ("task", "vector"):
        rows = [row for row in scored if metric in row.measured_us]
        rows.sort(key=lambda row: row.measured_us[metric])
        for faster, slower in combinations(rows, 2):
            clear = slower.measured_us[metric] > faster.measured_us[metric] * (1 + CLEAR_DIFFERENCE)
            if clear and (faster.family, faster.problem) == (slower.family, slower.problem):
                kept = predictions[faster][metric] < predictions[slower][metric]
                yield Pair(faster, slower, metric, kept)
