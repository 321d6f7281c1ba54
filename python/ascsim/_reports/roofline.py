"""`ascsim.plot_roofline`"""

from collections.abc import Mapping

from matplotlib.axes import Axes

from ascsim._plots.roofline import draw_roofline
from ascsim._reports.report import Report


def plot_roofline(reports: Report | Mapping[str, Report], *, ax: Axes | None = None) -> Axes:
    """Draws a roofline plot of one report, or of a dict of reports by label.

    Work is measured in busy cycles of the vector pipe, without bank conflicts. It is not measured
    in operations, because an exp or a sort takes many more cycles than an add. If the matrix units
    are busier than the vector pipes, their cycles are used instead. A kernel with no vector work is
    drawn at the left edge.
    """
    named = {reports.kernel: reports} if isinstance(reports, Report) else reports
    if not isinstance(named, Mapping) or not all(isinstance(r, Report) for r in named.values()):
        raise TypeError("give a report, or a dict of labels and reports")
    if not named:
        raise ValueError("there is no report to draw")
    return draw_roofline({label: one._roofline_point(label) for label, one in named.items()}, ax)
