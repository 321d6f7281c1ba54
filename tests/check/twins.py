"""Faulty kernels and their correct twins, written as diffs in the frame of docs/checks.md."""

import ast
import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

PAGE = (Path(__file__).parents[2] / "docs" / "checks.md").read_text()
FRAME = re.search(r"```cpp\n(.*?)```", PAGE, re.S)[1]
INPUT = np.arange(1000, dtype=np.float32)


@dataclass
class Twins:
    """`-` lines are the faulty kernel's and `+` lines the correct one's. A first line such as
    `// blocks=2` holds keywords. Lines that end in `// !` must be cited by the findings."""

    name: str
    kinds: str  # of the faulty kernel's findings
    diff: str
    says: tuple[str, ...] = ()
    keywords: dict = field(init=False)

    def __post_init__(self):
        self.lines = self.diff.strip("\n").split("\n")
        settings = re.fullmatch(r" // (\w+=.*)", self.lines[0])
        call = ast.parse(f"f({settings[1] if settings else ''})").body[0].value
        self.keywords = {word.arg: ast.literal_eval(word.value) for word in call.keywords}
        chip, auto_sync = self.keywords.pop("chip", "A2"), self.keywords.pop("auto_sync", True)
        self.target = chip, auto_sync, "Mmad" in self.diff  # which makes the whole kernel mixed

    def body(self, fixed):
        return [line[1:] for line in self.lines if not line.startswith("-" if fixed else "+")]


class Suite:
    """Compiles all the twins of one target as one kernel, since a compile takes seconds."""

    def __init__(self, all_twins, compile_text):
        self._all, self._compile_text, self._built = all_twins, compile_text, {}

    def _build(self, target):
        head, tail = FRAME.replace("GM_ADDR out", "GM_ADDR out, int line").split("  // The example")
        lines, starts = head.splitlines(), {}
        for twins in (twins for twins in self._all if twins.target == target):
            for fixed in (False, True):
                start = starts[twins.name, fixed] = len(lines) + 1
                lines.append(f"if (line == {start}) [&]() __attribute__((noinline)) {{")
                lines += [*twins.body(fixed), "}();"]
        text = "\n".join(lines) + "\n//" + tail
        return self._compile_text(text, target[0], auto_sync=target[1]), starts

    def _place(self, twins, fixed):
        if twins.target not in self._built:
            self._built[twins.target] = self._build(twins.target)
        program, starts = self._built[twins.target]
        return program, starts[twins.name, fixed]

    def renumber(self, twins, fixed, text):
        """Counts lines from the example's start. Those of the frame become "frame"."""
        program, start = self._place(twins, fixed)
        return re.sub(
            re.escape(str(program.path)) + r":(\d+)",
            lambda at: f"kernel.asc:{int(at[1]) - start if int(at[1]) > start else 'frame'}",
            text,
        )

    def run(self, twins, fixed, output=None, **keywords):
        """The report, the output and the findings as text."""
        program, start = self._place(twins, fixed)
        output = np.zeros_like(INPUT) if output is None else output
        keywords = twins.keywords | keywords | {"raise_on_error": False}
        # A read of the padding through a pointer reaches host memory, which ASan would report.
        padded = np.pad(INPUT, (0, 512 // INPUT.itemsize))
        report = program.launch("example", padded[: len(INPUT)], output, start, **keywords)
        return report, output, self.renumber(twins, fixed, "\n".join(map(str, report.findings)))


def documented_twins():
    """The page's examples, each with the output that the page shows for it."""
    for kind, section in re.findall(r"^### `([\w-]+)`(.*?)(?=^###? )", PAGE, re.S | re.M):
        examples = re.findall(r"```diff\n(.*?)```(?:\n\n```text\n(.*?)\n```)?", section, re.S)
        for number, (diff, shown) in enumerate(examples):
            yield Twins(f"docs-{kind}-{number}", kind, diff, (shown,))
