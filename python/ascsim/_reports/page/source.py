"""The source, with the time and the stalls of each line."""

import os
from collections.abc import Iterator
from itertools import groupby
from xml.etree.ElementTree import Element

from ascsim._reports.page.markup import (
    Content,
    bar,
    counted,
    note,
    section,
    shortened,
    table,
    tag,
    us_text,
)
from ascsim._reports.page.places import LineAnnotation, SourceIndex
from ascsim._reports.page.shown import ShownReport
from ascsim._reports.source_texts import source_lines
from ascsim._support.pipes import PIPE_COLOURS, kind_and_pipe

_HOTTEST_SHOWN = 8
_CONTEXT_LINES = 3
_SHORTEST_FOLD = 6
_LONGEST_FOLD = 2000  # Of a longer one, the page has only the lines with a figure or a link.
_SHOWN_SHARE = 0.01  # A line with less of the task's time, and no remark, may be folded.
_LONGEST_LINE = 400
_LEAST_SHOWN_US = 0.005
_OPEN_SHARE = 0.05  # A file with less of the critical path, and no remark, starts closed.
_CRITICAL_COLOUR = "#c2410c"
_REASONS = {
    "issue": "the scalar unit",
    "queue_full": "a full queue",
    "flag": "a flag",
    "barrier": "a barrier",
    "auto_sync": "automatic sync",
    "cross_core": "other cores",
}


def _critical(us: float, task_us: float | None) -> Content:
    if us < _LEAST_SHOWN_US or not task_us:
        return None
    return tag("span.critical", us_text(us), bar(us / task_us, _CRITICAL_COLOUR))


def _largest_first(entries: list[tuple[float, Content]]) -> Iterator[Element]:
    """The largest, and those that are at least a tenth of it."""
    entries.sort(key=lambda entry: -entry[0])
    for us, label in entries:
        if us >= max(_LEAST_SHOWN_US, entries[0][0] / 10):
            yield tag("div", tag("span.amount", us_text(us)), label)


def _busy(line: LineAnnotation) -> Content:
    def label(pipe: str) -> Content:
        colour = PIPE_COLOURS[kind_and_pipe(pipe)[1]]
        return tag("span.swatch", style=f"background:{colour}"), pipe

    entries = [(us, label(pipe)) for pipe, us in line.busy.items()]
    return _largest_first([*entries, (line.conflict, "lost to bank conflicts")])


def _stalls(line: LineAnnotation) -> Content:
    stalls = line.stalls.items()
    return _largest_first(
        [(us, f"{pipe} for {_REASONS.get(why, why)}") for (pipe, why), us in stalls]
    )


class _Listing:
    """The table of one file."""

    def __init__(self, report: ShownReport, places: SourceIndex, file: str) -> None:
        self._task_us, self._places, self._file = report.task_us, places, file
        self._lines = places.files[file]
        self._text = source_lines(report._sources[file]) if file in report._sources else []
        self._has_times = bool(report._profile.calls)

    def code(self, number: int) -> str:
        """Without the file's text, the names of its calls stand for a line."""
        if number <= len(self._text):
            return shortened(self._text[number - 1], _LONGEST_LINE)
        return ", ".join(self._lines[number].calls)

    def _row(self, *figures: Content, code: Element, **attributes: str | None) -> Element:
        *times, number = figures
        cells = [tag("td.time", time) for time in times] if self._has_times else None
        return tag("tr", cells, tag("td.line", number), code, **attributes)

    def _rows(self, number: int) -> Iterator[Element]:
        code = tag("td.code", self.code(number))
        if (line := self._lines.get(number)) is None:
            yield self._row(None, None, None, str(number), code=code)
            return
        figures = _critical(line.critical, self._task_us), _busy(line), _stalls(line), str(number)
        heat = 0.35 * (max(line.critical, 0) / self._task_us) ** 0.5 if self._task_us else 0
        yield self._row(
            *figures,
            code=code,
            id=self._places.anchor(self._file, number),
            style=f"--heat:{heat:.3f}",
        )
        if line.remarks:
            yield self._row(None, None, None, None, code=tag("td", line.remarks))

    def _matters(self, number: int) -> bool:
        line = self._lines[number]
        if line.remarks or not self._has_times or not self._task_us or not self._text:
            return True
        times = line.critical, *line.busy.values(), *line.stalls.values()
        return max(times) >= _SHOWN_SHARE * self._task_us

    def _bodies(self) -> Iterator[Element]:
        reach = range(-_CONTEXT_LINES, _CONTEXT_LINES + 1)
        near = {number + step for number in filter(self._matters, self._lines) for step in reach}
        numbers = sorted({*range(1, len(self._text) + 1), *self._lines})
        for is_near, group in groupby(numbers, near.__contains__):
            run = list(group)
            if is_near or len(run) < _SHORTEST_FOLD:
                yield tag("tbody", map(self._rows, run))
                continue
            kept = run if len(run) <= _LONGEST_FOLD else [one for one in run if one in self._lines]
            text = f"Show {counted(len(kept), 'line')}"
            button = tag("button.unfold", text + f" of {len(run):,}" * (kept != run))
            yield self._fold(button if kept else f"{len(run):,} lines are left out")
            yield tag("tbody", map(self._rows, kept), hidden="")

    def _fold(self, content: Content) -> Element:
        return tag("tbody.fold", self._row(None, None, None, "⋯", code=tag("td", content)))

    def table(self) -> Element:
        titles = ["Critical path (µs)", "Busy (µs)", "Waits (µs)"] if self._has_times else []
        head = tag("thead", tag("tr", (tag("th", title) for title in [*titles, "", ""])))
        missing = None if self._text else note("The report does not have the text of this file.")
        listing = tag("table.listing", head if titles else None, self._bodies())
        return tag("div.scrolls", missing, listing)


def _hottest(task_us: float, places: SourceIndex, listings: dict[str, _Listing]) -> Element:
    lines: list[tuple[float, str, int]] = [(us, name, 0) for name, us in places.outside_us.items()]
    for file, annotations in places.files.items():
        lines += [(line.critical, file, number) for number, line in annotations.items()]
    lines.sort(key=lambda line: -line[0])
    rows = (
        (
            _critical(us, task_us),
            f"{us / task_us:.0%}",
            places.link(file, number) if number else file,
            tag("code", listings[file].code(number).strip()) if number else None,
        )
        for us, file, number in lines[:_HOTTEST_SHOWN]
        if us >= _LEAST_SHOWN_US
    )
    return table(["Critical path (µs)", "Share", "Line", ""], rows, numbers=2)


def source_section(report: ShownReport, places: SourceIndex) -> Element | None:
    if not places.files:
        return None
    listings = {file: _Listing(report, places, file) for file in places.files}
    critical = {
        f: sum(line.critical for line in lines.values()) for f, lines in places.files.items()
    }
    task_us = report.task_us if report._profile.calls else None
    parts: list[Content] = []
    if task_us:
        parts += [
            note(
                "The critical path is the chain of instructions that set the time, and it adds up "
                "to the whole. Busy time and waits are means over the cores used. A wait is the "
                "time for which a pipe stood idle before the line's instruction."
            ),
            _hottest(task_us, places, listings),
        ]
    for at, file in enumerate(sorted(critical, key=lambda file: -critical[file])):
        share = critical[file] / task_us if task_us else 0
        has_remarks = any(line.remarks for line in places.files[file].values())
        title = tag(
            "summary",
            tag("b", places.short_name(file)),
            f" {share:.0%} of the critical path" if task_us else None,
            tag("small", os.path.normpath(file)),
        )
        is_open = at == 0 or has_remarks or share >= _OPEN_SHARE
        parts.append(
            tag("details.file", title, listings[file].table(), open="" if is_open else None)
        )
    return section("source", "Source", parts)
