"""Predicted against measured, as a picture."""

from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

from ascsim._support.files import save_figure
from ascsim._validation.rows import SUITES
from ascsim._validation.scores import Predictions

_BAND = 0.15


def save_scatter(predictions: Predictions, path: Path, *, overwrite: bool) -> None:
    """A panel for task time and one for vector time."""
    figure = Figure(figsize=(10, 4.8), layout="constrained")
    for axes, metric in zip(figure.subplots(1, 2), ("task", "vector"), strict=True):
        rows = [row for row in predictions if metric in row.measured_us]
        measured = [row.measured_us[metric] for row in rows] or [1]
        ends = min(measured) / 2, max(measured) * 2
        low, high = ([end * (1 + side * _BAND) for end in ends] for side in (-1, 1))
        axes.fill_between(ends, low, high, color="0.85", label=f"within {_BAND:.0%}")
        for number, suite in enumerate(SUITES):
            for role, marker in (("fit", "+"), ("check", "o"), ("hint", "1")):
                chosen = [row for row in rows if (row.suite, row.role) == (suite, role)]
                x = [row.measured_us[metric] for row in chosen]
                y = [predictions[row][metric] for row in chosen]
                label = f"{suite}, {role}" if chosen else None
                axes.plot(x, y, marker, color=f"C{number}", fillstyle="none", label=label)
        axes.set(xscale="log", yscale="log", xlim=ends, ylim=ends, title=f"{metric} time")
        axes.set(xlabel="measured (µs)", ylabel="predicted (µs)")
        axes.legend(loc="upper left", fontsize=8)
    metadata = {"Date": None} if path.suffix.lower() == ".svg" else None
    with rc_context({"svg.hashsalt": "ascsim", "svg.fonttype": "none"}):  # the same bytes each time
        save_figure(figure, path, overwrite=overwrite, metadata=metadata)
