"""Puts the sections together, and writes the file."""

import base64
import hashlib
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from ascsim._reports.page.advice import advice_section
from ascsim._reports.page.findings import findings_section
from ascsim._reports.page.functions import functions_section
from ascsim._reports.page.markup import note, section, shortened, tag
from ascsim._reports.page.places import SourceIndex
from ascsim._reports.page.roofline import roofline_section
from ascsim._reports.page.shown import ShownReport
from ascsim._reports.page.source import source_section
from ascsim._reports.page.summary import heading, summary_section, title_of
from ascsim._reports.page.timeline import timeline_section
from ascsim._reports.page.ub_map import ub_section
from ascsim._support.basics import StrPath
from ascsim._support.files import write_atomically

# Every page starts like this, which is how an earlier one is told from a user's own file.
_START = b"<!DOCTYPE html>\n<!-- A report of ascsim -->\n"
_LONGEST_OUTPUT = 100_000


def _asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def _sections(report: ShownReport) -> list[Element]:
    places = SourceIndex(report)
    before_source: list[Element | None] = [findings_section(report.findings, places)]
    if report.task_us and report._profile.calls:
        before_source.append(advice_section(report.advice(), report.task_us, places))
    before_source.append(timeline_section(report._profile, report.task_us, places))
    after_source = [
        functions_section(report.vector_functions, places),
        roofline_section(report),
        ub_section(report.ub_buffers, report.ub_bytes, places),
    ]
    if report.task_us:
        after_source.append(section("explanation", "Explanation", tag("pre", report.explain())))
    if report.stdout:
        # A browser drops the line break that follows <pre>.
        printed = tag("pre", "\n", shortened(report.stdout, _LONGEST_OUTPUT))
        after_source.append(section("output", "Printed output", printed))
    sections = [*before_source, source_section(report, places), *after_source]
    return [one for one in sections if one is not None]


def _head(report: ShownReport, script: str) -> Element:
    """Its policy lets the page load nothing, and run no script but its own."""
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; "
    policy += f"script-src 'sha256-{digest}'"
    return tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"{title_of(report)} on {report.chip}"),
        tag("style", _asset("page.css")),
    )


def _page(report: ShownReport) -> Element:
    script = "".join(map(_asset, ("source.js", "timeline.js", "timeline_controls.js")))
    sections = _sections(report)
    links = (tag("a", one.findtext("h2"), href=f"#{one.get('id')}") for one in sections)
    body = tag(
        "body",
        heading(report),
        tag("nav", tag("a", "Summary", href="#summary"), links),
        tag("main", summary_section(report), sections),
        tag("footer", note("Written by ascsim. Every time here is a simulator's prediction.")),
        tag("script", script),
    )
    return tag("html", _head(report, script), body, lang="en")


def is_page(path: StrPath) -> bool:
    if not Path(path).is_file():
        return False
    with Path(path).open("rb") as file:
        return file.read(len(_START)) == _START


def write_page(report: ShownReport, path: StrPath, *, overwrite: bool) -> None:
    """An earlier page is replaced even without `overwrite`."""
    text = tostring(_page(report), encoding="unicode", method="html")
    write_atomically(path, _START + text.encode() + b"\n", overwrite=overwrite or is_page(path))
