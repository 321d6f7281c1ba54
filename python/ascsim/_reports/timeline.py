"""When each pipe of some cores was busy."""

import textwrap
from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from ascsim._plots.axes import axes_or_new
from ascsim._reports.line_profile import Profile
from ascsim._support.basics import core_numbers
from ascsim._support.pipes import PIPE_STYLES

_ROWS_PER_CORE = len(PIPE_STYLES) + 0.6
_FAINTEST = 0.08
_MOST_CORES_WITH_PIPE_NAMES = 8


def plot_timeline(
    profile: Profile,
    cores: Iterable[int] | None,
    ax: Axes | None,
    *,
    kernel: str,
    chip: str,
    task_us: float,
) -> Axes:
    last = profile.core_count - 1
    chosen = sorted({0, last // 2, last}) if cores is None else core_numbers(cores, last)
    if not chosen:
        raise ValueError("cores is empty")
    ax = axes_or_new(ax, 9, min(1.3 + 0.85 * len(chosen), 14))

    pipes = sorted(PIPE_STYLES, key=lambda pipe: PIPE_STYLES[pipe].row)
    ticks: dict[float, str] = {}
    coarsest = 0.0
    for position, core in enumerate(chosen):
        for offset, pipe in enumerate(pipes):
            row = position * _ROWS_PER_CORE + offset
            spans, resolution = profile.track(core, pipe)
            coarsest = max(coarsest, resolution)
            colours = np.tile(to_rgba(PIPE_STYLES[pipe].colour), (len(spans), 1))
            colours[:, 3] = np.clip(spans[:, 2] / np.maximum(spans[:, 1], 1e-12), _FAINTEST, 1)
            ax.broken_barh(
                spans[:, :2].tolist(), (row - 0.42, 0.84), facecolors=colours, lw=0, snap=False
            )
            if len(chosen) <= _MOST_CORES_WITH_PIPE_NAMES:
                ticks[row] = f"core {core}  {pipe}" if offset == 0 else pipe
            elif offset == 1:
                ticks[row] = f"core {core}"
    if len(profile.launch_starts_us) > 1:
        bottom = len(chosen) * _ROWS_PER_CORE
        ax.vlines(profile.launch_starts_us[1:], -1, bottom, "black", linestyles=":", lw=0.8)

    note = f"; too long to keep exactly: shade is the busy share of up to {coarsest:.2g} µs"
    ax.set_yticks(list(ticks), list(ticks.values()), fontsize=8)
    ax.set_xlim(0, task_us)
    ax.set_ylim(len(chosen) * _ROWS_PER_CORE - 0.8, -0.8)
    ax.set_xlabel("time (µs)" + (note if coarsest else ""))
    kernel = textwrap.shorten(kernel, 70, placeholder=" ...")
    ax.set_title(f"{kernel} on {chip}: {task_us:.2f} µs", fontsize=11)
    return ax
