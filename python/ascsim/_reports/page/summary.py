"""The top of the page: what ran, its time and range, and how busy its pipes were."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ascsim._reports.page.markup import Content, bar, counted, shortened, size_text, tag, us_text
from ascsim._reports.page.shown import ShownReport
from ascsim._support.pipes import PIPE_COLOURS

_CHANGES_SHOWN = 12
_LONGEST_TITLE = 300
_BOTTLENECKS = {
    "launch": "starting the kernel and its cores",
    "hbm": "the bandwidth of global memory",
    "scalar": "the scalar unit",
    "vector": "the vector unit",
    "mte2": "copies from global memory",
    "mte3": "copies to global memory",
    "cube_scalar": "the cube core's scalar unit",
    "cube_mte2": "copies from global memory to L1",
    "mte1": "copies from L1 to L0",
    "mac": "the matrix unit",
    "fixpipe": "copies of results out of L0C",
    "cube_mte3": "copies out of L1",
}


def title_of(report: ShownReport) -> str:
    return shortened(report.kernel, _LONGEST_TITLE) or "No launch"


def heading(report: ShownReport) -> Element:
    facts = [
        report.chip + " (changed)" * bool(report.chip_changes),
        report.arch,
        counted(report.blocks, "block"),
        counted(report.launches, "launch", "es"),
        counted(report.instructions, "instruction"),
        report.compiler and f"built with {report.compiler}",
    ]
    return tag("header", tag("h1", title_of(report)), tag("p", " · ".join(filter(None, facts))))


def _banners(report: ShownReport) -> Iterator[Element]:
    if errors := sum(finding.severity == "error" for finding in report.findings):
        link = tag("a", counted(errors, "error"), href="#findings")
        yield tag("p.banner.error", "This run has ", link, ", so it may go wrong on a device.")
    if report.task_us is None:
        yield tag("p.banner", "This run was not timed: timing was off, or a fault stopped it.")
    if changes := [f"{key} = {value:.10g}" for key, value in report.chip_changes.items()]:
        rest = len(changes) - _CHANGES_SHOWN
        listed = ", ".join(changes[:_CHANGES_SHOWN]) + f", and {rest} more" * (rest > 0)
        yield tag("p.banner.warning", f"This {report.chip} was changed, to {listed}.")
    if report.not_covered:
        yield tag("p.banner.warning", f"With this compiler, {report.not_covered}")


def _card(title: str, figure: Content, *lines: str | None) -> Element:
    remarks = (tag("p", line) for line in lines if line)
    return tag("div.card", tag("h3", title), tag("p.figure", figure), remarks)


def _cards(report: ShownReport, task_us: float) -> Iterator[Element]:
    expected = None
    if report.task_us_range:
        low, high = map(us_text, report.task_us_range)
        expected = f"{low} to {high} µs on a device, four times in five"
    yield _card("Predicted time", f"{us_text(task_us)} µs", expected)
    if report.bottleneck:
        yield _card("Bottleneck", report.bottleneck, _BOTTLENECKS.get(report.bottleneck))
    if traffic := report.traffic:
        read, written = traffic.read_bytes, traffic.written_bytes
        hits = f" ({traffic.l2_hit_bytes / read:.0%} from L2)" if read else ""
        rate = f"{(read + written) / task_us / 1e3:,.0f} GB/s"
        yield _card("Data moved", rate, f"{size_text(read)} in{hits}, {size_text(written)} out")
    if report.assumed_share is not None:
        calls = ", ".join(report.approximate_calls)
        yield _card(
            "Assumed",
            f"{report.assumed_share:.0%}",
            "of the busy time rests on assumed parameters",
            calls and f"Approximate calls: {calls}",
        )


def _pipe_bars(kind: str, pipe_us: dict[str, float], core_us: float | None) -> Element | None:
    if not core_us or not any(pipe_us.values()):
        return None
    rows = (
        (
            tag("span", pipe),
            bar(pipe_us[pipe] / core_us, colour),
            tag("span.number", f"{pipe_us[pipe] / core_us:.0%}"),
            tag("span.number", f"{us_text(pipe_us[pipe])} µs"),
        )
        for pipe, colour in PIPE_COLOURS.items()
        if pipe in pipe_us
    )
    title = f"Busy time of a {kind} core, which runs for {us_text(core_us)} µs on average"
    return tag("div.card", tag("h3", title), tag("div.pipes", rows))


def summary_section(report: ShownReport) -> Element:
    return tag(
        "section",
        _banners(report),
        tag("div.cards", _cards(report, report.task_us)) if report.task_us else None,
        tag(
            "div.cards.wide",
            _pipe_bars("cube", report.cube_pipe_us, report.cube_core_us),
            _pipe_bars("vector", report.pipe_us, report.core_us),
        ),
        id="summary",
    )
