"""Pairs the source lines of two profiles, although the source may have been edited in between.

A profile holds no source text. So two files are aligned as a text diff would align them, with the
names of each line's calls standing in for its text.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest
from pathlib import PurePath

from ascsim._reports.line_profile import CALL_FIELDS
from ascsim._reports.report import Report


@dataclass
class LineTime:
    file: str
    line: int
    calls: set[str]
    critical_us: float = 0  # its part of the task's time
    busy_us: float = 0  # of all pipes, as a mean over the cores

    @property
    def label(self) -> str:
        return ", ".join(sorted(self.calls))


def _lines_by_file(report: Report) -> dict[str, list[LineTime]]:
    """Files are known by their names alone, since a checkout may have moved."""
    lines: dict[tuple[str, int], LineTime] = {}
    for row in report._profile.calls:
        call = dict(zip(CALL_FIELDS, row, strict=True))
        place = call["file"], call["line"]
        line = lines.setdefault(place, LineTime(*place, set()))
        line.calls.add(call["call"])
        line.critical_us += call["critical"] / report.clock_mhz
        line.busy_us += call["busy"] / report.clock_mhz / report._profile.cores_of(call["pipe"])
    files = defaultdict(list)
    for place in sorted(lines):
        files[PurePath(place[0]).name].append(lines[place])
    return files


def paired_lines(old: Report, new: Report) -> Iterator[tuple[LineTime | None, LineTime | None]]:
    """One side is None for a line that was added or removed."""
    old_files, new_files = _lines_by_file(old), _lines_by_file(new)
    removed, added = old_files.keys() - new_files.keys(), new_files.keys() - old_files.keys()
    if len(removed) == len(added) == 1:  # a copy under another name
        old_files[added.pop()] = old_files.pop(removed.pop())
    for name in sorted(old_files.keys() | new_files.keys()):
        before, after = old_files[name], new_files[name]
        labels = ([line.label for line in lines] for lines in (before, after))
        matcher = SequenceMatcher(None, next(labels), next(labels), autojunk=False)
        for _, old_first, old_end, new_first, new_end in matcher.get_opcodes():
            yield from zip_longest(before[old_first:old_end], after[new_first:new_end])
