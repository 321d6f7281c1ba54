"""The findings, errors first."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from ascsim._reports.page.markup import left_out, note, section, shortened, tag
from ascsim._reports.page.places import SourceIndex
from ascsim._reports.parts import Finding, leading_findings

_MOST_SHOWN = 100
_LONGEST_MESSAGE = 4000
_LONGEST_REMARK = 300


def _entry(finding: Finding, places: SourceIndex) -> Element:
    style = "error" if finding.severity == "error" else "warning"
    label = f"{finding.severity}: {finding.kind}"
    if finding.line:
        remark = tag(
            f"p.remark.{style}", tag("b", label), " ", shortened(finding.message, _LONGEST_REMARK)
        )
        places.annotation(finding.file, finding.line).remarks.append(remark)
    seen = "seen once" if finding.count == 1 else f"seen {finding.count:,} times"
    if finding.block is not None:
        seen += f", {'first ' * (finding.count > 1)}in block {finding.block}"
    notes = (
        tag("li", places.link(one.file, one.line), " ", shortened(one.message, _LONGEST_MESSAGE))
        for one in finding.notes
    )
    return tag(
        f"article.{style}",
        tag("h3", label, " ", places.link(finding.file, finding.line), tag("small", seen)),
        tag("p", shortened(finding.message, _LONGEST_MESSAGE)),
        tag("ul", notes) if finding.notes else None,
    )


def findings_section(findings: Sequence[Finding], places: SourceIndex) -> Element:
    entries = [_entry(finding, places) for finding in leading_findings(findings, _MOST_SHOWN)]
    return section(
        "findings",
        "Findings",
        entries or note("There are none."),
        left_out(len(findings) - len(entries), "findings"),
    )
