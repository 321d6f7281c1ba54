"""Reports under their chips' bandwidth and vector limits."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from ascsim._plots.axes import MARKERS, axes_or_new
from ascsim._reports.report import Report

_MARGIN = 30  # how far the axes reach beyond the points and the roofs' corners, as a factor


class _Roof(NamedTuple):
    chip: str
    peak: float  # vector cycles a ns, over all cores
    hbm_gb_s: float
    l2_gb_s: float


def _point(label: str, report: Report) -> tuple[float, float]:
    """Vector cycles a byte, and GB/s."""
    if report.traffic is None or not report.task_us:
        raise ValueError(f"{label} was not timed")
    moved = report.traffic.read_bytes + report.traffic.written_bytes
    if moved == 0:
        raise ValueError(f"{label} copies nothing to or from GM, so it has no place on a roofline")
    work = sum(core.busy_cycles["vector"] - core.conflict_cycles for core in report.cores)
    return work / moved, moved / report.task_us / 1e3


def _roof(report: Report) -> _Roof:
    limits = report._limits
    peak = limits.cores * report.clock_mhz / 1e3
    return _Roof(report.chip, peak, limits.hbm_gb_s, limits.l2_gb_s)


def plot_roofline(reports: Report | Mapping[str, Report], *, ax: Axes | None = None) -> Axes:
    """Draws a report, or several by label, under the limits of their chips.

    Work is counted in busy cycles of the vector pipe, less bank conflicts, since an exp or a sort
    takes many times the cycles of an add. A kernel with no vector work stands at the left edge.
    """
    named = {reports.kernel: reports} if isinstance(reports, Report) else reports
    if not isinstance(named, Mapping) or not all(isinstance(r, Report) for r in named.values()):
        raise TypeError("give a report, or a dict of labels and reports")
    if not named:
        raise ValueError("there is no report to draw")
    points = {label: _point(label, report) for label, report in named.items()}
    roofs = list(dict.fromkeys(map(_roof, named.values())))
    marks = [x for x, _ in points.values() if x > 0] + [r.peak / r.hbm_gb_s for r in roofs]
    left, right = min(marks) / _MARGIN, max(marks) * _MARGIN

    ax = axes_or_new(ax)
    drawn = set()
    for number, roof in enumerate(roofs):
        shade = str(0.6 * number / len(roofs))
        for memory, gb_s, style in (("HBM", roof.hbm_gb_s, "-"), ("L2", roof.l2_gb_s, ":")):
            if (line := (roof.chip, roof.peak, memory, gb_s)) in drawn:
                continue
            drawn.add(line)
            xs = np.array([left, min(max(roof.peak / gb_s, left), right), right])
            label = f"{roof.chip}: {memory} at {gb_s:,.0f} GB/s"
            ax.plot(xs, np.minimum(xs * gb_s, roof.peak), style, color=shade, lw=1.2, label=label)
    for number, (label, (intensity, gb_s)) in enumerate(points.items()):
        x = intensity or left
        note = f"{gb_s:,.0f} GB/s" + ("" if intensity else ", no vector work")
        marker = MARKERS[number % len(MARKERS)]
        ax.plot(
            x, x * gb_s, marker, ms=8, mfc="none", mew=1.5, clip_on=False, label=f"{label}: {note}"
        )
    ax.set(xscale="log", yscale="log", xlim=(left, right))
    ax.set(xlabel="vector cycles per byte moved", ylabel="vector cycles per ns, all cores")
    ax.grid(alpha=0.25)
    ax.legend(fontsize=8, loc="lower right")
    return ax
