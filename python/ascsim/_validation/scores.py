"""How far predictions are from measurements."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from ascsim._validation.rows import Row, Times

Predictions = Mapping[Row, Times]

# Variants whose measured times differ by less are within the devices' own noise.
CLEAR_DIFFERENCE = 0.05


@dataclass(frozen=True)
class Score:
    """Absolute relative errors over some rows of one architecture."""

    title: str
    rows: int
    mean: float
    worst: float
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


def scores_of(predictions: Predictions, arch: str) -> Iterator[Score]:
    vector_target = 0.03 if arch == "dav-2201" else 0.07
    for title, metric, roles, mean_target, worst_target in (
        ("task time, fit rows", "task", ("fit",), 0.04, 0.15),
        ("task time, check rows", "task", ("check",), 0.06, 0.15),
        ("vector time, all rows", "vector", ("fit", "check"), vector_target, None),
    ):
        errors = [
            abs(error_of(row, times, metric))
            for row, times in predictions.items()
            if row.arch == arch and row.role in roles and metric in row.measured_us
        ]
        if errors:
            yield Score(title, len(errors), fmean(errors), max(errors), mean_target, worst_target)


def pairs_of(predictions: Predictions, arch: str) -> Iterator[Pair]:
    """By task time, and by vector time."""
    for metric in ("task", "vector"):
        rows = [row for row in predictions if row.arch == arch and metric in row.measured_us]
        rows.sort(key=lambda row: row.measured_us[metric])
        for faster, slower in combinations(rows, 2):
            clear = slower.measured_us[metric] > faster.measured_us[metric] * (1 + CLEAR_DIFFERENCE)
            if clear and faster.family == slower.family:
                kept = predictions[faster][metric] < predictions[slower][metric]
                yield Pair(faster, slower, metric, kept)
