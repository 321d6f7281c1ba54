"""The advice, with the largest gain first."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from ascsim._reports.advice import Advice
from ascsim._reports.page.markup import note, section, tag, us_text
from ascsim._reports.page.places import SourceIndex


def _entry(piece: Advice, task_us: float, places: SourceIndex) -> Element:
    gain = f"Saves about {us_text(piece.gain_us)} µs ({piece.gain_us / task_us:.0%})"
    if piece.line:
        remark = tag("p.remark.advice", tag("b", f"{gain}:"), " ", piece.change)
        places.annotation(piece.file, piece.line).remarks.append(remark)
    return tag(
        "article.advice",
        tag("h3", gain, " ", places.link(piece.file, piece.line), tag("small", piece.kind)),
        tag("p", piece.cause),
        tag("p", piece.change),
    )


def advice_section(pieces: Sequence[Advice], task_us: float, places: SourceIndex) -> Element:
    if not pieces:
        return section("advice", "Advice", note("No change that was tried gains much."))
    return section(
        "advice",
        "Advice",
        note("Each gain comes from timing the run again with one change. They do not add up."),
        (_entry(piece, task_us, places) for piece in pieces),
    )
