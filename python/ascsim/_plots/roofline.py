"""Draws points under their chips' limits of bandwidth and arithmetic."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from ascsim._plots.axes import MARKERS, axes_or_new

_MARGIN = 30  # how far the axes reach beyond the points and the roofs' corners, as a factor


class Roof(NamedTuple):
    """A chip's limits."""

    chip: str
    peak: float  # cycles of the unit per ns, over all cores
    hbm_gb_s: float
    l2_gb_s: float
    unit: str = "vector"  # or "matrix"


class RooflinePoint(NamedTuple):
    intensity: float  # cycles of the unit per byte moved
    gb_s: float
    roof: Roof


def draw_roofline(points: Mapping[str, RooflinePoint], ax: Axes | None) -> Axes:
    roofs = list(dict.fromkeys(point.roof for point in points.values()))
    marks = [x for x, _, _ in points.values() if x > 0] + [r.peak / r.hbm_gb_s for r in roofs]
    left, right = min(marks) / _MARGIN, max(marks) * _MARGIN

    ax = axes_or_new(ax)
    drawn = set()
    units = " or ".join(dict.fromkeys(roof.unit for roof in roofs))
    for number, roof in enumerate(roofs):
        shade = str(0.6 * number / len(roofs))
        for memory, gb_s, style in (("HBM", roof.hbm_gb_s, "-"), ("L2", roof.l2_gb_s, ":")):
            if (line := (roof.chip, roof.peak, memory, gb_s)) in drawn:
                continue
            drawn.add(line)
            xs = np.array([left, min(max(roof.peak / gb_s, left), right), right])
            cores = ", cube" if roof.unit == "matrix" else ""
            label = f"{roof.chip}{cores}: {memory} at {gb_s:,.0f} GB/s"
            ax.plot(xs, np.minimum(xs * gb_s, roof.peak), style, color=shade, lw=1.2, label=label)
    for number, (label, (intensity, gb_s, roof)) in enumerate(points.items()):
        x = intensity or left
        note = f"{gb_s:,.0f} GB/s" + ("" if intensity else f", no {roof.unit} work")
        marker = MARKERS[number % len(MARKERS)]
        ax.plot(
            x, x * gb_s, marker, ms=8, mfc="none", mew=1.5, clip_on=False, label=f"{label}: {note}"
        )
    ax.set(xscale="log", yscale="log", xlim=(left, right))
    ax.set(xlabel=f"{units} cycles per byte moved", ylabel=f"{units} cycles per ns, all cores")
    ax.grid(alpha=0.25)
    ax.legend(fontsize=8, loc="lower right")
    return ax
