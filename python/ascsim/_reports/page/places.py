"""The source lines that the page says something about, and the links to them."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import PurePath
from xml.etree.ElementTree import Element

from ascsim._reports.page.markup import tag
from ascsim._reports.page.shown import ShownReport


@dataclass
class LineAnnotation:
    """Times are in us. All but `critical` are means over the cores used."""

    calls: dict[str, None] = field(default_factory=dict)  # their names, in order
    critical: float = 0
    busy: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))  # by pipe
    # By pipe and reason.
    stalls: defaultdict[tuple[str, str], float] = field(default_factory=lambda: defaultdict(float))
    conflict: float = 0
    remarks: list[Element] = field(default_factory=list)  # shown under the line


class SourceIndex:
    """Every line that is linked to gets a row in the source section, which is so made last."""

    def __init__(self, report: ShownReport) -> None:
        self.files: dict[str, dict[int, LineAnnotation]] = {}
        self.outside_us: dict[str, float] = defaultdict(float)  # critical, in no line
        self._numbers: dict[str, int] = {}
        profile = report._profile
        self.outside_us |= {"(launch)": profile.launch_us, "(core start)": profile.core_start_us}
        for call in profile.named_calls():
            if not call["line"]:
                self.outside_us[call["call"]] += call["critical"] / report.clock_mhz
                continue
            line, pipe = self.annotation(call["file"], call["line"]), call["pipe"]
            mean_us = 1 / report.clock_mhz / profile.cores_of(pipe)
            line.calls[call["call"]] = None
            line.critical += call["critical"] / report.clock_mhz
            line.busy[pipe] += call["busy"] * mean_us
            line.conflict += call["conflict"] * mean_us
            for reason, cycles in zip(profile.stall_names[1:], call["stalls"][1:], strict=True):
                line.stalls[pipe, reason] += cycles * mean_us
        self._name_counts = Counter(PurePath(file).name for file in {*self.files, *report._sources})

    def annotation(self, file: str, line: int) -> LineAnnotation:
        return self.files.setdefault(file, {}).setdefault(line, LineAnnotation())

    def anchor(self, file: str, line: int) -> str:
        """It is made of numbers alone, whatever the file is called."""
        self.annotation(file, line)
        return f"line-{self._numbers.setdefault(file, len(self._numbers))}-{line}"

    def short_name(self, file: str) -> str:
        """With its folder, if another file has the same name."""
        path = PurePath(file)
        return str(PurePath(*path.parts[-2:])) if self._name_counts[path.name] > 1 else path.name

    def link(self, file: str, line: int) -> Element | None:
        if not line:
            return None
        text = f"{self.short_name(file)}:{line}"
        return tag("a.place", text, href=f"#{self.anchor(file, line)}", title=file)
