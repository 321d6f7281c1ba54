"""What changed between two reports: the time, by pipe and by line, and the findings."""

import math
from collections import Counter
from dataclasses import dataclass
from pathlib import PurePath

from ascsim._reports.line_matching import LineTime, paired_lines
from ascsim._reports.parts import Finding
from ascsim._reports.report import Report

_LINES_SHOWN = 10
_LEAST_SHOWN_US = 0.005


def _only_in(report: Report, other: Report) -> list[Finding]:
    """An edit may move a finding, so findings are counted by severity and kind.

    Where a kind has become more frequent, those at a new line are given first.
    """
    excess = Counter((one.severity, one.kind) for one in report.findings)
    excess.subtract((one.severity, one.kind) for one in other.findings)
    places = {(one.kind, one.line) for one in other.findings}
    chosen = []
    for finding in sorted(report.findings, key=lambda one: (one.kind, one.line) in places):
        excess[finding.severity, finding.kind] -= 1
        if excess[finding.severity, finding.kind] >= 0:
            chosen.append(finding)
    return chosen


def _chip_rows(old: Report, new: Report) -> list[str]:
    """The changed keys of the chips, where the two differ."""
    rows = []
    for key in sorted(old.chip_changes.keys() | new.chip_changes.keys()):
        values = [report.chip_changes.get(key) for report in (old, new)]
        before, after = ("as built" if value is None else f"{value:.10g}" for value in values)
        rows += [f"  {key}: {before}, then {after}"] * (before != after)
    rest = len(rows) - _LINES_SHOWN
    return rows[:_LINES_SHOWN] + [f"  and {rest} more keys of the chip"] * (rest > 0)


def _time_row(name: str, old_us: float, new_us: float) -> str:
    change = f"{100 * (new_us / old_us - 1):+7.1f}%" if old_us else ""
    return f"  {name}{old_us:10.2f}{new_us:10.2f}{change}"


def _line_row(old: LineTime | None, new: LineTime | None) -> tuple[float, str]:
    """How much the line changed, and its row."""
    absent = LineTime("", 0, set())
    before, after = old or absent, new or absent
    critical, busy = after.critical_us - before.critical_us, after.busy_us - before.busy_us
    shown = after if new else before
    place = f"{PurePath(shown.file).name}:{shown.line} " if shown.line else ""
    remark = ""
    if old is None or new is None:
        remark = " (added)" if new else " (removed)"
    elif (old.line, old.label) != (new.line, new.label):
        remark = f" (was line {old.line}{f', {old.label}' * (old.label != new.label)})"
    row = f"  {critical:+10.2f}{busy:+10.2f}  {place}{shown.label}{remark}"
    return max(abs(critical), abs(busy)), row


@dataclass(frozen=True, repr=False, kw_only=True)
class ReportDiff:
    """The result of ascsim.diff. str() gives the pipes and the lines that changed most."""

    __module__ = "ascsim"

    old: Report
    new: Report

    @property
    def task_ratio(self) -> float:
        """The new task time over the old one. It is NaN unless both were timed."""
        if not self.old.task_us or self.new.task_us is None:
            return math.nan
        return self.new.task_us / self.old.task_us

    @property
    def new_findings(self) -> list[Finding]:
        return _only_in(self.new, self.old)

    @property
    def fixed_findings(self) -> list[Finding]:
        return _only_in(self.old, self.new)

    def regressions(self, max_slowdown: float = 5) -> list[str]:
        """A sentence for each way in which the new report is worse. The limit is in percent."""
        if not max_slowdown >= 0:
            raise ValueError(f"the allowed slowdown must not be negative, but is {max_slowdown}")
        problems = [f"a new {one.severity} of kind {one.kind}" for one in self.new_findings]
        if self.old.task_us and self.new.task_us is None:
            problems.append("the new report was not timed")
        elif self.task_ratio > 1 + max_slowdown / 100:
            slowdown = 100 * (self.task_ratio - 1)
            problems.append(f"{slowdown:.1f}% slower, where {max_slowdown:g}% is allowed")
        return problems

    def _times(self) -> list[str]:
        old, new = self.old, self.new
        if old.task_us is None or new.task_us is None:
            return [f"The {'old' if old.task_us is None else 'new'} report was not timed."]
        before, after = (
            {"task": one.task_us or 0} | {pipe: us for pipe, us, _ in one._busy_pipes()}
            for one in (old, new)
        )
        names = list(before | after)
        width = max(8, *map(len, names))
        rows = [f"  {'us':{width}}{'old':>10}{'new':>10}"]
        rows += [_time_row(n.ljust(width), before.get(n, 0), after.get(n, 0)) for n in names]
        if not old._profile.calls or not new._profile.calls:
            return [*rows, "", "Lines are compared only if both reports have a profile."]
        changes = sorted((_line_row(*pair) for pair in paired_lines(old, new)), reverse=True)
        lines = [row for size, row in changes[:_LINES_SHOWN] if size >= _LEAST_SHOWN_US]
        if not lines:
            return [*rows, "", "No line changed its time."]
        return [*rows, "", f"  {'critical':>10}{'busy':>10}  change in us, by line", *lines]

    def __str__(self) -> str:
        old, new = (f"{one.kernel} on {one._chip_label}" for one in (self.old, self.new))
        rows = [old if old == new else f"old: {old}; new: {new}"]
        rows += [*_chip_rows(self.old, self.new), *self._times()]
        for title, findings in (("New", self.new_findings), ("Fixed", self.fixed_findings)):
            rows += ["", f"{title} findings:", *map(str, findings)] if findings else []
        return "\n".join(rows)

    __repr__ = __str__


def diff(old: Report, new: Report) -> ReportDiff:
    """Compares two reports, such as a saved one and that of an edited kernel."""
    for report in (old, new):
        if not isinstance(report, Report):
            advice = "pass its .report" if hasattr(report, "report") else "see ascsim.load_report"
            raise TypeError(f"diff takes two Reports, not {type(report).__name__}; {advice}")
    return ReportDiff(old=old, new=new)
