"""The roofline, as a picture inside the page."""

import base64
import io
import warnings
from typing import Any
from xml.etree.ElementTree import Element

from ascsim._reports.page.markup import note, section, tag
from ascsim._reports.page.shown import ShownReport

# A chip's name is no formula, and the browser has the fonts. The salt makes pages repeatable.
_SETTINGS: dict[Any, Any] = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "ascsim",
}


def roofline_section(report: ShownReport) -> Element | None:
    if not report.task_us:
        return None
    try:
        point = report._roofline_point("This run")
    except ValueError as reason:
        return section("roofline", "Roofline", note(f"{reason}."))

    import matplotlib
    from matplotlib.figure import Figure
    from matplotlib.ticker import NullFormatter

    from ascsim._plots.roofline import draw_roofline

    picture = io.BytesIO()
    with matplotlib.rc_context(_SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(7.5, 4), layout="constrained")
        axes = draw_roofline({"This run": point}, figure.subplots())
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter("{x:g}")
            axis.set_minor_formatter(NullFormatter())
        figure.savefig(picture, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Type")))
    source = "data:image/svg+xml;base64," + base64.b64encode(picture.getvalue()).decode()
    return section(
        "roofline",
        "Roofline",
        note(
            "A run under a sloping line is limited by that memory, and one under the flat line by "
            "arithmetic. Far below both, it is limited by waiting or by the launch. Above the HBM "
            "line, its data came from L2 or is still there."
        ),
        tag("img", src=source, alt=f"This run moves {point.gb_s:,.0f} GB/s"),
    )
