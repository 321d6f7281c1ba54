"""Line plots and heat maps of a sweep's table."""

from collections.abc import Hashable, Iterable, Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize
from matplotlib.patches import Rectangle
from matplotlib.ticker import LogLocator

from ascsim._plots.axes import MARKERS, axes_or_new, distinct_labels

_LOG_RATIO = 10  # values that span this factor get a logarithmic scale
_MOST_TICKS = 12
_MOST_LABELLED_CELLS = 150
_DASHES = ("-", "--", "-.", ":")


def _require(table: pd.DataFrame, columns: Sequence[str]) -> None:
    for name in columns:
        if name not in table.columns:
            known = ", ".join(map(str, table.columns))
            raise ValueError(f"the table has no column {name!r}; it has: {known}")
    if table.empty:
        raise ValueError("the table has no rows")


def _varying_parameters(table: pd.DataFrame) -> list[str]:
    """A sweep's parameters are the columns before task_us."""
    names = list(table.columns)
    parameters = names[: names.index("task_us")] if "task_us" in names else []
    return [name for name in parameters if len(_levels(table[name])[1]) > 1]


def _levels(column: Iterable[object]) -> tuple[np.ndarray, list[object]]:
    """Each row's place among the column's distinct values, and those; numbers are sorted."""
    cells = list(column)
    keys: list[Any] = [
        cell if isinstance(cell, Hashable) and cell == cell else repr(cell) for cell in cells
    ]
    by_key = dict(zip(keys, cells, strict=True))
    order = list(by_key)
    if all(isinstance(key, Real) for key in order):
        order.sort()
    return np.array([order.index(key) for key in keys]), [by_key[key] for key in order]


def _spans_decades(values: np.ndarray) -> bool:
    known = values[np.isfinite(values)]
    return bool(known.size and known.min() > 0 and known.max() / known.min() >= _LOG_RATIO)


def _title_of(column: str) -> str:
    return f"{column.removesuffix('_us')} time (µs)" if column.endswith("_us") else column


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def plot_sweep(
    table: pd.DataFrame,
    x: str,
    y: str = "task_us",
    *,
    by: str | Sequence[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draws `y` against `x`, with a line for each value of `by`.

    By default, `by` is all other parameters. If several rows share a point, the smallest `y` is
    drawn. A failed point leaves a gap.
    """
    others = [name for name in _varying_parameters(table) if name != x]
    groups = others if by is None else [by] if isinstance(by, str) else list(by)
    _require(table, [x, y, *groups])
    places, values = _levels(table[x])
    numeric = all(isinstance(value, Real) and not isinstance(value, bool) for value in values)
    positions = np.array(values, float) if numeric else np.arange(len(values), dtype=float)
    levels = [_levels(table[name]) for name in groups]
    labels = [distinct_labels(values) for _, values in levels]
    lines = [tuple(codes[row] for codes, _ in levels) for row in range(len(table))]
    heights = table[y].to_numpy(float)

    ax = axes_or_new(ax)
    for number, line in enumerate(sorted(set(lines))):
        rows = np.array([other == line for other in lines])
        least = pd.Series(heights[rows]).groupby(places[rows]).min()
        label = ", ".join(names[code] for names, code in zip(labels, line, strict=True))
        label += " (failed)" if least.isna().all() else ""
        style = MARKERS[number % len(MARKERS)] + _DASHES[number % len(_DASHES)]
        ax.plot(positions[least.index], least.to_numpy(), style, ms=5, mfc="none", label=label)
    if numeric and _spans_decades(positions):
        ax.set_xscale("log", base=2)
        ax.xaxis.set_major_formatter("{x:g}")
    if len(values) <= _MOST_TICKS or not numeric:
        ax.set_xticks(positions, distinct_labels(values))
        ax.set_xticks([], minor=True)
    if _spans_decades(heights) or ax.get_yscale() == "log":
        ax.set_yscale("log")
        ax.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        ax.yaxis.set_major_formatter("{x:g}")
        ax.set_yticks([], minor=True)
    elif not (heights < 0).any():
        ax.update_datalim([(positions[0], 0)])
        ax.autoscale_view()
        ax.set_ylim(bottom=0)
    ax.set(xlabel=x, ylabel=_title_of(y))
    ax.grid(alpha=0.25)
    if groups:
        ax.legend(title=", ".join(groups), fontsize=8, title_fontsize=8)
    return ax


def plot_heatmap(
    table: pd.DataFrame, x: str, y: str, value: str = "task_us", *, ax: Axes | None = None
) -> Axes:
    """Draws `value` over two parameters, and puts a frame around the smallest value.

    If several rows share a cell, the smallest of their values is drawn. Failed points are crossed
    out.
    """
    _require(table, [x, y, value])
    (columns, xs), (rows, ys) = _levels(table[x]), _levels(table[y])
    grid = np.full((len(ys), len(xs)), np.nan)
    np.fmin.at(grid, (rows, columns), table[value].to_numpy(float))
    if np.isnan(grid).all():
        raise ValueError(f"no row has a {value}")

    ax = axes_or_new(ax)
    norm = (LogNorm if _spans_decades(grid) else Normalize)(np.nanmin(grid), np.nanmax(grid))
    image = ax.imshow(grid, cmap="viridis_r", norm=norm, origin="lower", aspect="auto")
    ax.figure.colorbar(image, ax=ax, label=_title_of(value))
    for row, column in set(zip(rows, columns, strict=True)):
        cell = grid[row, column]
        if np.isnan(cell):
            ax.plot(column, row, "x", color="0.4")
        elif grid.size <= _MOST_LABELLED_CELLS:
            colour = "white" if norm(cell) > 0.45 else "black"
            ax.text(column, row, _number(cell), ha="center", va="center", size=8, color=colour)
    best_row, best_column = divmod(int(np.nanargmin(grid)), len(xs))
    ax.add_patch(Rectangle((best_column - 0.5, best_row - 0.5), 1, 1, fill=False, ec="red", lw=2))
    ax.set_xticks(range(len(xs)), distinct_labels(xs))
    ax.set_yticks(range(len(ys)), distinct_labels(ys))
    ax.set(xlabel=x, ylabel=y)
    return ax
