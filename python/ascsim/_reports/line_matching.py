"""Pairs the source lines of two profiles, although the source may have been edited in between.

Lines with the same text are paired first, even if they have moved. Those that were edited are then
aligned as a text diff would align them, with the names of each line's calls standing in for its
text. So are all lines of a report that does not have its sources.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest
from pathlib import PurePath

from ascsim._reports.report import Report
from ascsim._reports.source_texts import source_lines


@dataclass(eq=False)
class LineTime:
    file: str
    line: int
    calls: set[str]
    text: str = ""  # without white space; empty if it is not known
    critical_us: float = 0  # its part of the task's time
    busy_us: float = 0  # of all pipes, as a mean over the cores

    @property
    def label(self) -> str:
        return ", ".join(sorted(self.calls))


LinePair = tuple[LineTime | None, LineTime | None]
_Stretch = tuple[list[LineTime], list[LineTime]]  # of the old file and of the new one


def _lines_by_file(report: Report) -> dict[str, list[LineTime]]:
    lines: dict[tuple[str, int], LineTime] = {}
    for call in report._profile.named_calls():
        place = call["file"], call["line"]
        line = lines.setdefault(place, LineTime(*place, set()))
        line.calls.add(call["call"])
        line.critical_us += call["critical"] / report.clock_mhz
        line.busy_us += call["busy"] / report.clock_mhz / report._profile.cores_of(call["pipe"])
    texts = {file: source_lines(text) for file, text in report._sources.items()}
    files = defaultdict(list)
    for (file, number), line in sorted(lines.items()):
        if 0 < number <= len(texts.get(file, ())):
            line.text = "".join(texts[file][number - 1].split())
        files[file].append(line)
    return files


def _paired_files(old: Report, new: Report) -> Iterator[_Stretch]:
    """A checkout may have moved, so a file is known by its name, or else with its folder's."""
    sides = _lines_by_file(old), _lines_by_file(new)
    counts = [Counter(PurePath(file).name for file in side) for side in sides]
    named: list[dict[tuple[str, ...], list[LineTime]]] = [defaultdict(list) for _ in sides]
    for side, by_name in zip(sides, named, strict=True):
        for file, lines in side.items():
            is_shared = any(count[PurePath(file).name] > 1 for count in counts)
            by_name[PurePath(file).parts[-2 if is_shared else -1 :]] += lines
    before, after = named
    removed, added = before.keys() - after.keys(), after.keys() - before.keys()
    if len(removed) == len(added) == 1:  # a copy under another name
        before[added.pop()] = before.pop(removed.pop())
    return ((before[name], after[name]) for name in sorted(before.keys() | after.keys()))


def _aligned(
    stretch: _Stretch, key: Callable[[LineTime], object]
) -> Iterator[tuple[bool, _Stretch]]:
    """Cuts it into parts, and says of each whether its two sides are equal."""
    before, after = stretch
    matcher = SequenceMatcher(None, [*map(key, before)], [*map(key, after)], autojunk=False)
    for change, old_first, old_end, new_first, new_end in matcher.get_opcodes():
        yield change == "equal", (before[old_first:old_end], after[new_first:new_end])


def _moved(changed: list[_Stretch]) -> Iterator[LinePair]:
    """Takes out the lines whose text stands elsewhere on the other side."""
    for before, _ in changed:
        for line in [line for line in before if line.text]:
            twins = ((after, one) for _, after in changed for one in after if one.text == line.text)
            if twin := next(twins, None):
                before.remove(line)
                twin[0].remove(twin[1])
                yield line, twin[1]


def paired_lines(old: Report, new: Report) -> Iterator[LinePair]:
    """One side is None for a line that was added or removed."""
    changed = []
    for file in _paired_files(old, new):
        for is_equal, part in _aligned(file, lambda line: line.text or line):
            if is_equal:
                yield from zip(*part, strict=True)
            else:
                changed.append(part)
    yield from _moved(changed)
    for stretch in changed:
        for _, part in _aligned(stretch, lambda line: line.label):
            yield from zip_longest(*part)
