"""Predicted against measured, as a picture."""

import io

from matplotlib import rc_context
from matplotlib.figure import Figure

from ascsim._validation.rows import ARCHITECTURES
from ascsim._validation.scores import Predictions

_BAND = 0.15


def scatter(predictions: Predictions, file_type: str) -> bytes:
    """A panel for task time and one for vector time. `file_type` is "png", "svg" or the like."""
    figure = Figure(figsize=(10, 4.8), layout="constrained")
    for axes, metric in zip(figure.subplots(1, 2), ("task", "vector"), strict=True):
        rows = [row for row in predictions if metric in row.measured_us]
        measured = [row.measured_us[metric] for row in rows] or [1]
        ends = min(measured) / 2, max(measured) * 2
        low, high = ([end * (1 + side * _BAND) for end in ends] for side in (-1, 1))
        axes.fill_between(ends, low, high, color="0.85", label=f"within {_BAND:.0%}")
        for arch, colour in zip(ARCHITECTURES, ("C0", "C1"), strict=True):
            for role, marker in (("fit", "+"), ("check", "o")):
                chosen = [row for row in rows if (row.arch, row.role) == (arch, role)]
                x = [row.measured_us[metric] for row in chosen]
                y = [predictions[row][metric] for row in chosen]
                axes.plot(x, y, marker, color=colour, fillstyle="none", label=f"{arch}, {role}")
        axes.set(xscale="log", yscale="log", xlim=ends, ylim=ends, title=f"{metric} time")
        axes.set(xlabel="measured (µs)", ylabel="predicted (µs)")
        axes.legend(loc="upper left")
    buffer = io.BytesIO()
    with rc_context({"svg.hashsalt": "ascsim", "svg.fonttype": "none"}):  # the same bytes each time
        figure.savefig(
            buffer, format=file_type, metadata={"Date": None} if file_type == "svg" else None
        )
    return buffer.getvalue()
