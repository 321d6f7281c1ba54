"""What the plots share."""

from collections.abc import Iterable

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

# Hollow, so that points which coincide all show.
MARKERS = "os^Dv<>p"


def axes_or_new(ax: Axes | None, width: float = 6.4, height: float = 4.2) -> Axes:
    return ax if ax is not None else plt.subplots(figsize=(width, height), layout="constrained")[1]


def label_of(value: object) -> str:
    """A parameter's value, as short as it can be."""
    if isinstance(value, int) and value >= 1 << 14 and value % 1024 == 0:
        return f"{value >> 20}Mi" if value % (1 << 20) == 0 else f"{value >> 10}Ki"
    if isinstance(value, float):
        return f"{value:g}"
    return value.__name__ if isinstance(value, type) else str(value)


def distinct_labels(values: Iterable[object]) -> list[str]:
    """What-if chips may share a name; the later ones get a number."""
    labels = [label_of(value) for value in values]
    return [
        f"{label} ({labels[:at].count(label) + 1})" if label in labels[:at] else label
        for at, label in enumerate(labels)
    ]
