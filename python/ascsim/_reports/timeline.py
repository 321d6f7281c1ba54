"""When each pipe of some cores was busy."""

import textwrap
from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from ascsim._plots.axes import axes_or_new
from ascsim._reports.line_profile import Profile, TimelineTrack
from ascsim._support.basics import core_numbers
from ascsim._support.pipes import PIPE_COLOURS, core_name

_ROWS_BETWEEN_CORES = 0.6
_FAINTEST = 0.08
_MOST_CORES_WITH_PIPE_NAMES = 8


def _chosen_cores(profile: Profile, cores: Iterable[int] | None) -> dict[str, list[TimelineTrack]]:
    """A number chooses the core of each kind that has it."""
    if cores is None:
        wanted = profile.sample_cores()
    else:
        last = max(max(numbers) for _, numbers, _ in profile.core_kinds())
        numbers = core_numbers(cores, last)
        wanted = [(kind, core) for kind, _, _ in profile.core_kinds() for core in numbers]
    tracks = profile.tracks_by_core()
    if not (chosen := {core_name(*core): tracks[core] for core in wanted if core in tracks}):
        raise ValueError("cores is empty")
    return chosen


def plot_timeline(
    profile: Profile,
    cores: Iterable[int] | None,
    ax: Axes | None,
    *,
    kernel: str,
    chip: str,
    task_us: float,
) -> Axes:
    chosen = _chosen_cores(profile, cores)
    ax = axes_or_new(ax, 9, min(1.3 + 0.85 * len(chosen), 14))

    ticks: dict[float, str] = {}
    row = 0.0
    for name, tracks in chosen.items():
        for offset, track in enumerate(tracks):
            spans = track.spans
            colours = np.tile(to_rgba(PIPE_COLOURS[track.pipe]), (len(spans), 1))
            colours[:, 3] = np.clip(spans[:, 2] / np.maximum(spans[:, 1], 1e-12), _FAINTEST, 1)
            ax.broken_barh(
                spans[:, :2].tolist(), (row - 0.42, 0.84), facecolors=colours, lw=0, snap=False
            )
            if len(chosen) <= _MOST_CORES_WITH_PIPE_NAMES:
                ticks[row] = f"{name}  {track.pipe}" if offset == 0 else track.pipe
            elif offset == 1:
                ticks[row] = name
            row += 1
        row += _ROWS_BETWEEN_CORES
    if len(profile.launch_starts_us) > 1:
        ax.vlines(profile.launch_starts_us[1:], -1, row, "black", linestyles=":", lw=0.8)

    coarsest = max(track.resolution_us for tracks in chosen.values() for track in tracks)
    note = f"; too long to keep exactly: shade is the busy share of up to {coarsest:.2g} µs"
    ax.set_yticks(list(ticks), list(ticks.values()), fontsize=8)
    ax.set_xlim(0, task_us)
    ax.set_ylim(row - 0.8, -0.8)
    ax.set_xlabel("time (µs)" + (note if coarsest else ""))
    kernel = textwrap.shorten(kernel, 70, placeholder=" ...")
    ax.set_title(f"{kernel} on {chip}: {task_us:.2f} µs", fontsize=11)
    return ax
