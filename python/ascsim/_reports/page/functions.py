"""The inside of the 950's vector functions."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from ascsim._reports.page.markup import bar, counted, left_out, note, section, table, tag
from ascsim._reports.page.places import SourceIndex
from ascsim._reports.vector_functions import VectorFunction
from ascsim._support.pipes import PIPE_COLOURS

_FUNCTIONS_SHOWN = 10
_FUNCTIONS_OPEN = 2
_LINES_SHOWN = 12


def _entry(function: VectorFunction, places: SourceIndex, *, is_open: bool) -> Element:
    def mean(total: float) -> str:
        return f"{total / function.runs:,.0f}"

    ports = (
        (
            tag("span", port),
            bar(cycles / function.cycles, PIPE_COLOURS["vector"]),
            tag("span.number", f"{cycles / function.cycles:.0%}"),
            tag("span.number", counted(round(cycles / function.runs), "cycle")),
        )
        for port, cycles in function.port_cycles.items()
    )
    lines = sorted(function.lines, key=lambda line: -line.cycles)
    rows = (
        (
            *map(mean, (line.cycles, line.dependence_cycles, line.instructions, line.spills)),
            f"{line.chain_instructions:,}",
            line.call,
            places.link(line.file, line.line),
        )
        for line in lines[:_LINES_SHOWN]
    )
    title = tag(
        "summary",
        places.link(function.file, function.line),
        f" {counted(function.runs, 'run')} of {mean(function.cycles)} cycles. ",
        f"The longest chain of dependent instructions takes {function.chain_cycles:,.0f}.",
    )
    titles = [
        "Cycles",
        "Waits for inputs",
        "Instructions",
        "Spills",
        "On the chain",
        "Call",
        "Line",
    ]
    body = tag(
        "div.function",
        tag("div.card", tag("h3", "Ports at work"), tag("div.pipes", ports)),
        tag("div", table(titles, rows, numbers=5), left_out(len(lines) - _LINES_SHOWN, "calls")),
    )
    return tag("details.file", title, body, open="" if is_open else None)


def functions_section(functions: Sequence[VectorFunction], places: SourceIndex) -> Element | None:
    timed = sorted((f for f in functions if f.runs and f.cycles > 0), key=lambda f: -f.cycles)
    if not timed:
        return None
    return section(
        "functions",
        "Vector functions",
        note("The figures are for one run, as means. The chain is the longest of any run."),
        (
            _entry(function, places, is_open=at < _FUNCTIONS_OPEN)
            for at, function in enumerate(timed[:_FUNCTIONS_SHOWN])
        ),
        left_out(len(timed) - _FUNCTIONS_SHOWN, "functions"),
    )
