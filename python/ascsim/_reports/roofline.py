"""`ascsim.plot_roofline`"""

from collections.abc import Mapping

from matplotlib.axes import Axes

from ascsim._plots.roofline import draw_roofline
from ascsim._reports.report import Report


def plot_roofline(reports: Report | Mapping[str, Report], *, ax: Axes | None = None) -> Axes:
    """Draws a report, or several by label, under the limits of their chips.

    Work is counted in busy cycles of the vector pipe, less bank conflicts, since an exp or a sort
    takes many times the cycles of an add. A kernel with no vector work stands at the left edge.
    For a kernel that keeps the matrix units busier than the vector pipes, it is counted in theirs.
    """
    named = {reports.kernel: reports} if isinstance(reports, Report) else reports
    if not isinstance(named, Mapping) or not all(isinstance(r, Report) for r in named.values()):
        raise TypeError("give a report, or a dict of labels and reports")
    if not named:
        raise ValueError("there is no report to draw")
    return draw_roofline({label: one._roofline_point(label) for label, one in named.items()}, ax)
