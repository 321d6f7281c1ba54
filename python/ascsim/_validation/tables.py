"""Predicted against measured, as Markdown tables that also read well in a terminal."""

from collections.abc import Sequence
from statistics import fmean

from ascsim._validation.rows import SUITES, Row, Times, is_cube
from ascsim._validation.scores import (
    Predictions,
    Score,
    error_of,
    family_errors,
    pairs_of,
    scores_of,
    task_metric,
)

_VECTOR_COLUMNS = ("vector", "scalar", "mte2", "mte3")
_CUBE_COLUMNS = ("mac", "mte1", "cube_mte2", "fixpipe")


def _table(lines: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    ruled = [lines[0], ["-" * width for width in widths], *lines[1:]]
    return "".join(f"| {' | '.join(map(str.ljust, line, widths))} |\n" for line in ruled)


def _number(us: float) -> str:
    return f"{us:.0f}" if us >= 1000 else f"{us:#.4g}".rstrip(".") if us >= 1 else f"{us:.3f}"


def _cell(row: Row, times: Times, metric: str) -> str:
    if metric not in row.measured_us:
        return ""
    error = round(100 * error_of(row, times, metric), 1) + 0  # no negative zero
    return f"{_number(times[metric])} / {_number(row.measured_us[metric])} ({error:+.1f}%)"


def _score_line(suite: str, score: Score) -> list[str]:
    worst = f", worst {score.worst_target:.0%}" if score.worst_target else ""
    verdict = f"mean {score.mean_target:.0%}{worst}: {'met' if score.met else 'MISSED'}"
    errors = (f"{error:.1%}" for error in (score.mean, score.worst, score.worst_row))
    return [suite, score.title, str(score.families), *errors, verdict]


def summary(predictions: Predictions, left_out: Predictions | None = None) -> str:
    lines = [["suite", "error of", "families", "mean", "worst", "worst row", "target"]]
    orders = ""
    for suite in SUITES:
        lines += [_score_line(suite, score) for score in scores_of(predictions, suite, left_out)]
        if pairs := list(pairs_of(predictions, suite)):
            kept = sum(pair.kept for pair in pairs)
            orders += f"- {suite}: the model picks the faster of two variants in {kept} of "
            orders += f"{len(pairs)} pairs.\n"
            orders += "".join(
                f"  - Wrong: on the device, {pair.faster.name} has a shorter {pair.metric} time "
                f"than {pair.slower.name}.\n"
                for pair in pairs
                if not pair.kept
            )
    return f"{_table(lines)}\n{orders}"


def families(predictions: Predictions, left_out: Predictions) -> str:
    """Each family's mean error of task time."""
    lines = [["suite", "family", "rows", "left out", "final fit"]]
    for suite in SUITES:
        unseen = family_errors(left_out, suite, task_metric)
        lines += [
            [
                suite,
                family,
                str(len(errors)),
                f"{fmean(unseen[family]):.1%}",
                f"{fmean(errors):.1%}",
            ]
            for family, errors in family_errors(predictions, suite, task_metric).items()
        ]
    return _table(lines)


def details(predictions: Predictions) -> str:
    """A table for each suite."""
    parts = []
    for suite in SUITES:
        pipes = _CUBE_COLUMNS if is_cube(suite) else _VECTOR_COLUMNS
        lines = [
            [
                row.name,
                row.role,
                _cell(row, times, row.whole or "task"),
                *(_cell(row, times, pipe) for pipe in pipes),
            ]
            for row, times in predictions.items()
            if row.suite == suite
        ]
        if lines:
            table = _table([["row", "role", "task", *pipes], *lines])
            parts.append(f"{suite}, predicted / measured microseconds:\n\n{table}")
    return "\n".join(parts)
